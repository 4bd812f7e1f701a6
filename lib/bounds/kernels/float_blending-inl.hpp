// The range of a texel that a fragment is blended into, in floats.
#if defined(TOUCHSTONE_BOUNDS_FLOAT_BLENDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_FLOAT_BLENDING_INL
#undef TOUCHSTONE_BOUNDS_FLOAT_BLENDING_INL
#else
#define TOUCHSTONE_BOUNDS_FLOAT_BLENDING_INL
#endif

#include "bounds/kernels/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

using FloatColor = std::array<FloatRange, 4>;

// Unlike hn::Min and hn::Max, these treat zeros of either sign alike on every SIMD target.
HWY_INLINE Floats lesser(Floats a, Floats b) { return select(b < a, b, a); }
HWY_INLINE Floats greater(Floats a, Floats b) { return select(b > a, b, a); }

HWY_INLINE FloatRange hull(const FloatRange& a, const FloatRange& b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

HWY_INLINE Floats size_of(const FloatRange& range) {
  return hn::Abs(range.low) + hn::Abs(range.high);
}

/// By a share of each end.
HWY_INLINE FloatRange stretched(const FloatRange& range, Floats share) {
  const Floats more = splat(1.0F) + share;
  const Floats less = splat(1.0F) - share;
  return {range.low * select(range.low < hn::Zero(df), more, less),
          range.high * select(range.high < hn::Zero(df), less, more)};
}

/// What a blender may lose.
struct BlendErrors {
  float share;    ///< Of each product, and of each operand that it takes from the fragment.
  float product;  ///< Besides, in the smaller of two products.
  float sum;      ///< Besides the rounding of the result.
};

class FloatBlender {
 public:
  HWY_INLINE FloatBlender(const FloatColor& source, const FloatColor& second, const FloatColor& old,
                          const std::array<float, 4>& constant, BlendErrors errors)
      : source_(source), second_(second), old_(old), constant_(constant), errors_(errors) {}

  [[nodiscard]] HWY_NOINLINE FloatRange blend(Blend mode, int channel) const {
    FloatRange source = source_[channel];
    FloatRange old = old_[channel];
    if (mode == blend::off) return source;
    if (mode.equation == BlendEquation::min || mode.equation == BlendEquation::max) {
      const bool is_min = mode.equation == BlendEquation::min;
      return or_anything({is_min ? lesser(source.low, old.low) : greater(source.low, old.low),
                          is_min ? lesser(source.high, old.high) : greater(source.high, old.high)},
                         size_of(source) + size_of(old) < splat(infinity));
    }
    const auto seen = [&](BlendFactor factor, bool reads_second) TOUCHSTONE_INLINED {
      const FloatColor& color =
          reads_second && factor != BlendFactor::source_alpha_saturate ? second_ : source_;
      return Seen{color[channel], color[3]};
    };
    Seen by_source = seen(mode.source, mode.source_reads_second);
    Seen by_old = seen(mode.destination, mode.destination_reads_second);
    if (term(mode.destination).operand != BlendOperand::source_alpha ||
        mode.source == BlendFactor::source_alpha_saturate ||
        mode.source_reads_second != mode.destination_reads_second) {
      return blend_once(mode, channel, by_source, by_old);
    }
    // Both factors see the same alpha, and the result is linear in it.
    Seen least{by_old.color, {by_old.alpha.low, by_old.alpha.low}};
    Seen most{by_old.color, {by_old.alpha.high, by_old.alpha.high}};
    return hull(blend_once(mode, channel, least, least), blend_once(mode, channel, most, most));
  }

 private:
  /// What a factor sees of the fragment.
  struct Seen {
    FloatRange color;
    FloatRange alpha;
  };

  [[nodiscard]] HWY_INLINE FloatRange constant(int channel) const {
    const Floats value = splat(constant_[channel]);
    return stretched({value, value}, splat(constant_[channel] == 1 ? 0 : errors_.share));
  }

  [[nodiscard]] HWY_INLINE FloatRange operand(BlendOperand which, int channel,
                                              const Seen& fragment) const {
    const Floats one = splat(1.0F);
    const FloatRange& alpha = fragment.alpha;
    switch (which) {
      case BlendOperand::zero:
        break;
      case BlendOperand::source_color:
        return fragment.color;
      case BlendOperand::source_alpha:
        return alpha;
      case BlendOperand::destination_color:
        return old_[channel];
      case BlendOperand::destination_alpha:
        return old_[3];
      case BlendOperand::constant_color:
        return constant(channel);
      case BlendOperand::constant_alpha:
        return constant(3);
      case BlendOperand::saturated_alpha:
        if (channel == 3) return {one, one};
        return or_anything(
            {lesser(alpha.low, one - old_[3].high), lesser(alpha.high, one - old_[3].low)},
            size_of(alpha) + size_of(old_[3]) < splat(infinity));
    }
    return {hn::Zero(df), hn::Zero(df)};
  }

  [[nodiscard]] HWY_INLINE FloatRange scaled(const FloatRange& value, BlendFactor factor,
                                             int channel, const Seen& fragment) const {
    if (factor == BlendFactor::one) return value;
    const Floats one = splat(1.0F);
    FloatRange by = operand(term(factor).operand, channel, fragment);
    if (term(factor).inverted) by = {one - by.high, one - by.low};
    const Floats a = value.low * by.low;
    const Floats b = value.low * by.high;
    const Floats c = value.high * by.low;
    const Floats d = value.high * by.high;
    FloatRange product{lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d))};
    const Mask is_one = hn::And(by.low == one, by.high == one);
    return or_anything(stretched(product, hn::IfThenZeroElse(is_one, splat(errors_.share))),
                       size_of(value) + size_of(by) < splat(infinity));
  }

  [[nodiscard]] HWY_NOINLINE FloatRange blend_once(Blend mode, int channel, const Seen& by_source,
                                                   const Seen& by_old) const {
    FloatRange source = scaled(source_[channel], mode.source, channel, by_source);
    FloatRange old = scaled(old_[channel], mode.destination, channel, by_old);
    FloatRange result{source.low + old.low, source.high + old.high};
    if (mode.equation == BlendEquation::subtract) {
      result = {source.low - old.high, source.high - old.low};
    } else if (mode.equation == BlendEquation::reverse_subtract) {
      result = {old.low - source.high, old.high - source.low};
    }
    // An 8-bit blender rounds both products, though neither by more than its own size.
    const Floats error =
        at_least(at_most(lesser(source.high, old.high), errors_.product), 0) + splat(errors_.sum);
    return or_anything({result.low - error, result.high + error},
                       size_of(source) + size_of(old) < splat(infinity));
  }

  const FloatColor& source_;
  const FloatColor& second_;
  const FloatColor& old_;
  std::array<float, 4> constant_;
  BlendErrors errors_;
};

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
