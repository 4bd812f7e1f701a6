// The range of colors that a correct sampler may return, from any level that it may choose.
#if defined(TOUCHSTONE_BOUNDS_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_SAMPLING_INL
#undef TOUCHSTONE_BOUNDS_SAMPLING_INL
#else
#define TOUCHSTONE_BOUNDS_SAMPLING_INL
#endif

#include <utility>

#include "bounds/kernels/filtering-inl.hpp"
#include "software/kernels/mip_level-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// Where a GPU may read a texture.
struct Lookup {
  Spot u;
  Spot v;
  FloatRange rho_squared;
};

/// The squares of the values of rho that a GPU may find. They are positive and finite.
HWY_INLINE FloatRange rho_squared(const Sampler& sampler, const Attribute& u, const Attribute& v,
                                  Floats gradient_error) {
  const Floats width = splat(static_cast<float>(sampler.levels[0].width()));
  const Floats height = splat(static_cast<float>(sampler.levels[0].height()));
  const Floats u_x = u.per_x * width;
  const Floats u_y = u.per_y * width;
  const Floats v_x = v.per_x * height;
  const Floats v_y = v.per_y * height;
  const Floats along_x = u_x * u_x + v_x * v_x;
  const Floats along_y = u_y * u_y + v_y * v_y;
  // Some GPUs measure the pixel's diagonals too, which in a sheared texture are up to twice as long
  // as its sides. That alone adds half a level, and their lengths are rough besides.
  const Floats diagonal = along_x + along_y + splat(2.0F) * hn::Abs(u_x * u_y + v_x * v_y);
  // Rounding moves rho by a number of texels. That matters little where a pixel spans many, as on a
  // floor in the distance. Once it is great, it may fall either way in neighboring pixels.
  const Floats rounding = u.rounding * width + v.rounding * height;
  const Floats noise = rounding * (splat(1.0F) + at_most(rounding, 1));
  const Floats trust = splat(1.0F) - gradient_error;
  const Mask known = hn::And(trust > splat(1e-3F), along_x + along_y + noise < splat(1e12F));
  const Floats rho = hn::Sqrt(hn::Max(along_x, along_y));
  const Floats least = at_least(rho * trust - noise, 1e-6F);
  const Floats longest = (at_least(rho, 1e-6F) + noise) / trust;
  const Floats longest_diagonal = (hn::Sqrt(diagonal) + noise + noise) / trust;
  const Tolerances& allowed = sampler.tolerances;
  const Floats most =
      hn::Max(longest * longest * splat(allowed.most_rho_squared),
              longest_diagonal * longest_diagonal * splat(allowed.most_diagonal_squared));
  return {select(known, least * least * splat(allowed.least_rho_squared), splat(1e-12F)),
          select(known, at_most(most, 1e30F), splat(1e30F))};
}

/// The level that the device reads for that rho.
HWY_INLINE Ints level_for(const Sampler& sampler, Floats squared) {
  return nearest_level(rough_log_rho(squared, sampler.filter.last_level));
}

/// log2(rho). The cubic is good to 0.001.
HWY_INLINE Floats log_rho(Floats squared) {
  const Floats exponent = to_float(hn::ShiftRight<23>(bits_of(squared)) - splat(127));
  const Floats t = to_float(bits_of(squared) & splat(0x7FFFFF)) * splat(0x1p-23F);
  const Floats log = exponent + t * (splat(1.4235F) + t * (splat(-0.5878F) + t * splat(0.1656F)));
  return log * splat(0.5F);
}

/// The details that a GPU may find, in levels, after the filter's bias and range.
HWY_INLINE FloatRange details(const ResolvedFilter& filter, const FloatRange& squared) {
  // A GPU keeps the filter's numbers in 256ths of a level.
  const auto end = [](std::int32_t number, float side) HWY_ATTR {
    const float error = number % (1 << detail_bits) == 0 ? 0 : 1 / 256.0F;
    return splat(static_cast<float>(number) / (1 << detail_bits) + side * error);
  };
  const auto detail = [&](Floats value, float side) HWY_ATTR {
    return hn::Clamp(log_rho(value) + splat(side * 0.001F) + end(filter.bias, side),
                     end(filter.least_detail, side), end(filter.most_detail, side));
  };
  return {detail(squared.low, -1), detail(squared.high, 1)};
}

HWY_INLINE int least_of(Ints levels, Mask live) {
  return hn::GetLane(hn::MinOfLanes(di, select(live, levels, splat(99))));
}

HWY_INLINE ColorRange no_color() {
  const Range empty{shorts(white_shade), shorts(0)};
  return {empty, empty};
}

/// Widens each channel, unless its texels are all alike and so filter exactly.
HWY_INLINE ColorRange with_filter_error(const ColorRange& texel, int error) {
  const auto half = [&](const Range& range) HWY_ATTR {
    return widened(range, hn::IfThenElseZero(range.low < range.high, shorts(error)));
  };
  return {half(texel.red_blue), half(texel.green_alpha)};
}

/// By either texel filter, from texels that are known or from their ranges.
HWY_NOINLINE inline ColorRange read_level(const Sampler& sampler, int level, TexelFilter filter,
                                          const Lookup& lookup, Mask live) {
  const LevelReader reader(sampler, level, filter);
  ColorRange color = filter == TexelFilter::linear ? reader.bilinear(lookup.u, lookup.v, live)
                                                   : reader.point(lookup.u, lookup.v, live);
  if (sampler.high_levels.empty() || sampler.high_levels[level].empty()) return color;
  // A filter's result grows with every texel.
  Sampler high = sampler;
  high.levels = std::exchange(high.high_levels, {});
  return hull(color, read_level(high, level, filter, lookup, live));
}

HWY_INLINE ColorRange sample_bilinear(const Sampler& sampler, const Lookup& lookup, Mask live) {
  const auto& [u, v, squared] = lookup;
  const Ints finest = level_for(sampler, squared.low);
  const Ints coarsest = level_for(sampler, squared.high);
  ColorRange color = no_color();
  int level = any(hn::And(live, to_mask(finest == splat(0)))) ? 0 : least_of(finest, live);
  for (; any(live); ++level) {
    const Mask reads = hn::AndNot(to_mask(finest > splat(level)), live);
    const ColorRange texel =
        sampler.high_levels.empty()
            ? LevelReader(sampler, level, TexelFilter::linear).bilinear(u, v, reads)
            : read_level(sampler, level, TexelFilter::linear, lookup, reads);
    color = choose(reads, hull(color, texel), color);
    live = hn::And(live, to_mask(coarsest > splat(level)));
  }
  return color;
}

/// Any mixture of neighboring levels within `lods`, which lie in the chain.
HWY_INLINE ColorRange sample_between(const Sampler& sampler, const Lookup& lookup,
                                     const FloatRange& lods, Mask live) {
  const FloatRange levels{hn::Floor(lods.low), hn::Ceil(lods.high)};
  ColorRange color = no_color();
  ColorRange finer = color;
  for (int index = least_of(hn::ConvertTo(di, levels.low), live); any(live); ++index) {
    const Floats level = splat(static_cast<float>(index));
    const Mask reads = hn::And(live, levels.low <= level);
    const ColorRange texel = read_level(sampler, index, sampler.filter.minify, lookup, reads);
    // Between two levels a mix is linear, so its extremes lie at the ends of the range there.
    const auto share = [&](Floats value) HWY_ATTR {
      return weight_factor(hn::Clamp(value - level + splat(1.0F), hn::Zero(df), splat(1.0F)));
    };
    const ColorRange joined = hull(color, mixed(finer, texel, share(lods.low), share(lods.high)));
    color = choose(hn::And(reads, levels.low < level), joined, color);
    color = choose(hn::And(reads, levels.low == levels.high), texel, color);
    finer = texel;
    live = hn::And(live, levels.high > level);
  }
  // An 8-bit filter rounds a third time, after the two that the shading error allows for.
  return choose(levels.low < levels.high, with_filter_error(color, sampler.tolerances.shading / 2),
                color);
}

HWY_NOINLINE inline ColorRange sample_by_any_filter(const Sampler& sampler, const Lookup& lookup,
                                                    Mask live) {
  const ResolvedFilter& filter = sampler.filter;
  const FloatRange detail = details(filter, lookup.rho_squared);
  const auto in_chain = [&](Floats value) HWY_ATTR {
    if (filter.mip != MipFilter::linear) value = hn::Floor(value + splat(0.5F));
    return hn::Clamp(value, hn::Zero(df), splat(static_cast<float>(filter.last_level)));
  };
  const bool has_one_filter = filter.minify == filter.magnify;
  const Mask minified = has_one_filter ? live : hn::And(live, detail.high > hn::Zero(df));
  const Mask magnified = has_one_filter ? nowhere() : hn::And(live, detail.low <= hn::Zero(df));
  const ColorRange color =
      sample_between(sampler, lookup, {in_chain(detail.low), in_chain(detail.high)}, minified);
  if (!any(magnified)) return color;
  return choose(magnified,
                hull(choose(minified, color, no_color()),
                     read_level(sampler, 0, filter.magnify, lookup, magnified)),
                color);
}

HWY_INLINE Lookup look_up_at(const Sampler& sampler, const Interpolator& interpolator,
                             const UvPlanes& planes) {
  const Attribute u = interpolator.attribute(planes.u, planes.span_error.u);
  const Attribute v = interpolator.attribute(planes.v, planes.span_error.v);
  const Floats at_corners = splat(interpolator.uv_error());
  return {{u.value, u.error + at_corners},
          {v.value, v.error + at_corners},
          rho_squared(sampler, u, v, interpolator.gradient_error())};
}

HWY_INLINE ColorRange sample(const Sampler& sampler, const Lookup& lookup, Mask live) {
  if (sampler.kind == SamplerKind::bilinear) return sample_bilinear(sampler, lookup, live);
  if (sampler.kind == SamplerKind::general) return sample_by_any_filter(sampler, lookup, live);
  return LevelReader(sampler, 0, TexelFilter::nearest).point(lookup.u, lookup.v, live);
}

/// A sampler may choose between texels, or between levels, and then returns nothing in between. So
/// what sample() allows can be had in parts, which are narrower. This is their number.
constexpr int part_count(SamplerKind kind) {
  switch (kind) {
    case SamplerKind::point:
      return 4;
    case SamplerKind::bilinear:
      return 2;
    case SamplerKind::general:
      break;
  }
  return 1;
}

/// Where the parts may differ.
HWY_INLINE Mask has_choice(const Sampler& sampler, const Lookup& lookup) {
  if (sampler.kind == SamplerKind::point) return hn::Not(nowhere());
  return to_mask(level_for(sampler, lookup.rho_squared.low) <
                 level_for(sampler, lookup.rho_squared.high));
}

HWY_INLINE ColorRange sample_part(const Sampler& sampler, Lookup lookup, Mask live, int part) {
  if (sampler.kind == SamplerKind::point) {
    return LevelReader(sampler, 0, TexelFilter::nearest).point_part(lookup.u, lookup.v, live, part);
  }
  // The finest level, and then the rest.
  auto& [low, high] = lookup.rho_squared;
  if (part == 0) high = low;
  low = hn::Min(at_least(low, 1) * splat(4.0F), high);
  return sample_bilinear(sampler, lookup, live);
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
