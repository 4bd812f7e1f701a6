// Interval arithmetic across pixels, on the device's own vector types and color formats.
#if defined(TOUCHSTONE_BOUNDS_RANGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_RANGES_INL
#undef TOUCHSTONE_BOUNDS_RANGES_INL
#else
#define TOUCHSTONE_BOUNDS_RANGES_INL
#endif

#include "bounds/kernel.hpp"
#include "core/state_tables.hpp"
#include "software/kernels/channels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

using namespace software::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)
using software::one_step;
using software::white_shade;

using Mask = FloatMask;
using Bytes = hn::Vec<Tag<std::uint8_t>>;  ///< Four to a pixel.

HWY_INLINE Mask nowhere() { return hn::Zero(df) != hn::Zero(df); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(df, mask); }
HWY_INLINE Mask to_mask(IntMask mask) { return hn::RebindMask(df, mask); }
HWY_INLINE unsigned lane_bits(Mask mask) { return mask_bits(hn::RebindMask(di, mask)); }
HWY_INLINE Mask mask_of(unsigned lane_bits) {
  const std::array<std::uint16_t, 4> bits{static_cast<std::uint16_t>(lane_bits)};
  return to_mask(load_mask(bits[0]));
}
HWY_INLINE Ints words(Bytes bytes) { return hn::BitCast(di, bytes); }
HWY_INLINE Bytes bytes(Ints words) { return hn::BitCast(Tag<std::uint8_t>(), words); }

/// Both turn NaN into the limit.
HWY_INLINE Floats at_least(Floats value, float limit) {
  return hn::IfThenElse(value > splat(limit), value, splat(limit));
}
HWY_INLINE Floats at_most(Floats value, float limit) {
  return hn::IfThenElse(value < splat(limit), value, splat(limit));
}

HWY_INLINE Ints load_pixels(const Rgba8& first) {
  return load(*reinterpret_cast<const std::int32_t*>(&first));
}

HWY_INLINE void store_pixels(Ints pixels, Rgba8& first) {
  store(pixels, *reinterpret_cast<std::int32_t*>(&first));
}

struct FloatRange {
  Floats low;
  Floats high;
};

/// Of two channels, as levels.
struct Range {
  Shorts low;
  Shorts high;
};

struct ColorRange {
  Range red_blue;
  Range green_alpha;
};

HWY_INLINE Range exactly(Shorts level) { return {level, level}; }

HWY_INLINE ColorRange between(const Color& low, const Color& high) {
  return {{low.red_blue, high.red_blue}, {low.green_alpha, high.green_alpha}};
}

HWY_INLINE Range alpha_of(const ColorRange& color) {
  return {both_high(color.green_alpha.low), both_high(color.green_alpha.high)};
}

/// `color`, with the alpha of `other`.
HWY_INLINE ColorRange with_alpha_of(const ColorRange& color, const Range& other) {
  return {color.red_blue,
          {with_alpha(color.green_alpha.low, other.low),
           with_alpha(color.green_alpha.high, other.high)}};
}

HWY_INLINE Range widened(const Range& range, Shorts error) {
  return {hn::Clamp(hn::SaturatedSub(range.low, error), shorts(0), shorts(white_shade)),
          hn::Max(saturated_sum(range.high, error), shorts(0))};
}

HWY_INLINE Range hull(const Range& a, const Range& b) {
  return {hn::Min(a.low, b.low), hn::Max(a.high, b.high)};
}

HWY_INLINE ColorRange hull(const ColorRange& a, const ColorRange& b) {
  return {hull(a.red_blue, b.red_blue), hull(a.green_alpha, b.green_alpha)};
}

HWY_INLINE Range choose(Mask mask, const Range& yes, const Range& no) {
  return {as_shorts(select(mask, as_ints(yes.low), as_ints(no.low))),
          as_shorts(select(mask, as_ints(yes.high), as_ints(no.high)))};
}

HWY_INLINE ColorRange choose(Mask mask, const ColorRange& yes, const ColorRange& no) {
  return {choose(mask, yes.red_blue, no.red_blue), choose(mask, yes.green_alpha, no.green_alpha)};
}

HWY_INLINE Range sum(const Range& a, const Range& b) {
  return {saturated_sum(a.low, b.low), saturated_sum(a.high, b.high)};
}

HWY_INLINE ColorRange sum(const ColorRange& a, const ColorRange& b) {
  return {sum(a.red_blue, b.red_blue), sum(a.green_alpha, b.green_alpha)};
}

HWY_INLINE Range product(const Range& a, const Range& b) {
  return {times(a.low, to_factor(b.low)), times(a.high, to_factor(b.high))};
}

HWY_INLINE ColorRange product(const ColorRange& a, const ColorRange& b) {
  return {product(a.red_blue, b.red_blue), product(a.green_alpha, b.green_alpha)};
}

HWY_INLINE Range inverse(const Range& a) {
  return {shorts(white_shade) - a.high, shorts(white_shade) - a.low};
}

/// By any factor between the two.
HWY_INLINE Range mixed(const Range& from, const Range& to, Shorts one, Shorts other) {
  return {hn::Min(mix(from.low, to.low, one), mix(from.low, to.low, other)),
          hn::Max(mix(from.high, to.high, one), mix(from.high, to.high, other))};
}

HWY_INLINE ColorRange mixed(const ColorRange& from, const ColorRange& to, Shorts one,
                            Shorts other) {
  return {mixed(from.red_blue, to.red_blue, one, other),
          mixed(from.green_alpha, to.green_alpha, one, other)};
}

HWY_INLINE ColorRange mixed(const ColorRange& from, const ColorRange& to, const Range& weight) {
  return mixed(from, to, to_factor(weight.low), to_factor(weight.high));
}

/// The whole 8-bit steps within `error` of a range.
HWY_INLINE Range whole_steps(const Range& range, Shorts error) {
  const Range wide = widened(range, error);
  return {(wide.low + shorts(one_step - 1)) & shorts(-one_step), wide.high & shorts(-one_step)};
}

/// Where something is sure to happen, and where it may. The first lies within the second.
struct Chance {
  Mask sure;
  Mask possible;
};

HWY_INLINE Chance both(const Chance& a, const Chance& b) {
  return {hn::And(a.sure, b.sure), hn::And(a.possible, b.possible)};
}

HWY_INLINE Chance except(const Chance& chance, Mask left_out) {
  return {hn::AndNot(left_out, chance.sure), hn::AndNot(left_out, chance.possible)};
}

/// Whether `a` passes a comparison with `b`. Where `tied`, they are known to be equal.
HWY_INLINE Chance compare(Orderings passes, const FloatRange& a, const FloatRange& b, Mask tied) {
  const Mask less = hn::AndNot(tied, a.low < b.high);
  const Mask greater = hn::AndNot(tied, a.high > b.low);
  const Mask equal = hn::Or(tied, hn::And(a.low <= b.high, a.high >= b.low));
  const Mask none = nowhere();
  const Mask may_pass = hn::Or(hn::Or(passes.less ? less : none, passes.equal ? equal : none),
                               passes.greater ? greater : none);
  const Mask may_fail = hn::Or(hn::Or(passes.less ? none : less, passes.equal ? none : equal),
                               passes.greater ? none : greater);
  return {hn::AndNot(may_fail, may_pass), may_pass};
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
