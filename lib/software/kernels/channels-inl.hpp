// Color arithmetic in 16-bit lanes, two to a fragment: red with blue, and green with alpha.
//
// A *shade* counts 128ths of an 8-bit step, so white is 32640. A *factor* counts 32768ths, and is
// stored negated because -32768 fits a lane: multiplying by 1 is then exact.
#if defined(TOUCHSTONE_SOFTWARE_CHANNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_CHANNELS_INL
#undef TOUCHSTONE_SOFTWARE_CHANNELS_INL
#else
#define TOUCHSTONE_SOFTWARE_CHANNELS_INL
#endif

#include "software/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

inline constexpr Tag<std::int16_t> ds;
inline constexpr Tag<std::uint16_t> dus;
using Shorts = hn::Vec<Tag<std::int16_t>>;

HWY_INLINE Shorts shorts(int value) { return hn::Set(ds, static_cast<std::int16_t>(value)); }
HWY_INLINE Shorts as_shorts(Ints value) { return hn::BitCast(ds, value); }
HWY_INLINE Ints as_ints(Shorts value) { return hn::BitCast(di, value); }

HWY_INLINE Shorts unit_factor() { return shorts(-32768); }

/// Shades or factors.
struct Color {
  Shorts red_blue;
  Shorts green_alpha;
};

HWY_INLINE Color load_color(const FragmentColors& colors, std::ptrdiff_t at) {
  return {as_shorts(load(colors.red_blue[at])), as_shorts(load(colors.green_alpha[at]))};
}

HWY_INLINE void store_color(Color color, FragmentColors& colors, std::ptrdiff_t at) {
  store(as_ints(color.red_blue), colors.red_blue[at]);
  store(as_ints(color.green_alpha), colors.green_alpha[at]);
}

/// Byte i of each 32-bit lane becomes the lane's byte that byte i of `pattern` numbers, or 0 for
/// 0x80.
HWY_INLINE Shorts pick_bytes(Ints value, std::uint32_t pattern) {
  const Ints lane_start = (lane_numbers() & splat(3)) * splat(0x04040404);
  return as_shorts(hn::TableLookupBytesOr0(value, lane_start + splat(static_cast<int>(pattern))));
}

/// Each fragment's low or high 16 bits, in both of its lanes.
HWY_INLINE Shorts both_low(Ints value) { return pick_bytes(value, 0x01000100); }
HWY_INLINE Shorts both_high(Shorts value) { return pick_bytes(as_ints(value), 0x03020302); }

HWY_INLINE Shorts alpha_of(Color color) { return both_high(color.green_alpha); }

/// The low lanes of `green` with the high lanes of `alpha`.
HWY_INLINE Shorts with_alpha(Shorts green, Shorts alpha) { return hn::OddEven(alpha, green); }

/// Minus the rounded product of a shade and a factor.
HWY_INLINE Shorts minus_times(Shorts shade, Shorts factor) {
  // Only a lane that holds no fragment can square -32768, but in plain C++ that would overflow.
  if constexpr (HWY_TARGET == HWY_EMU128) shade = hn::Max(shade, shorts(-32767));
  return hn::MulFixedPoint15(shade, factor);
}

HWY_INLINE Shorts times(Shorts shade, Shorts factor) { return hn::Neg(minus_times(shade, factor)); }

HWY_INLINE Color times(Color shades, Color factors) {
  return {times(shades.red_blue, factors.red_blue), times(shades.green_alpha, factors.green_alpha)};
}

HWY_INLINE Shorts to_factor(Shorts shade) {
  return hn::SaturatedSub(hn::MulFixedPoint15(shade, shorts(-129)), shade);
}

HWY_INLINE Color to_factors(Color shades) {
  return {to_factor(shades.red_blue), to_factor(shades.green_alpha)};
}

HWY_INLINE Shorts one_minus(Shorts factor) { return hn::SaturatedSub(unit_factor(), factor); }

/// From `from` at factor 0 to `to` at factor 1.
HWY_INLINE Shorts mix(Shorts from, Shorts to, Shorts factor) {
  return from - minus_times(to - from, factor);
}

HWY_INLINE Color mix(Color from, Color to, Shorts factor) {
  return {mix(from.red_blue, to.red_blue, factor), mix(from.green_alpha, to.green_alpha, factor)};
}

HWY_INLINE Shorts saturated_sum(Shorts a, Shorts b) {
  return hn::Min(hn::SaturatedAdd(a, b), shorts(white_shade));
}

/// To the nearest 8-bit step, halves up.
HWY_INLINE Shorts round_shade(Shorts shade) { return hn::MulFixedPoint15(shade, shorts(256)); }

/// RGBA8 pixels as shades.
HWY_INLINE Color unpack(Ints pixels) {
  const Shorts bytes = as_shorts(pixels);
  const auto high = hn::BitCast(ds, hn::ShiftRight<8>(hn::BitCast(dus, bytes)));
  return {hn::ShiftLeft<7>(bytes & shorts(255)), hn::ShiftLeft<7>(high)};
}

HWY_INLINE Ints pack(Color shades) {
  return as_ints(round_shade(shades.red_blue) | hn::ShiftLeft<8>(round_shade(shades.green_alpha)));
}

/// Vertex colors, 0xAARRGGBB, as factors.
HWY_INLINE Color argb_factors(Ints argb) {
  return to_factors({hn::ShiftLeft<7>(pick_bytes(argb, 0x80008002)),
                     hn::ShiftLeft<7>(pick_bytes(argb, 0x80038001))});
}

/// A weight from 0 to 1 as a factor: the difference has no bits left below 2^-15.
HWY_INLINE Shorts weight_factor(Floats weight) { return both_low(bits_of(splat(384.0F) - weight)); }

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
