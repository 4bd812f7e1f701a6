// The range of a pixel that a fragment is blended into.
#if defined(TOUCHSTONE_BOUNDS_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_BLENDING_INL
#undef TOUCHSTONE_BOUNDS_BLENDING_INL
#else
#define TOUCHSTONE_BOUNDS_BLENDING_INL
#endif

#include "bounds/kernels/shading-inl.hpp"
#include "software/kernels/blend_operands-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// Two channels of the operands of a blend: their least values, and their greatest.
struct BlendRanges {
  BlendInputs low;
  BlendInputs high;
};

HWY_INLINE Range scaled(const Range& value, BlendFactor factor, BlendRanges inputs) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? value : exactly(shorts(0));
  // Every operand grows with its inputs, but this one falls as the pixel's alpha grows.
  if (operand == BlendOperand::saturated_alpha) {
    const Shorts least = inputs.low.destination_alpha;
    inputs.low.destination_alpha = inputs.high.destination_alpha;
    inputs.high.destination_alpha = least;
  }
  Range weight{operand_of(operand, inputs.low), operand_of(operand, inputs.high)};
  return product(value, inverted ? inverse(weight) : weight);
}

HWY_INLINE Range blend_once(Blend mode, const BlendRanges& inputs, Shorts error) {
  Range source{inputs.low.source, inputs.high.source};
  Range old{inputs.low.destination, inputs.high.destination};
  if (mode.equation == BlendEquation::min) {
    return {hn::Min(source.low, old.low), hn::Min(source.high, old.high)};
  }
  if (mode.equation == BlendEquation::max) {
    return {hn::Max(source.low, old.low), hn::Max(source.high, old.high)};
  }
  source = scaled(source, mode.source, inputs);
  old = scaled(old, mode.destination, inputs);
  if (term(mode.destination).operand != BlendOperand::zero) {
    // An 8-bit blender rounds both products, though neither by more than its own size.
    error = hn::SaturatedAdd(error, hn::Min(error, hn::Min(source.high, old.high)));
  }
  if (mode.equation == BlendEquation::add) {
    return whole_steps(
        {hn::SaturatedAdd(source.low, old.low), hn::SaturatedAdd(source.high, old.high)}, error);
  }
  if (mode.equation == BlendEquation::subtract) {
    return whole_steps({source.low - old.high, source.high - old.low}, error);
  }
  return whole_steps({old.low - source.high, old.high - source.low}, error);
}

HWY_INLINE Range blend_half(Blend mode, BlendRanges inputs, Shorts error) {
  if (term(mode.destination).operand != BlendOperand::source_alpha ||
      mode.source == BlendFactor::source_alpha_saturate) {
    return blend_once(mode, inputs, error);
  }
  // Both factors see the same alpha, and the result is linear in it.
  const Shorts most_alpha = inputs.high.source_alpha;
  inputs.high.source_alpha = inputs.low.source_alpha;
  Range at_low = blend_once(mode, inputs, error);
  inputs.low.source_alpha = inputs.high.source_alpha = most_alpha;
  return hull(at_low, blend_once(mode, inputs, error));
}

HWY_INLINE ColorRange blend_all(const DrawSetup& setup, Blend mode, const ColorRange& source,
                                const ColorRange& old) {
  Color constant =
      unpack(splat(std::bit_cast<std::int32_t>(blend_bytes(setup.state.blend_constant))));
  const auto half = [&](Shorts Color::*channels) TOUCHSTONE_INLINED {
    const auto end = [&](Shorts Range::*which) TOUCHSTONE_INLINED {
      return blend_inputs(channels, {source.red_blue.*which, source.green_alpha.*which},
                          {old.red_blue.*which, old.green_alpha.*which}, constant);
    };
    return blend_half(mode, {end(&Range::low), end(&Range::high)}, shorts(setup.tolerances.blend));
  };
  return {half(&Color::red_blue), half(&Color::green_alpha)};
}

HWY_NOINLINE inline ColorRange blend_any(const DrawSetup& setup, Blend mode, ColorRange source,
                                         ColorRange old) {
  return mode == blend::off ? source : blend_all(setup, mode, source, old);
}

/// In whole steps. The common modes are constants here, so that their choices fold away.
HWY_INLINE ColorRange blended(const DrawSetup& setup, const ColorRange& source,
                              const ColorRange& old) {
  const Blend mode = setup.resolved.color_blend;
  if (HWY_UNLIKELY(setup.resolved.alpha_blend != mode)) {
    return with_alpha_of(blend_any(setup, mode, source, old),
                         blend_any(setup, setup.resolved.alpha_blend, source, old).green_alpha);
  }
  if (mode == blend::off) return source;
  if (mode == blend::alpha) return blend_all(setup, blend::alpha, source, old);
  if (mode == blend::add_alpha) return blend_all(setup, blend::add_alpha, source, old);
  if (mode == blend::add) return blend_all(setup, blend::add, source, old);
  return blend_any(setup, mode, source, old);
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
