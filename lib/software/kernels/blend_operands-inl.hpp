// The values that blend factors are made of.
#if defined(TOUCHSTONE_SOFTWARE_BLEND_OPERANDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BLEND_OPERANDS_INL
#undef TOUCHSTONE_SOFTWARE_BLEND_OPERANDS_INL
#else
#define TOUCHSTONE_SOFTWARE_BLEND_OPERANDS_INL
#endif

#include "core/state_tables.hpp"
#include "software/kernels/channels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Two channels of the source, the destination and the constant, and the alpha of each.
struct BlendInputs {
  Shorts source;
  Shorts destination;
  Shorts constant;
  Shorts source_alpha;
  Shorts destination_alpha;
  Shorts constant_alpha;
  bool holds_alpha;  ///< Whether the channels are green and alpha.
};

HWY_INLINE BlendInputs blend_inputs(Shorts Color::*channels, Color source, Color destination,
                                    Color constant) {
  return {source.*channels,
          destination.*channels,
          constant.*channels,
          alpha_of(source),
          alpha_of(destination),
          alpha_of(constant),
          channels == &Color::green_alpha};
}

HWY_INLINE Shorts operand_of(BlendOperand operand, const BlendInputs& inputs) {
  switch (operand) {
    case BlendOperand::zero:
      break;
    case BlendOperand::source_color:
      return inputs.source;
    case BlendOperand::source_alpha:
      return inputs.source_alpha;
    case BlendOperand::destination_color:
      return inputs.destination;
    case BlendOperand::destination_alpha:
      return inputs.destination_alpha;
    case BlendOperand::constant_color:
      return inputs.constant;
    case BlendOperand::constant_alpha:
      return inputs.constant_alpha;
    case BlendOperand::saturated_alpha: {
      const Shorts white = shorts(white_shade);
      const Shorts least = hn::Min(inputs.source_alpha, white - inputs.destination_alpha);
      return inputs.holds_alpha ? with_alpha(least, white) : least;
    }
  }
  return hn::Zero(ds);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
