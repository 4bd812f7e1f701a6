// Blending in floats, for what a program gives.
#if defined(TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#undef TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#else
#define TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#endif

#include "core/state_tables.hpp"
#include "software/kernels/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

using Channels = std::array<Floats, 4>;

template <typename Function>
HWY_INLINE auto each_channel(const Function& function) {
  return std::array{function(0), function(1), function(2), function(3)};
}

/// `b` if it is less, and so `a` if either is NaN.
HWY_INLINE Floats lesser(Floats a, Floats b) { return select(b < a, b, a); }

class FloatBlender {
 public:
  HWY_INLINE explicit FloatBlender(const Pipeline& pipeline)
      : color_(pipeline.resolved.color_blend),
        alpha_(pipeline.resolved.alpha_blend),
        constant_(std::bit_cast<Word>(pipeline.state->blend_constant)) {}

  HWY_INLINE Four operator()(Four source_bits, Four destination_bits) const {
    Channels source = as_channels(source_bits);
    Channels destination = as_channels(destination_bits);
    Channels result = blend(color_, source, destination);
    if (alpha_ != color_) result[3] = blend(alpha_, source, destination)[3];
    return each_channel([&](int i) TOUCHSTONE_INLINED { return as_words(result[i]); });
  }

 private:
  static HWY_INLINE Channels as_channels(Four bits) {
    return each_channel([&](int i) TOUCHSTONE_INLINED { return as_float(bits[i]); });
  }
  static HWY_INLINE Channels in_all(Floats value) { return {value, value, value, value}; }

  [[nodiscard]] HWY_INLINE Channels constant() const {
    const Words bytes = splat(constant_);
    return as_channels(Codec::decode(TexelFormat::rgba8, {bytes, bytes, bytes, bytes}, nullptr));
  }

  [[nodiscard]] HWY_INLINE Channels operand_of(BlendOperand operand, Channels source,
                                               Channels destination) const {
    switch (operand) {
      case BlendOperand::zero:
        break;
      case BlendOperand::source_color:
        return source;
      case BlendOperand::source_alpha:
        return in_all(source[3]);
      case BlendOperand::destination_color:
        return destination;
      case BlendOperand::destination_alpha:
        return in_all(destination[3]);
      case BlendOperand::constant_color:
        return constant();
      case BlendOperand::constant_alpha:
        return in_all(constant()[3]);
      case BlendOperand::saturated_alpha: {
        const Floats least = lesser(source[3], splat(1.0F) - destination[3]);
        return {least, least, least, splat(1.0F)};
      }
    }
    return in_all(hn::Zero(df));
  }

  [[nodiscard]] HWY_INLINE Channels times(Channels value, BlendFactor factor, Channels source,
                                          Channels destination) const {
    const FactorTerm parts = term(factor);
    if (parts.operand == BlendOperand::zero) return parts.inverted ? value : in_all(hn::Zero(df));
    Channels share = operand_of(parts.operand, source, destination);
    if (parts.inverted) {
      share = each_channel([&](int i) TOUCHSTONE_INLINED { return splat(1.0F) - share[i]; });
    }
    return each_channel([&](int i) TOUCHSTONE_INLINED { return value[i] * share[i]; });
  }

  [[nodiscard]] HWY_INLINE Channels blend(Blend how, Channels source, Channels destination) const {
    if (how == blend::off) return source;
    Channels s = times(source, how.source, source, destination);
    Channels d = times(destination, how.destination, source, destination);
    switch (how.equation) {
      case BlendEquation::add:
        break;
      case BlendEquation::subtract:
        return each_channel([&](int i) TOUCHSTONE_INLINED { return s[i] - d[i]; });
      case BlendEquation::reverse_subtract:
        return each_channel([&](int i) TOUCHSTONE_INLINED { return d[i] - s[i]; });
      case BlendEquation::min:
        return each_channel([&](int i)
                                TOUCHSTONE_INLINED { return lesser(source[i], destination[i]); });
      case BlendEquation::max:
        return each_channel([&](int i) TOUCHSTONE_INLINED {
          return select(source[i] < destination[i], destination[i], source[i]);
        });
    }
    return each_channel([&](int i) TOUCHSTONE_INLINED { return s[i] + d[i]; });
  }

  Blend color_;
  Blend alpha_;
  Word constant_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
