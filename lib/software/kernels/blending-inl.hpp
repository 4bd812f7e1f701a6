// Blending: from a shaded color and the pixel behind it to the new pixel.
#if defined(TOUCHSTONE_SOFTWARE_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BLENDING_INL
#undef TOUCHSTONE_SOFTWARE_BLENDING_INL
#else
#define TOUCHSTONE_SOFTWARE_BLENDING_INL
#endif

#include "software/kernels/blend_operands-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// `sum` plus `shade` times a blend factor, saturating the lane.
HWY_INLINE Shorts add_term(Shorts sum, Shorts shade, BlendFactor factor,
                           const BlendInputs& inputs) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? hn::SaturatedAdd(sum, shade) : sum;
  const Shorts share = to_factor(operand_of(operand, inputs));
  return hn::SaturatedSub(sum, minus_times(shade, inverted ? one_minus(share) : share));
}

HWY_INLINE Shorts blend_shades(const BlendInputs& inputs, Blend how) {
  if (how.equation == BlendEquation::min) return hn::Min(inputs.source, inputs.destination);
  if (how.equation == BlendEquation::max) return hn::Max(inputs.source, inputs.destination);
  const Shorts none = hn::Zero(ds);
  const Shorts behind = how.destination == BlendFactor::one
                            ? inputs.destination
                            : add_term(none, inputs.destination, how.destination, inputs);
  if (how.equation == BlendEquation::add) {
    const Shorts sum = add_term(behind, inputs.source, how.source, inputs);
    // A mixture cannot pass white by enough to round up.
    return how == blend::alpha ? sum : hn::Min(sum, shorts(white_shade));
  }
  const Shorts difference = add_term(none, inputs.source, how.source, inputs) - behind;
  return hn::Clamp(how.equation == BlendEquation::subtract ? difference : hn::Neg(difference), none,
                   shorts(white_shade));
}

/// One formula serves every blend; for a specialized kind, the compiler folds its factors away.
template <BlendKind kind>
class Blender {
 public:
  explicit Blender(const Pipeline& pipeline)
      : color_(pipeline.resolved.color_blend),
        alpha_(pipeline.resolved.alpha_blend),
        is_separate_(alpha_ != color_),
        constant_(kind == BlendKind::general
                      ? std::bit_cast<std::int32_t>(blend_bytes(pipeline.state->blend_constant))
                      : 0) {}

  /// RGBA8, before the color mask.
  HWY_INLINE Ints operator()(Color source, Ints behind) const {
    if constexpr (kind == BlendKind::off) return pack(source);
    Color destination = unpack(behind);
    Color constant = unpack(splat(constant_));
    BlendInputs red_blue = blend_inputs(&Color::red_blue, source, destination, constant);
    BlendInputs green_alpha = blend_inputs(&Color::green_alpha, source, destination, constant);
    if constexpr (kind == BlendKind::general) {
      Color result{blend_shades(red_blue, color_), blend_shades(green_alpha, color_)};
      if (is_separate_) {
        result.green_alpha = with_alpha(result.green_alpha, blend_shades(green_alpha, alpha_));
      }
      return pack(result);
    } else {
      constexpr Blend how = presets<Blend>[static_cast<std::size_t>(kind)].value;
      return pack({blend_shades(red_blue, how), blend_shades(green_alpha, how)});
    }
  }

 private:
  Blend color_;
  Blend alpha_;
  bool is_separate_;
  std::int32_t constant_;
};

/// Calls `action` with the Blender of `pipeline`.
template <typename Action>
HWY_INLINE void with_blender(const Pipeline& pipeline, const Action& action) {
  switch (pipeline.blend) {
    case BlendKind::off:
      return action(Blender<BlendKind::off>(pipeline));
    case BlendKind::add:
      return action(Blender<BlendKind::add>(pipeline));
    case BlendKind::premultiplied:
      return action(Blender<BlendKind::premultiplied>(pipeline));
    case BlendKind::alpha:
      return action(Blender<BlendKind::alpha>(pipeline));
    case BlendKind::add_alpha:
      return action(Blender<BlendKind::add_alpha>(pipeline));
    case BlendKind::general:
      return action(Blender<BlendKind::general>(pipeline));
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
