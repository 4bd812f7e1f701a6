// Blending: from a shaded color and the pixel behind it to the new pixel.
#if defined(TOUCHSTONE_SOFTWARE_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BLENDING_INL
#undef TOUCHSTONE_SOFTWARE_BLENDING_INL
#else
#define TOUCHSTONE_SOFTWARE_BLENDING_INL
#endif

#include "core/state_tables.hpp"
#include "software/kernels/channels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Two channels of the source and destination, and the alpha of each.
struct BlendInputs {
  Shorts source;
  Shorts destination;
  Shorts source_alpha;
  Shorts destination_alpha;
};

/// `sum` plus `level` times a blend factor, saturating the lane.
HWY_INLINE Shorts add_term(Shorts sum, Shorts level, BlendFactor factor,
                           const BlendInputs& inputs) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? hn::SaturatedAdd(sum, level) : sum;
  const Shorts share =
      to_factor(operand == BlendOperand::source_alpha        ? inputs.source_alpha
                : operand == BlendOperand::source_color      ? inputs.source
                : operand == BlendOperand::destination_color ? inputs.destination
                                                             : inputs.destination_alpha);
  return hn::SaturatedSub(sum, minus_times(level, inverted ? one_minus(share) : share));
}

HWY_INLINE Shorts blend_levels(const BlendInputs& inputs, Blend how) {
  const Shorts behind = how.destination == BlendFactor::one
                            ? inputs.destination
                            : add_term(hn::Zero(ds), inputs.destination, how.destination, inputs);
  const Shorts sum = add_term(behind, inputs.source, how.source, inputs);
  // A mixture cannot pass white by enough to round up.
  return how == blend::alpha ? sum : hn::Min(sum, shorts(white_level));
}

/// One formula serves every blend; for a specialized kind, the compiler folds its factors away.
template <BlendKind kind>
class Blender {
 public:
  explicit Blender(const State& state) : color_(state.blend), alpha_(alpha_blend(state)) {}

  /// RGBA8, before the color mask.
  HWY_INLINE Ints operator()(Color source, Ints behind) const {
    if constexpr (kind == BlendKind::off) return pack(source);
    Color destination = unpack(behind);
    BlendInputs red_blue{source.red_blue, destination.red_blue, alpha_of(source),
                         alpha_of(destination)};
    BlendInputs green_alpha{source.green_alpha, destination.green_alpha, red_blue.source_alpha,
                            red_blue.destination_alpha};
    if constexpr (kind == BlendKind::general) {
      return pack({blend_levels(red_blue, color_), with_alpha(blend_levels(green_alpha, color_),
                                                              blend_levels(green_alpha, alpha_))});
    } else {
      constexpr Blend how = specialized_blends[static_cast<std::size_t>(kind)];
      return pack({blend_levels(red_blue, how), blend_levels(green_alpha, how)});
    }
  }

 private:
  Blend color_;
  Blend alpha_;
};

/// Calls `action` with the Blender of `pipeline`.
template <typename Action>
HWY_INLINE auto with_blender(const Pipeline& pipeline, const Action& action) {
  const State& state = *pipeline.state;
  switch (pipeline.blend) {
    case BlendKind::off:
      return action(Blender<BlendKind::off>(state));
    case BlendKind::add:
      return action(Blender<BlendKind::add>(state));
    case BlendKind::premultiplied:
      return action(Blender<BlendKind::premultiplied>(state));
    case BlendKind::alpha:
      return action(Blender<BlendKind::alpha>(state));
    case BlendKind::add_alpha:
      return action(Blender<BlendKind::add_alpha>(state));
    default:
      return action(Blender<BlendKind::general>(state));
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
