// Each kind of look-up, as stages that are short loops over a block of lanes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/invariant.hpp"
#include "core/state_tables.hpp"
#include "program/schedule.hpp"
#include "program/textures/cube_faces.hpp"
#include "program/textures/texel_value.hpp"
#include "program/textures/texture_sampler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "program/textures/look_up_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::program::HWY_NAMESPACE {
namespace {

// clang-format off
#include "program/arithmetic-inl.hpp"
#include "program/vector_lanes-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/textures/placing-inl.hpp"
#include "program/textures/footprint-inl.hpp"
#include "program/textures/filtering-inl.hpp"
// clang-format on

void load_layer(const Request& request, const std::array<Span, 3>& spans,
                const Row<std::int32_t>& layer, const LevelChoice& choice, Corners& corners) {
  find_corners(request, spans, layer, choice, corners);
  load_corners(request, corners);
  if (crosses_edges(request)) cross_edges(request, spans, choice, corners);
}

void sample_level(const Request& request, const Places& places, const LevelChoice& choice,
                  Channels& result) {
  std::array<Span, 3> spans;
  for (int axis = 0; axis < request.axes(); ++axis) {
    find_span(request, axis, places.coordinates[axis], choice, spans[axis]);
  }
  const bool is_volume = request.is(TextureShape::volume);
  Corners corners;
  load_layer(request, spans, is_volume ? spans[2].texels[0] : places.layer, choice, corners);
  filter_corners(request, corners, spans, result);
  if (!is_volume || !choice.any_linear) return;
  Channels behind;
  load_layer(request, spans, spans[2].texels[1], choice, corners);
  filter_corners(request, corners, spans, behind);
  mix_into(request, result, behind, spans[2].share);
}

/// The level that each lane reads, and a coarser one to mix in.
struct Levels {
  LevelChoice finer;
  LevelChoice coarser;
  Row<std::int32_t> coarser_share;
  bool mixes = false;
};

void choose_first_level(std::size_t count, TexelFilter filter, LevelChoice& choice) {
  choice.any_linear = filter == TexelFilter::linear;
  for (std::size_t i = 0; i < count; i += lanes) {
    choice.level.set(i, whole(0));
    choice.linear.set(i, whole(choice.any_linear ? -1 : 0));
  }
}

void choose_levels(const Request& request, const Details& details, Levels& levels) {
  const Filter filter = effective_filter(request.texture, request.sampling);
  const int last =
      filter.mip == MipFilter::none ? 0 : static_cast<int>(request.texture.levels.size()) - 1;
  const Integers minify = whole(filter.minify == TexelFilter::linear ? -1 : 0);
  const Integers magnify = whole(filter.magnify == TexelFilter::linear ? -1 : 0);
  const bool mixes = filter.mip == MipFilter::linear;
  const Word* const active = request.argument(Argument::active);
  const std::size_t count = request.block.count;
  Integers any_share = whole(0);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Floats detail = details.detail(i);
    const Integers linear = hn::IfThenElse(hn::RebindMask(di, real(0) < detail), minify, magnify);
    const Integers steps =
        hn::Min(hn::Max(nearest(detail * real(256)), whole(0)), whole(256 * last));
    const Integers level = hn::ShiftRight<8>(steps + whole(mixes ? 0 : 127));
    const Integers share = steps & whole(mixes ? 255 : 0);
    levels.finer.level.set(i, level);
    levels.finer.linear.set(i, linear);
    levels.coarser.level.set(i, hn::Min(level + whole(1), whole(last)));
    levels.coarser.linear.set(i, linear);
    levels.coarser_share.set(i, share);
    any_share = any_share | (share & integers_at(active, i));
  }
  levels.mixes = !hn::AllTrue(di, any_share == whole(0));
  levels.finer.any_linear = levels.coarser.any_linear =
      filter.minify == TexelFilter::linear || filter.magnify == TexelFilter::linear;
}

void sample_levels(const Request& request, const Places& places, const Levels& levels,
                   Channels& result) {
  sample_level(request, places, levels.finer, result);
  if (!levels.mixes) return;
  Channels coarser;
  sample_level(request, places, levels.coarser, coarser);
  mix_into(request, result, coarser, levels.coarser_share);
}

void sample_taps(const Request& request, Places& places, const Details& details,
                 const Levels& levels, Channels& sum) {
  const std::size_t count = request.block.count;
  const std::array middle{places.coordinates[0], places.coordinates[1]};
  for (int tap = 0; tap < details.most_taps; ++tap) {
    const Floats number = real(static_cast<float>(tap));
    for (std::size_t i = 0; i < count; i += lanes) {
      const Floats along = (number + real(0.5F)) / details.taps(i) - real(0.5F);
      for (std::size_t axis = 0; axis < 2; ++axis) {
        places.coordinates[axis].set(i, middle[axis](i) + details.line[axis](i) * along);
      }
    }
    if (tap == 0) {
      sample_levels(request, places, levels, sum);
      continue;
    }
    Channels next;
    sample_levels(request, places, levels, next);
    for (int channel = 0; channel < channel_count(request); ++channel) {
      for (std::size_t i = 0; i < count; i += lanes) {
        // A running mean, so that equal taps give their own value.
        const Floats mean = hn::BitCast(df, sum[channel](i));
        const Floats moved = mean + (hn::BitCast(df, next[channel](i)) - mean) *
                                        real(1.0F / static_cast<float>(tap + 1));
        sum[channel].set(i, hn::BitCast(du, hn::IfThenElse(number < details.taps(i), moved, mean)));
      }
    }
  }
}

void give(const Request& request, std::size_t place, const Channels& channels, Swizzle which) {
  Word* const result = request.block.results[place];
  const std::size_t count = request.block.count;
  if (which < Swizzle::zero) {
    const Row<Word>& row = channels[static_cast<std::size_t>(which)];
    for (std::size_t i = 0; i < count; i += lanes) hn::Store(row(i), du, result + i);
    return;
  }
  const Word one = is_integer(request.format) ? 1 : std::bit_cast<Word>(1.0F);
  std::fill_n(result, count, which == Swizzle::one ? one : 0);
}

void give_all(const Request& request, const Channels& channels) {
  if (compares(request)) return give(request, 0, channels, Swizzle::r);
  for (std::size_t place = 0; place < 4; ++place) {
    give(request, place, channels, request.sampling.swizzle[place]);
  }
}

void sample(const Request& request) {
  Places places;
  find_places(request, places);
  const Filter filter = effective_filter(request.texture, request.sampling);
  Details details;
  Levels levels;
  if (filter.mip == MipFilter::none && filter.minify == filter.magnify &&
      request.sampling.anisotropy == 1) {
    choose_first_level(request.block.count, filter.magnify, levels.finer);
  } else {
    find_details(request, places, details);
    choose_levels(request, details, levels);
  }
  Channels result;
  if (details.most_taps > 1) {
    sample_taps(request, places, details, levels, result);
  } else {
    sample_levels(request, places, levels, result);
  }
  give_all(request, result);
}

void gather(const Request& request) {
  Places places;
  find_places(request, places);
  LevelChoice choice;
  choose_first_level(request.block.count, TexelFilter::linear, choice);
  std::array<Span, 3> spans;
  for (int axis = 0; axis < request.axes(); ++axis) {
    find_span(request, axis, places.coordinates[axis], choice, spans[axis]);
  }
  Corners corners;
  load_layer(request, spans, places.layer, choice, corners);
  to_values(request, corners);
  const Swizzle which =
      compares(request) ? Swizzle::r : request.sampling.swizzle[request.what.channel];
  constexpr std::array<std::size_t, 4> order{2, 3, 1, 0};
  for (std::size_t place = 0; place < 4; ++place) {
    give(request, place, corners.at[order[place]].words, which);
  }
}

void fetch(const Request& request) {
  const TextureView& texture = request.texture;
  const std::size_t count = request.block.count;
  const bool is_volume = request.is(TextureShape::volume);
  Corners corners;
  corners.count = 1;
  Corner& corner = corners.at[0];
  for (std::size_t i = 0; i < count; i += lanes) {
    Integers outside = whole(0);
    const auto within = [&](Argument which, int axis, Integers extent) HWY_ATTR {
      Words given = hn::BitCast(du, integers_at(request.argument(which, axis), i));
      if (which == Argument::x) {
        given = given + hn::BitCast(du, integers_at(request.argument(Argument::offset_x, axis), i));
      }
      const Integers inside = hn::Min(hn::Max(hn::BitCast(di, given), whole(0)), extent - whole(1));
      outside = outside | hn::VecFromMask(di, inside != hn::BitCast(di, given));
      return inside;
    };
    const Integers level =
        within(Argument::level, 0, whole(static_cast<int>(texture.levels.size())));
    const Integers width = extent_at(request, 0, level);
    corner.offset.set(i, within(Argument::x, 1, extent_at(request, 1, level)) * width +
                             within(Argument::x, 0, width));
    const Integers layer = is_volume ? within(Argument::x, 2, extent_at(request, 2, level))
                                     : within(Argument::layer, 0, whole(request.extent(2))) +
                                           within(Argument::sample, 0, whole(texture.samples));
    find_planes(request, i, level, layer, corners);
    corner.outside.set(i, outside);
  }
  load_corners(request, corners);
  decode(request.format, count, corner.words);
  for (Row<Word>& channel : corner.words) {
    for (std::size_t i = 0; i < count; i += lanes) {
      channel.set(i, hn::AndNot(hn::BitCast(du, corner.outside(i)), channel(i)));
    }
  }
  give_all(request, corner.words);
}

void give_sizes(const Request& request) {
  const int layers = request.extent(2) / (request.is(TextureShape::cube) ? 6 : 1);
  const Integers last = whole(static_cast<int>(request.texture.levels.size()) - 1);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const Integers given = integers_at(request.argument(Argument::level), i);
    const Integers level = hn::Min(hn::Max(given, whole(0)), last);
    for (int axis = 0; axis < 3; ++axis) {
      const Integers size = axis < request.axes() ? extent_at(request, axis, level) : whole(layers);
      hn::Store(hn::BitCast(du, size), du, request.block.results[axis] + i);
    }
  }
}

void give_details(const Request& request) {
  Places places;
  find_places(request, places);
  Details details;
  find_details(request, places, details);
  Levels levels;
  choose_levels(request, details, levels);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const Integers steps = hn::ShiftLeft<8>(levels.finer.level(i)) + levels.coarser_share(i);
    hn::Store(hn::BitCast(du, hn::ConvertTo(df, steps) * real(1.0F / 256)), du,
              request.block.results[0] + i);
    hn::Store(hn::BitCast(du, details.unclamped(i)), du, request.block.results[1] + i);
  }
}

void look_up(const TextureView& texture, const Sampling& sampling, const LookUp& what,
             const LookUpLanes& block) {
  const Request request{texture, sampling, what, block};
  switch (what.kind) {
    case LookUp::Kind::sample:
      return sample(request);
    case LookUp::Kind::fetch:
      return fetch(request);
    case LookUp::Kind::gather:
      return gather(request);
    case LookUp::Kind::size:
      return give_sizes(request);
    case LookUp::Kind::level_of_detail:
      return give_details(request);
    case LookUp::Kind::levels:
      std::fill_n(block.results[0], block.count, static_cast<Word>(texture.levels.size()));
      return;
    case LookUp::Kind::samples:
      std::fill_n(block.results[0], block.count, static_cast<Word>(texture.samples));
      return;
  }
}

}  // namespace
}  // namespace touchstone::program::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::program {

LookUpKernel* look_up_kernel_for(SimdTarget target) {
  return &TOUCHSTONE_SIMD_VERSIONS(look_up)[target];
}

}  // namespace touchstone::program
#endif
