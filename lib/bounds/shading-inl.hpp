// The range of a fragment's color, and of the pixel that it is blended into.
#if defined(TOUCHSTONE_BOUNDS_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_SHADING_INL
#undef TOUCHSTONE_BOUNDS_SHADING_INL
#else
#define TOUCHSTONE_BOUNDS_SHADING_INL
#endif

#include "bounds/sampling-inl.hpp"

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
    default:
      const Shorts opacity = weight_factor(splat(stage.opacity));
      const Range alpha = alpha_of(second);
      const Range weight{times(alpha.low, opacity), times(alpha.high, opacity)};
      return with_alpha_of(mixed(color, second, weight), product(weight, alpha));
  }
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
                         HWY_ATTR { return cut_at(range, range.high, white_level); };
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
  // Black adds nothing on any GPU, however many layers of it there are.
  const Shorts black = shorts(setup.state.blend == blend::off ? -1 : 0);
  const Range& last = color.green_alpha;
  // An alpha that is one whole step all around the pixel has nothing to be rounded.
  const auto is_whole =
      hn::And(last.low == last.high, ((last.low + shorts(1)) & shorts(one_step - 1)) < shorts(3));
  return {whole_steps(color.red_blue, hn::IfThenElseZero(color.red_blue.high > black, error)),
          whole_steps(last, with_alpha(hn::IfThenElseZero(last.high > black, error),
                                       hn::IfThenElse(is_whole, shorts(1), error)))};
}

struct BlendOperands {
  Range source;
  Range source_alpha;
  Range destination;
  Range destination_alpha;
};

HWY_INLINE Range scaled(const Range& value, BlendFactor factor, const BlendOperands& operands) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? value : exactly(shorts(0));
  Range weight = operands.source_alpha;
  if (operand == BlendOperand::source_color) weight = operands.source;
  if (operand == BlendOperand::destination_color) weight = operands.destination;
  if (operand == BlendOperand::destination_alpha) weight = operands.destination_alpha;
  return product(value, inverted ? inverse(weight) : weight);
}

HWY_INLINE Range blend_once(Blend mode, const BlendOperands& operands, Shorts error) {
  const Range source = scaled(operands.source, mode.source, operands);
  const Range destination = scaled(operands.destination, mode.destination, operands);
  if (term(mode.destination).operand != BlendOperand::zero) {
    // An 8-bit blender rounds both products, though neither by more than its own size.
    error = hn::SaturatedAdd(error, hn::Min(error, hn::Min(source.high, destination.high)));
  }
  return whole_steps({hn::SaturatedAdd(source.low, destination.low),
                      hn::SaturatedAdd(source.high, destination.high)},
                     error);
}

HWY_INLINE Range blend_half(Blend mode, BlendOperands operands, Shorts error) {
  if (term(mode.destination).operand != BlendOperand::source_alpha) {
    return blend_once(mode, operands, error);
  }
  // Both factors see the same alpha, and the result is linear in it.
  const Range alpha = operands.source_alpha;
  operands.source_alpha = exactly(alpha.low);
  const Range at_low = blend_once(mode, operands, error);
  operands.source_alpha = exactly(alpha.high);
  return hull(at_low, blend_once(mode, operands, error));
}

HWY_INLINE ColorRange blend_all(Blend mode, const ColorRange& source, const ColorRange& old,
                                int error) {
  return {blend_half(mode, {source.red_blue, alpha_of(source), old.red_blue, alpha_of(old)},
                     shorts(error)),
          blend_half(mode, {source.green_alpha, alpha_of(source), old.green_alpha, alpha_of(old)},
                     shorts(error))};
}

HWY_NOINLINE inline ColorRange blend_any(Blend mode, ColorRange source, ColorRange old, int error) {
  return mode == blend::off ? source : blend_all(mode, source, old, error);
}

/// In whole steps. The common modes are constants here, so that their choices fold away.
HWY_INLINE ColorRange blended(const DrawSetup& setup, const ColorRange& source,
                              const ColorRange& old) {
  const State& state = setup.state;
  const int error = setup.tolerances.blend;
  if (HWY_UNLIKELY(state.blend_alpha)) {
    return with_alpha_of(blend_any(state.blend, source, old, error),
                         blend_any(*state.blend_alpha, source, old, error).green_alpha);
  }
  if (state.blend == blend::off) return source;
  if (state.blend == blend::alpha) return blend_all(blend::alpha, source, old, error);
  if (state.blend == blend::add_alpha) return blend_all(blend::add_alpha, source, old, error);
  if (state.blend == blend::add) return blend_all(blend::add, source, old, error);
  return blend_any(state.blend, source, old, error);
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
