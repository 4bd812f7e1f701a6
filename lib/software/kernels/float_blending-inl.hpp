// Blending in floats, for what a program gives.
#if defined(TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#undef TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#else
#define TOUCHSTONE_SOFTWARE_FLOAT_BLENDING_INL
#endif

#include "core/state_tables.hpp"
#include "software/kernels/texels-inl.hpp"
#include "software/shader.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

using Channels = std::array<Floats, 4>;

template <typename Function>
HWY_INLINE auto each_channel(const Function& function) {
  return std::array{function(0), function(1), function(2), function(3)};
}

class FloatBlender {
 public:
  HWY_INLINE FloatBlender(const TargetWrite& write, const std::array<float, 4>& constant)
      : color_(write.color), alpha_(write.alpha), constant_(constant) {}

  /// `second()` gives the channels of the second color.
  template <typename Second>
  HWY_INLINE Four operator()(Four source_bits, const Second& second, Four destination_bits) const {
    Channels source = as_channels(source_bits);
    Channels destination = as_channels(destination_bits);
    Channels result = blend(color_, source, second, destination);
    if (alpha_ != color_) result[3] = blend(alpha_, source, second, destination)[3];
    return each_channel([&](int i) TOUCHSTONE_INLINED { return as_words(result[i]); });
  }

 private:
  static HWY_INLINE Channels as_channels(Four bits) {
    return each_channel([&](int i) TOUCHSTONE_INLINED { return as_float(bits[i]); });
  }
  static HWY_INLINE Channels in_all(Floats value) { return {value, value, value, value}; }

  [[nodiscard]] HWY_INLINE Channels constant() const {
    return each_channel([&](int i) TOUCHSTONE_INLINED { return splat(constant_[i]); });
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
        const Floats least = native::lesser(splat(1.0F) - destination[3], source[3]);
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

  template <typename Second>
  HWY_INLINE Channels blend(Blend how, Channels source, const Second& second,
                            Channels destination) const {
    if (how == blend::off) return source;
    const auto weighed = [&](Channels value, BlendFactor factor,
                             bool reads_second) TOUCHSTONE_INLINED {
      Channels operands = source;
      if (HWY_UNLIKELY(reads_second && factor != BlendFactor::source_alpha_saturate)) {
        operands = as_channels(second());
      }
      return times(value, factor, operands, destination);
    };
    Channels s = weighed(source, how.source, how.source_reads_second);
    Channels d = weighed(destination, how.destination, how.destination_reads_second);
    switch (how.equation) {
      case BlendEquation::add:
        break;
      case BlendEquation::subtract:
        return each_channel([&](int i) TOUCHSTONE_INLINED { return s[i] - d[i]; });
      case BlendEquation::reverse_subtract:
        return each_channel([&](int i) TOUCHSTONE_INLINED { return d[i] - s[i]; });
      case BlendEquation::min:
        return each_channel(
            [&](int i) TOUCHSTONE_INLINED { return native::lesser(destination[i], source[i]); });
      case BlendEquation::max:
        return each_channel(
            [&](int i) TOUCHSTONE_INLINED { return native::greater(destination[i], source[i]); });
    }
    return each_channel([&](int i) TOUCHSTONE_INLINED { return s[i] + d[i]; });
  }

  Blend color_;
  Blend alpha_;
  std::array<float, 4> constant_;
};

/// The same for Blending::by_alpha, with no branch. Its values are finite and not negative, so the
/// sums and products with 0 and 1 change nothing.
class AlphaBlender {
 public:
  HWY_INLINE explicit AlphaBlender(const TargetWrite& write)
      : color_{Factor(write.color.source), Factor(write.color.destination)},
        alpha_{Factor(write.alpha.source), Factor(write.alpha.destination)},
        writes_alpha_(write.mask.a) {}

  /// Gives a function from the texels behind a program's `output` to the blended ones.
  HWY_INLINE auto operator()(Four output) const {
    Channels source = each_channel(
        [&](int i) TOUCHSTONE_INLINED { return Codec::saturate(as_float(output[i])); });
    return [this, source](Ints behind) TOUCHSTONE_INLINED {
      const Words texels = as_words(behind);
      Four destination =
          Codec::decode(TexelFormat::rgba8, {texels, texels, texels, texels}, nullptr);
      const auto sum = [&](int i, const std::array<Factor, 2>& factors) TOUCHSTONE_INLINED {
        return as_words(source[i] * factors[0](source[3]) +
                        as_float(destination[i]) * factors[1](source[3]));
      };
      const Words alpha = writes_alpha_ ? sum(3, alpha_) : hn::Zero(du);
      return as_ints(Codec::encode(TexelFormat::rgba8,
                                   {sum(0, color_), sum(1, color_), sum(2, color_), alpha})[0]);
    };
  }

 private:
  struct Factor {
    HWY_INLINE explicit Factor(BlendFactor factor)
        : base(splat(term(factor).inverted ? 1.0F : 0.0F)),
          slope(term(factor).operand == BlendOperand::zero
                    ? hn::Zero(df)
                    : splat(term(factor).inverted ? -1.0F : 1.0F)) {}

    HWY_INLINE Floats operator()(Floats alpha) const { return base + slope * alpha; }

    Floats base;
    Floats slope;
  };

  std::array<Factor, 2> color_;  // For the source, and the destination.
  std::array<Factor, 2> alpha_;
  bool writes_alpha_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
