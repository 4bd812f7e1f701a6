// Operations that are one instruction on x86, where Highway's own take up to five.
//
// This file has no guard and no namespace. Include it inside a Highway namespace that has `hn`, and
// `df` and `di`, the tags of whole vectors of floats and of 32-bit integers.

namespace native {

using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;

/// The nearest integer, with ties to even. It may be any if none of 32 bits is that near.
HWY_INLINE Ints nearest(Floats x) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_cvtps_epi32(x.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Ints{_mm256_cvtps_epi32(x.raw)};
#elif HWY_TARGET == HWY_EMU128
  Ints whole = hn::Zero(di);
  for (std::size_t i = 0; i < hn::MaxLanes(df); ++i) {
    if (std::abs(x.raw[i]) < 0x1p31F) whole.raw[i] = static_cast<int>(std::nearbyint(x.raw[i]));
  }
  return whole;
#else
  return hn::NearestInt(x);
#endif
}

/// Toward zero, for a size under 2^31.
HWY_INLINE Ints truncated(Floats x) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_cvttps_epi32(x.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Ints{_mm256_cvttps_epi32(x.raw)};
#else
  return hn::ConvertTo(di, x);
#endif
}

inline constexpr bool is_x86 = HWY_TARGET <= HWY_SSSE3;

/// `a` if it is less, and so `b` if either is NaN or both are zeros.
HWY_INLINE Floats lesser(Floats a, Floats b) {
  return is_x86 ? hn::Min(a, b) : hn::IfThenElse(a < b, a, b);
}

/// `a` if it is greater, and otherwise `b`.
HWY_INLINE Floats greater(Floats a, Floats b) {
  return is_x86 ? hn::Max(a, b) : hn::IfThenElse(b < a, a, b);
}

}  // namespace native
