// The range of a fragment's color.
#if defined(TOUCHSTONE_BOUNDS_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_SHADING_INL
#undef TOUCHSTONE_BOUNDS_SHADING_INL
#else
#define TOUCHSTONE_BOUNDS_SHADING_INL
#endif

#include "bounds/kernels/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

HWY_INLINE ColorRange combine(const DrawSetup& setup, const Stage2& stage, ColorRange color,
                              ColorRange second) {
  // The shading error allows for one filter only.
  second = with_filter_error(second, setup.tolerances.shading);
  const Shorts error = shorts(setup.tolerances.shading);
  const Range own_alpha = color.green_alpha;
  switch (stage.combine) {
    case Combine::modulate:
      return product(color, second);
    case Combine::modulate2x:
      // It doubles the first filter's errors too.
      color = product({widened(color.red_blue, error), widened(color.green_alpha, error)}, second);
      return with_alpha_of(sum(color, color), own_alpha);
    case Combine::add:
      return with_alpha_of(sum(color, second), own_alpha);
    case Combine::texture_alpha:
      return with_alpha_of(mixed(color, second, alpha_of(second)), own_alpha);
    case Combine::detail:
      break;
  }
  const Shorts opacity = weight_factor(splat(stage.opacity));
  const Range alpha = alpha_of(second);
  const Range weight{times(alpha.low, opacity), times(alpha.high, opacity)};
  return with_alpha_of(mixed(color, second, weight), product(weight, alpha));
}

/// The second stage, specular and fog.
HWY_NOINLINE inline ColorRange with_effects(const Shape& shape, const DrawSetup& setup,
                                            Position position, Mask live, ColorRange color) {
  const State& state = setup.state;
  const Interpolator interpolator(shape, position);
  if (state.stage2) {
    const Lookup lookup = look_up_at(setup.stage2, interpolator, shape.uv2);
    color = combine(setup, *state.stage2, color, sample(setup.stage2, lookup, live));
  }
  if (!state.specular && !state.fog) return color;
  const Range own_alpha = color.green_alpha;
  const ColorRange specular = interpolator.color(CornerColors(shape.specular));
  if (state.specular) color = sum(color, specular);
  if (state.fog) {
    const Color fog = unpack(splat(std::bit_cast<std::int32_t>(*state.fog)));
    color = mixed(between(fog, fog), color, alpha_of(specular));
  }
  return with_alpha_of(color, own_alpha);
}

/// A GPU extrapolates a color for a pixel that lies beyond the corners, and need not saturate it
/// before shading. This widens a shaded `color` by what the saturated ranges left out.
HWY_NOINLINE inline ColorRange with_overshoot(const Shape& shape, const State& state,
                                              Position position, ColorRange color) {
  // A range's middle is not saturated, so no more is cut off an end than the range's width.
  const auto cut_at = [](const Range& range, Shorts end, int limit) HWY_ATTR {
    return hn::IfThenElseZero(end == shorts(limit), range.high - range.low);
  };
  const auto above = [&](const Range& range)
                         HWY_ATTR { return cut_at(range, range.high, white_shade); };
  const auto below = [&](const Range& range) HWY_ATTR { return cut_at(range, range.low, 0); };
  const auto stretch = [](Range& range, Shorts down, Shorts up) HWY_ATTR {
    range = {hn::Max(range.low - down, shorts(0)), saturated_sum(range.high, up)};
  };
  const Interpolator interpolator(shape, position);
  const ColorRange own = interpolator.color(CornerColors(shape.color));
  stretch(color.red_blue, below(own.red_blue), above(own.red_blue));
  stretch(color.green_alpha, below(own.green_alpha), above(own.green_alpha));
  if (!state.specular && !state.fog) return color;
  const Range own_alpha = color.green_alpha;
  const ColorRange specular = interpolator.color(CornerColors(shape.specular));
  if (state.specular) {
    stretch(color.red_blue, below(specular.red_blue), shorts(0));
    stretch(color.green_alpha, below(specular.green_alpha), shorts(0));
  }
  if (state.fog) {
    const Shorts either = hn::Max(below(alpha_of(specular)), above(alpha_of(specular)));
    stretch(color.red_blue, either, either);
    stretch(color.green_alpha, either, either);
  }
  return with_alpha_of(color, own_alpha);
}

/// Allows for the shading error, and rounds to whole steps.
HWY_INLINE ColorRange rounded(const DrawSetup& setup, const ColorRange& color) {
  const Shorts error = shorts(setup.tolerances.shading + one_step / 2);
  // Black stays black on any GPU, so it adds nothing, however many layers of it there are.
  const auto error_of = [&](const Range& range) TOUCHSTONE_INLINED {
    return hn::IfThenElseZero(range.high > shorts(0), error);
  };
  // A value that is one whole step all around the pixel has nothing to be rounded. That is relied
  // on only where a step would matter: in alpha, and under a logic operation.
  const auto strict_error_of = [&](const Range& range) TOUCHSTONE_INLINED {
    const auto is_whole = hn::And(range.low == range.high,
                                  ((range.low + shorts(1)) & shorts(one_step - 1)) < shorts(3));
    return hn::IfThenElse(is_whole, shorts(1), error);
  };
  const Range& first = color.red_blue;
  const Range& last = color.green_alpha;
  if (HWY_UNLIKELY(setup.state.logic_op)) {
    return {whole_steps(first, strict_error_of(first)), whole_steps(last, strict_error_of(last))};
  }
  return {whole_steps(first, error_of(first)),
          whole_steps(last, with_alpha(error_of(last), strict_error_of(last)))};
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
