// The range of texels that a correct sampler may return. It is compiled once for each SIMD target.
#if defined(TOUCHSTONE_BOUNDS_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_SAMPLING_INL
#undef TOUCHSTONE_BOUNDS_SAMPLING_INL
#else
#define TOUCHSTONE_BOUNDS_SAMPLING_INL
#endif

#include "software/bounds/ranges-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

struct Sampler {
  const Texture& texture;
  Filter filter;
  Addressing address;
  std::span<const Image> block_errors;
  const Profile& profile;
};

/// One axis of one level.
struct Axis {
  float side;
  Address address;

  /// The texel that stands at `index`, a whole number below 2^21 in size.
  [[nodiscard]] HWY_INLINE Ints texel(Floats index) const {
    if (address != Address::clamp) {
      const float period = address == Address::wrap ? side : 2 * side;
      index = index - all(period) * hn::Floor((index + all(0.5F)) * all(1 / period));
      if (address == Address::mirror) index = hn::Min(index, all(period - 1) - index);
    }
    return to_ints(hn::Min(hn::Max(index, all(0)), all(side - 1)));
  }
};

/// A coordinate in texels, counted from the first one's centre.
struct Spot {
  Floats at;
  Floats error;
};

HWY_INLINE Bytes fetch(const Image& image, Ints column, Ints row) {
  const auto* pixels = reinterpret_cast<const std::int32_t*>(image.pixels().data());
  return as_bytes(hn::GatherIndex(IntTag(), pixels, row * all_ints(image.width()) + column));
}

HWY_INLINE Bytes distance(Bytes a, Bytes b) {
  return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
}

/// Reads one level.
class LevelReader {
 public:
  HWY_INLINE LevelReader(const Sampler& sampler, int level)
      : image_(sampler.texture.levels()[level]),
        block_errors_(sampler.block_errors.empty() ? nullptr : &sampler.block_errors[level]),
        across_{static_cast<float>(image_.width()), sampler.address.u},
        down_{static_cast<float>(image_.height()), sampler.address.v},
        is_point_(sampler.filter == Filter::point),
        // A point sampler first rounds to 1/256 of a texel.
        texel_error_(static_cast<float>(sampler.profile.texel_error) + (is_point_ ? 0x1p-9F : 0)) {}

  [[nodiscard]] HWY_INLINE ColorRange read(const Attribute& u, const Attribute& v,
                                           Mask live) const {
    const Spot x = spot(u, across_);
    const Spot y = spot(v, down_);
    if (is_point_) return texel_hull(x, y, 0.5F, live);
    const Mask narrow = hn::And(live, hn::And(x.error < all(0.5F), y.error < all(0.5F)));
    ColorRange color = bilinear(footprint(x, across_, narrow), footprint(y, down_, narrow));
    if (const Mask wide = hn::AndNot(narrow, live); HWY_UNLIKELY(any(wide))) {
      const ColorRange rough = texel_hull(x, y, 1, wide);
      for (int c = 0; c < 4; ++c) color[c] = choose(wide, rough[c], color[c]);
    }
    return color;
  }

 private:
  /// The texels along one axis that have weight somewhere within a spot's error.
  struct Footprint {
    Ints nearest;
    Ints next;    ///< On the spot's side of the nearest.
    Ints behind;  ///< On its other side if the error reaches there, or else the nearest.
    Mask reaches_behind;
    Floats share;  ///< Of the next.
    Floats error;
  };

  [[nodiscard]] HWY_INLINE Spot spot(const Attribute& uv, const Axis& axis) const {
    const Spot spot{uv.value * all(axis.side) - all(0.5F),
                    uv.error * all(axis.side) + all(texel_error_)};
    // Far beyond a clamped border, it matters not how far.
    if (axis.address != Address::clamp) return spot;
    const Mask before = spot.at + spot.error < all(0);
    const Mask after = spot.at - spot.error > all(axis.side - 1);
    return {hn::IfThenElse(before, all(-1), hn::IfThenElse(after, all(axis.side), spot.at)),
            hn::IfThenZeroElse(hn::Or(before, after), spot.error)};
  }

  static HWY_INLINE Footprint footprint(const Spot& spot, const Axis& axis, Mask live) {
    const Floats at = hn::IfThenElseZero(live, spot.at);
    const Floats error = hn::IfThenElseZero(live, spot.error);
    const Floats nearest = hn::Round(at);
    const Floats step = hn::CopySignToAbs(all(1), at - nearest);
    const Floats share = hn::Abs(at - nearest);
    const Mask reaches = share < error;
    return {axis.texel(nearest),
            axis.texel(nearest + step),
            axis.texel(nearest - hn::IfThenElseZero(reaches, step)),
            reaches,
            share,
            error};
  }

  /// The filtered texel, give or take the steepest slope nearby times the coordinates' error.
  [[nodiscard]] HWY_INLINE ColorRange bilinear(const Footprint& x, const Footprint& y) const {
    const Bytes own = fetch(image_, x.nearest, y.nearest);
    const Bytes beside = fetch(image_, x.next, y.nearest);
    const Bytes under = fetch(image_, x.nearest, y.next);
    const Bytes across = fetch(image_, x.next, y.next);
    Bytes slope_x = hn::Max(distance(own, beside), distance(under, across));
    Bytes slope_y = hn::Max(distance(own, under), distance(beside, across));
    Bytes left = own;
    if (any(x.reaches_behind)) {
      left = fetch(image_, x.behind, y.nearest);
      const Bytes corner = fetch(image_, x.behind, y.next);
      slope_x = hn::Max(slope_x, hn::Max(distance(own, left), distance(under, corner)));
      slope_y = hn::Max(slope_y, distance(left, corner));
    }
    if (any(y.reaches_behind)) {
      const Bytes above = fetch(image_, x.nearest, y.behind);
      const Bytes corner = fetch(image_, x.next, y.behind);
      slope_y = hn::Max(slope_y, hn::Max(distance(own, above), distance(beside, corner)));
      slope_x = hn::Max(slope_x, distance(above, corner));
      if (any(hn::And(x.reaches_behind, y.reaches_behind))) {
        const Bytes last = fetch(image_, x.behind, y.behind);
        slope_x = hn::Max(slope_x, distance(above, last));
        slope_y = hn::Max(slope_y, distance(left, last));
      }
    }
    const Bytes decoding = block_errors_ == nullptr ? hn::Zero(ByteTag()) : decoding_error(x, y);
    ColorRange color;
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) {
      const Floats value = lerp(lerp(channel(own, c), channel(beside, c), x.share),
                                lerp(channel(under, c), channel(across, c), x.share), y.share);
      Floats error = channel(slope_x, c) * x.error + channel(slope_y, c) * y.error;
      if (block_errors_ != nullptr) error = error + channel(decoding, c);
      color[c] = widened(exactly(value), error);
    }
    return color;
  }

  [[nodiscard]] HWY_INLINE Bytes decoding_error(Ints column, Ints row) const {
    return fetch(*block_errors_, hn::ShiftRight<2>(column), hn::ShiftRight<2>(row));
  }

  // The nearest texel shares a block with one of its neighbours.
  [[nodiscard]] HWY_INLINE Bytes decoding_error(const Footprint& x, const Footprint& y) const {
    return hn::Max(hn::Max(decoding_error(x.behind, y.behind), decoding_error(x.next, y.behind)),
                   hn::Max(decoding_error(x.behind, y.next), decoding_error(x.next, y.next)));
  }

  /// The extremes of all texels whose centres lie within `radius` of where the spots may be; or
  /// any colour, if those are too many to read.
  [[nodiscard]] HWY_NOINLINE ColorRange texel_hull(Spot x, Spot y, float radius, Mask live) const {
    constexpr float most_error = 4;
    constexpr float farthest = 0x1p21F;
    const Mask known = hn::And(live, hn::And(hn::Max(x.error, y.error) < all(most_error),
                                             hn::Abs(x.at) + hn::Abs(y.at) < all(farthest)));
    const auto span = [&](const Spot& spot) HWY_ATTR {
      return Range{hn::IfThenElseZero(known, hn::Ceil(spot.at - spot.error - all(radius))),
                   hn::IfThenElseZero(known, hn::Floor(spot.at + spot.error + all(radius)))};
    };
    const Range columns = span(x);
    const Range rows = span(y);
    Bytes high = as_bytes(choose(known, all_ints(0), all_ints(-1)));
    Bytes low = hn::Not(high);
    for (Floats j = rows.low; any(j <= rows.high); j = j + all(1)) {
      const Ints row = down_.texel(hn::Min(j, rows.high));
      for (Floats i = columns.low; any(i <= columns.high); i = i + all(1)) {
        const Ints column = across_.texel(hn::Min(i, columns.high));
        const Bytes texel = fetch(image_, column, row);
        const Bytes error =
            block_errors_ == nullptr ? hn::Zero(ByteTag()) : decoding_error(column, row);
        low = hn::Min(low, hn::SaturatedSub(texel, error));
        high = hn::Max(high, hn::SaturatedAdd(texel, error));
      }
    }
    ColorRange color;
    for (int c = 0; c < 4; ++c) color[c] = {channel(low, c), channel(high, c)};
    return color;
  }

  const Image& image_;
  const Image* block_errors_;
  Axis across_;
  Axis down_;
  bool is_point_;
  float texel_error_;
};

/// Within 0.002, for a value that is positive and finite.
HWY_INLINE Floats rough_log2(Floats value) {
  const Ints bits = hn::BitCast(IntTag(), value);
  const Floats exponent = hn::ConvertTo(FloatTag(), hn::ShiftRight<23>(bits) - all_ints(127));
  const Floats t = hn::ConvertTo(FloatTag(), bits & all_ints(0x7FFFFF)) * all(0x1p-23F);
  return exponent + t * (all(1.4235F) + t * (all(-0.5878F) + t * all(0.1656F)));
}

/// The values of log2(rho) that a GPU may find, held to the chain.
HWY_INLINE Range lod_range(const Sampler& sampler, const Attribute& u, const Attribute& v,
                           Floats gradient_error) {
  const Floats width = all(static_cast<float>(sampler.texture.size().width));
  const Floats height = all(static_cast<float>(sampler.texture.size().height));
  const auto squared = [&](Floats du, Floats dv) HWY_ATTR {
    return du * width * (du * width) + dv * height * (dv * height);
  };
  const Floats rho = hn::Sqrt(hn::Max(squared(u.per_x, v.per_x), squared(u.per_y, v.per_y)));
  const Floats noise = u.rounding * width + v.rounding * height;
  const Floats trust = all(1) - gradient_error;
  const Mask known = hn::And(trust > all(0), rho + noise < all(1e9F));
  const Floats least = at_least(hn::IfThenElseZero(known, rho * trust - noise), 1e-9F);
  const Floats most = at_least(hn::IfThenElse(known, (rho + noise) / trust, all(1e9F)), 1e-9F);
  const Floats last = all(static_cast<float>(sampler.texture.levels().size() - 1));
  const auto level = [&](Floats value, double offset) HWY_ATTR {
    return hn::Clamp(rough_log2(value) + all(static_cast<float>(offset)), all(0), last);
  };
  return {level(least, -sampler.profile.lod_below - 0.002),
          level(most, sampler.profile.lod_above + 0.002)};
}

HWY_INLINE ColorRange sample(const Sampler& sampler, const Interpolator& interpolator,
                             const UvPlanes& planes, Mask live) {
  const Attribute u = interpolator.attribute(planes.u, planes.span_error.u);
  const Attribute v = interpolator.attribute(planes.v, planes.span_error.v);
  Range lod = exactly(all(0));
  if (sampler.filter != Filter::point && sampler.texture.levels().size() > 1) {
    lod = lod_range(sampler, u, v, interpolator.gradient_error());
  }
  const bool mixes = sampler.filter == Filter::trilinear;
  const Range levels = mixes
                           ? Range{hn::Floor(lod.low), hn::Ceil(lod.high)}
                           : Range{hn::Floor(lod.low + all(0.5F)), hn::Floor(lod.high + all(0.5F))};

  ColorRange color;
  color.fill({all(255), all(0)});
  ColorRange finer = color;
  const Floats finest = hn::MinOfLanes(FloatTag(), hn::IfThenElse(live, levels.low, all(99)));
  for (auto index = static_cast<int>(hn::GetLane(finest)); any(live); ++index) {
    const Floats level = all(static_cast<float>(index));
    const Mask reads = hn::And(live, levels.low <= level);
    const ColorRange texel = LevelReader(sampler, index).read(u, v, reads);
    // Between two levels a mix is linear, so its extremes lie at the ends of the range there.
    const Mask alone = mixes ? hn::And(reads, levels.low == levels.high) : reads;
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) color[c] = choose(alone, hull(color[c], texel[c]), color[c]);
    if (mixes) {
      const Range weight = widened(
          {(lod.low - level + all(1)) * all(255), (lod.high - level + all(1)) * all(255)}, all(0));
      const Mask joins = hn::And(reads, levels.low < level);
      for (int c = 0; c < 4; ++c) {
        color[c] = choose(joins, hull(color[c], mix(finer[c], texel[c], weight)), color[c]);
      }
      finer = texel;
    }
    live = hn::And(live, levels.high > level);
  }
  return color;
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
