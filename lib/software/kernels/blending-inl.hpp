// Blending: from a shaded colour and the pixel behind it to the new pixel.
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

/// `level` times a blend factor. `source` and `destination` are the same two channels of each.
HWY_INLINE Shorts weighted(Shorts level, BlendFactor factor, Shorts source, Shorts destination,
                           Shorts source_alpha, Shorts destination_alpha) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? level : hn::Zero(ds);
  const Shorts share = to_factor(operand == BlendOperand::source_alpha        ? source_alpha
                                 : operand == BlendOperand::source_color      ? source
                                 : operand == BlendOperand::destination_color ? destination
                                                                              : destination_alpha);
  return times(level, inverted ? one_minus(share) : share);
}

/// One formula serves every blend; for a specialised kind, the compiler folds its factors away.
template <BlendKind kind>
class Blender {
 public:
  explicit Blender(const State& state) : color_(state.blend), alpha_(alpha_blend(state)) {}

  /// RGBA8, before the colour mask.
  HWY_INLINE Ints operator()(Color source, Ints behind) const {
    if constexpr (kind == BlendKind::off) return pack(source);
    const Color destination = unpack(behind);
    const Shorts source_alpha = alpha_of(source);
    const Shorts destination_alpha = alpha_of(destination);
    const auto blend = [&](Shorts Color::*half, Blend how) TOUCHSTONE_INLINED {
      const Shorts s = source.*half;
      const Shorts d = destination.*half;
      return saturated_sum(weighted(s, how.source, s, d, source_alpha, destination_alpha),
                           weighted(d, how.destination, s, d, source_alpha, destination_alpha));
    };
    if constexpr (kind == BlendKind::general) {
      return pack(
          {blend(&Color::red_blue, color_),
           with_alpha(blend(&Color::green_alpha, color_), blend(&Color::green_alpha, alpha_))});
    } else {
      constexpr Blend how = specialized_blends[static_cast<std::size_t>(kind)];
      return pack({blend(&Color::red_blue, how), blend(&Color::green_alpha, how)});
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
