#include "program/intervals/look_up.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/hints.hpp"
#include "core/invariant.hpp"
#include "core/state_tables.hpp"
#include "program/textures/cube_faces.hpp"
#include "program/textures/texel_value.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "program/intervals/look_up.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::intervals::HWY_NAMESPACE {
namespace {

using program::Argument;
using program::LookUp;
using program::srgb_light;

// clang-format off
#include "program/arithmetic-inl.hpp"
#include "program/vector_lanes-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/intervals/ranges-inl.hpp"
#include "program/intervals/texels-inl.hpp"
#include "program/intervals/axes-inl.hpp"
#include "program/intervals/filter-inl.hpp"
#include "program/intervals/detail-inl.hpp"
// clang-format on

/// Runs one look-up, a vector of lanes at a time.
class RangeSampler {
 public:
  explicit RangeSampler(const LookUpRun& run)
      : run_(run),
        view_(run.texture.low),
        kind_(run.slots.what.kind),
        loader_(run),
        filter_(program::effective_filter(view_, run.sampling)) {}

  void run(std::size_t lane) {
    lane_ = lane;
    live_ = hn::And(may(words(Argument::active)), may(load_slot(run_.words + run_.guard.at(lane))));
    if (!run_.slots.serves_helpers) {
      live_ = hn::And(live_, where(load_row(run_.words + slots::wanted + lane) != whole(0)));
    }
    Texel results{anything(), anything(), anything(), anything()};
    if (any(live_)) compute(results);
    const WordRange unknown = run_.slots.gives_floats ? bits_of(anything()) : any_word();
    for (std::size_t i = 0; i < run_.slots.channels; ++i) {
      store_slot(pick(live_, bits_of(results[i]), unknown),
                 run_.words + run_.slots.results[i].at(lane));
    }
  }

 private:
  [[nodiscard]] const std::optional<Slot>& slot_of(Argument first, std::size_t axis = 0) const {
    return run_.slots.arguments[static_cast<std::size_t>(first) + axis];
  }

  /// An argument that the look-up lacks is 0.
  [[nodiscard]] HWY_INLINE WordRange words(Argument first, std::size_t axis = 0) const {
    return load_slot(run_.words + slot_of(first, axis).value_or(slots::zero).at(lane_));
  }
  [[nodiscard]] HWY_INLINE Range floats(Argument first, std::size_t axis = 0) const {
    return pick(live_, float_of(words(first, axis)), between(0, 0));
  }
  [[nodiscard]] HWY_INLINE Range integers(Argument first, std::size_t axis = 0) const {
    const WordRange x = words(first, axis);
    return pick(live_, {hn::ConvertTo(df, x.low), hn::ConvertTo(df, x.high)}, between(0, 0));
  }

  [[nodiscard]] std::array<int, 3> extents() const {
    const program::TextureView::Level& base = view_.levels[0];
    return {base.size.width, base.size.height, base.layers / (is(TextureShape::cube) ? 6 : 1)};
  }
  [[nodiscard]] bool is(TextureShape shape) const { return view_.shape == shape; }
  [[nodiscard]] float last_level() const { return static_cast<float>(view_.levels.size() - 1); }

  /// Lanes that it takes out of live_ get anything.
  void compute(Texel& results) {
    const auto give = [&](std::size_t count) HWY_ATTR {
      results[0].low = results[0].high = float_of(whole(static_cast<std::int32_t>(count)));
    };
    switch (kind_) {
      case LookUp::Kind::sample:
      case LookUp::Kind::fetch:
        return give_texel(results, 0, run_.slots.channels, {});
      case LookUp::Kind::gather:
        for (std::size_t i = 0; i < run_.slots.channels; ++i) {
          give_texel(results, i, i + 1, {i == 1 || i == 2 ? 0.5F : -0.5F, i < 2 ? 0.5F : -0.5F});
        }
        return;
      case LookUp::Kind::size:
        return give_sizes(results);
      case LookUp::Kind::levels:
        return give(view_.levels.size());
      case LookUp::Kind::samples:
        return give(view_.samples);
      case LookUp::Kind::level_of_detail:
        return give_details(results);
    }
  }

  /// Of a level that is given as an integer. Outside the chain, or in doubt, it is undefined.
  std::array<Floats, 3> sides_of_level() {
    const Range level = integers(Argument::level);
    live_ = hn::And(hn::And(live_, level.low == level.high),
                    hn::And(level.low >= real(0), level.low <= real(last_level())));
    const Integers shift = hn::ConvertTo(di, integers(Argument::level).low);
    std::array<Floats, 3> sides;
    for (std::size_t i = 0; i < 3; ++i) {
      const Integers base = whole(extents()[i]);
      const bool halves = i < 2 || is(TextureShape::volume);
      sides[i] = hn::ConvertTo(df, halves ? hn::Max(base >> shift, whole(1)) : base);
    }
    return sides;
  }

  void give_sizes(Texel& results) {
    const std::array<Floats, 3> sides = sides_of_level();
    for (std::size_t i = 0; i < 3; ++i) {
      results[i].low = results[i].high = float_of(hn::ConvertTo(di, sides[i]));
    }
  }

  /// Calls `use` with the coordinates on each face that any lane may read, and those lanes.
  template <typename Use>
  HWY_INLINE void for_each_face(const Use& use) {
    Coordinates given;
    given.detail_error = real(0);
    for (std::size_t i = 0; i < 3; ++i) {
      given.at[i] = floats(Argument::x, i);
      given.changes[0][i] = floats(Argument::x_by_x, i);
      given.changes[1][i] = floats(Argument::x_by_y, i);
    }
    if (!is(TextureShape::cube)) return use(given, 0, live_);
    for (int face = 0; face < 6; ++face) {
      const Range reach = reach_on_face(given.at, face);
      const Mask reads = hn::And(live_, reach.low <= reach.high);
      if (!any(reads)) continue;
      use(on_face(given, face, pick(reads, reach, between(1, 1)),
                  slot_of(Argument::x_by_x).has_value()),
          face, reads);
    }
  }

  /// Before the sampler's limits. An anisotropic filter also spreads the coordinates.
  HWY_NOINLINE Range find_detail(const Coordinates& coordinates, Vector& spread) const {
    const Range given = floats(Argument::bias);
    const Floats added = real(filter_.level_bias);
    // A GPU need not follow a bias past 2.
    const Range bias =
        clamped({hn::Min(given.low + added, real(2)), hn::Max(given.high + added, real(-2))},
                between(-64, 64));
    Range detail = floats(Argument::level);
    if (!slot_of(Argument::level)) {
      const PixelShape shape(coordinates, view_);
      detail = shape.detail(run_.latitude);
      if (const int most = run_.sampling.anisotropy; most > 1) {
        const Floats taps = shape.taps(most, bias.high + coordinates.detail_error, run_.latitude);
        detail.low = hn::Min(detail.low, shape.detail_of_tap(taps) - real(run_.latitude.lod_below));
        spread_taps(taps, levels_raised(detail, bias), coordinates, spread);
      }
      detail = widened(detail, coordinates.detail_error);
    }
    return {detail.low + bias.low, detail.high + bias.high};
  }

  /// How many levels coarser than a tap's own the bias and the least level may make it read.
  [[nodiscard]] HWY_INLINE Floats levels_raised(const Range& detail, const Range& bias) const {
    const Floats by_limit = round_up(real(filter_.min_level)) - hn::Max(detail.low, real(0));
    return hn::Clamp(hn::Max(by_limit, bias.high), real(0), real(last_level()));
  }

  /// Taps may lie anywhere along the pixel. A GPU may space them in texels of the level that it
  /// reads, so each level by which that is raised doubles their reach.
  static void spread_taps(Floats taps, Floats raised, const Coordinates& coordinates,
                          Vector& spread) {
    const Floats reach = (real(0.5F) - real(0.5F) / taps) * Exact::exp2(raised);
    for (std::size_t i = 0; i < 3; ++i) {
      const Floats length =
          magnitude(coordinates.changes[0][i]) + magnitude(coordinates.changes[1][i]);
      spread[i] = anything_unless(length < real(infinity), widened(spread[i], length * reach));
    }
  }

  /// A GPU keeps a detail to as many bits as a coordinate.
  [[nodiscard]] HWY_INLINE Range limited(const Range& detail) const {
    const Range inside =
        clamped(detail, between(std::min(filter_.min_level, filter_.max_level), filter_.max_level));
    const Floats error = real(run_.latitude.texel_error);
    return {hn::Max(inside.low - error, round_down(inside.low)),
            hn::Min(inside.high + error, round_up(inside.high))};
  }

  [[nodiscard]] HWY_INLINE Range in_chain(const Range& detail) const {
    return clamped(detail, between(0, filter_.mip == MipFilter::none ? 0 : last_level()));
  }

  void give_details(Texel& results) {
    Range all = between(infinity, -infinity);
    for_each_face([&](const Coordinates& coordinates, int /*face*/, Mask reads) HWY_ATTR {
      Vector spread = coordinates.at;
      all = pick(reads, hull(all, find_detail(coordinates, spread)), all);
    });
    results[0] = in_chain(limited(all));
    if (filter_.mip == MipFilter::nearest) {
      results[0] = {round_down(results[0].low), round_up(results[0].high)};
    }
    // Far from the chain, GPUs stop at their own limits.
    results[1] = {pick(all.low < real(-8), real(-greatest_float), hn::Min(all.low, real(15))),
                  hn::Max(all.high, real(-8))};
  }

  /// Adds what the lanes in `reads` may get from a footprint to texel_.
  HWY_NOINLINE void take(Footprint footprint, Mask reads) {
    if (!any(reads)) return;
    for (Range& at : footprint.coordinates) at = pick(reads, at, between(0.5F, 0.5F));
    footprint.level = pick(reads, footprint.level, between(0, 0));
    const bool is_linear = footprint.filter == TexelFilter::linear;
    footprint.crosses_edges = is(TextureShape::cube) && run_.sampling.seamless &&
                              (is_linear || kind_ == LookUp::Kind::gather);
    loader_.start(floats(Argument::reference));
    RangeFilter filter(run_, loader_, footprint);
    Texel texel;
    filter.filter(texel);
    if (!is_integer(loader_.format)) add_errors(footprint, texel);
    Texel joined = texel;
    if (any(taken_)) loader_.join(joined, texel_);
    for (std::size_t i = 0; i < loader_.channels; ++i) {
      texel_[i] = pick(reads, pick(taken_, joined[i], texel[i]), texel_[i]);
    }
    taken_ = hn::Or(taken_, reads);
    if (HWY_UNLIKELY(run_.probe != nullptr)) report(filter, reads);
    if (is_integer(loader_.format) || (is_float(loader_.format) && !loader_.compares)) {
      live_ = hn::AndNot(hn::And(loader_.unbounded, reads), live_);
    }
  }

  void report(RangeFilter& filter, Mask reads) const {
    ReadProbe& probe = *run_.probe;
    const Mask mine = hn::And(
        reads, hn::Iota(df, static_cast<float>(lane_)) == real(static_cast<float>(probe.lane)));
    if (!any(mine)) return;
    if (!probe.read) probe.read = filter.box(probe.lane - lane_);
    probe.has_wide_texels = probe.has_wide_texels || any(hn::And(mine, loader_.wide));
  }

  /// What decoding and mixing may lose.
  void add_errors(const Footprint& footprint, Texel& texel) const {
    const TexelFormat format = loader_.format;
    const bool is_linear = footprint.filter == TexelFilter::linear;
    const Mask mixes_levels =
        footprint.mixes_levels ? round_down(footprint.level.low) < footprint.level.high : nowhere();
    const float within_level = !is_linear ? 0 : is(TextureShape::volume) ? 1.5F : 1;
    const Floats mixes = real(within_level) + hn::IfThenElseZero(mixes_levels, real(0.5F));
    for (std::size_t i = 0; i < loader_.channels; ++i) {
      Range& x = texel[i];
      if (is_float(format) && !loader_.compares) {
        const Floats share = real(format == TexelFormat::rgba32f ? 0x1p-20F : 0x1p-10F);
        x = flushed(widened(x, (magnitude(x) + (x.high - x.low)) * mixes * share),
                    format == TexelFormat::rgba32f ? least_normal : 0x1p-14F);
        continue;
      }
      // Texels that are all alike are mixed almost exactly, and 0 stays 0.
      const float unlike = loader_.compares                ? 1.0F / 255
                           : format <= TexelFormat::rgb565 ? run_.latitude.filter_error
                                                           : 0;
      Floats error =
          (hn::IfThenElseZero(x.low < x.high, real(unlike)) + hn::Min(x.high, real(0x1p-13F))) *
          mixes;
      const Floats inner = hn::IfThenElseZero(hn::And(x.high > real(0), x.low < real(1)), real(1));
      if (format == TexelFormat::srgba8 && i < 3) {
        error = error + inner * srgb_step(x.high) * real(0.5F);
      } else if (format != TexelFormat::depth32f || loader_.compares) {
        error = error + inner * x.high * real(rounding);
      }
      x = pick(loader_.unbounded, between(0, 1), clamped(widened(x, error), between(0, 1)));
    }
  }

  void sample_face(const Coordinates& coordinates, Footprint& footprint, Mask reads) {
    footprint.filter = filter_.magnify;
    const bool has_one_filter = filter_.minify == filter_.magnify;
    if (has_one_filter && filter_.mip == MipFilter::none && run_.sampling.anisotropy == 1) {
      return take(footprint, reads);
    }
    const Range detail = limited(find_detail(coordinates, footprint.coordinates));
    if (!has_one_filter) {
      // OpenGL may go on magnifying up to a half.
      take(footprint,
           hn::And(reads, detail.low <= real(filter_.magnify == TexelFilter::linear ? 0.5F : 0)));
      reads = hn::And(reads, detail.high > real(0));
    }
    footprint.filter = filter_.minify;
    footprint.level = in_chain(detail);
    footprint.mixes_levels = filter_.mip == MipFilter::linear;
    take(footprint, reads);
  }

  /// Outside the level, it is undefined.
  void fetch() {
    const std::array<Floats, 3> sides = sides_of_level();
    const auto keep_within = [&](const Range& at, Floats count) HWY_ATTR {
      live_ = hn::And(live_, hn::And(at.low >= real(0), at.high < count));
    };
    Footprint footprint;
    const Range layer = integers(Argument::layer);
    const Range sample = integers(Argument::sample);
    keep_within(layer, sides[2]);
    keep_within(sample, real(static_cast<float>(view_.samples)));
    for (std::size_t i = 0; i < 3; ++i) {
      const Range given = integers(Argument::x, i);
      const Range offset = integers(Argument::offset_x, i);
      const Range at{given.low + offset.low, given.high + offset.high};
      keep_within(at, sides[i]);
      footprint.coordinates[i] = {(at.low + real(0.5F)) / sides[i],
                                  (at.high + real(0.5F)) / sides[i]};
      footprint.offsets[i] = between(0, 0);
    }
    footprint.layer =
        pick(live_, {layer.low + sample.low, layer.high + sample.high}, between(0, 0));
    footprint.level = integers(Argument::level);
    take(footprint, live_);
  }

  /// Sets the results from `first` up to `end`. A gather's texels are `shift` from the coordinates.
  void give_texel(Texel& results, std::size_t first, std::size_t end, std::array<float, 2> shift) {
    taken_ = nowhere();
    if (kind_ == LookUp::Kind::fetch) {
      fetch();
    } else {
      for_each_face([&](const Coordinates& coordinates, int face, Mask reads) HWY_ATTR {
        Footprint footprint{coordinates.at, {}, floats(Argument::layer), between(0, 0)};
        footprint.face = face;
        for (std::size_t i = 0; i < 3; ++i) {
          const Range offset = integers(Argument::offset_x, i);
          const Floats more = real(i < 2 ? shift[i] : 0);
          footprint.offsets[i] = {offset.low + more, offset.high + more};
        }
        if (kind_ == LookUp::Kind::gather) return take(footprint, reads);
        sample_face(coordinates, footprint, reads);
      });
    }
    const Floats one = is_integer(loader_.format) ? float_of(whole(1)) : real(1);
    for (std::size_t i = first; i < end; ++i) {
      const Swizzle source = loader_.sources[i];
      const Floats constant = source == Swizzle::one ? one : real(0);
      results[i] = source > Swizzle::a ? Range{constant, constant}
                                       : texel_[static_cast<std::size_t>(source)];
    }
  }

  const LookUpRun& run_;
  const program::TextureView& view_;
  LookUp::Kind kind_;
  TexelLoader loader_;
  Filter filter_;
  // Of the vector that is being run.
  std::size_t lane_ = 0;
  Mask live_ = nowhere();
  Mask taken_ = nowhere();  ///< The lanes in which texel_ is set.
  Texel texel_{anything(), anything(), anything(), anything()};
};

void look_up(const LookUpRun& run) {
  RangeSampler sampler(run);
  for (std::size_t lane = 0; lane < run.count; lane += lanes) sampler.run(lane);
}

}  // namespace
}  // namespace touchstone::intervals::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::intervals {

// A program always uses the GPU's own sampler, even where the fixed stages choose levels
// themselves.
Latitude::Latitude(const Profile& profile)
    : texel_error(static_cast<float>(profile.texel_error)),
      lod_below(static_cast<float>(std::max(profile.lod_below, Profile().lod_below))),
      lod_above(static_cast<float>(std::max(profile.lod_above, Profile().lod_above))),
      spreads_magnified(profile.snap_error > 0),
      mixes_bytes(profile.filter_error >= 1),
      filter_error(static_cast<float>((profile.filter_error - (mixes_bytes ? 0.9 : 0)) / 255)) {}

LookUpKernel* look_up_kernel_for(SimdTarget target) {
  return &TOUCHSTONE_SIMD_VERSIONS(look_up)[target];
}

}  // namespace touchstone::intervals
#endif
