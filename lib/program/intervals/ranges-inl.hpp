// Vectors of ranges, and the arithmetic of floats on them. docs/reference/program-bounds.md states
// it. Include it after program/vector_lanes-inl.hpp, in the same way.

using Floats = VectorLanes::Floats;
using Integers = hn::Vec<decltype(di)>;
using Mask = VectorLanes::Mask;
using Exact = ExactFunctions<VectorLanes>;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float greatest_float = std::numeric_limits<float>::max();
inline constexpr float least_normal = std::numeric_limits<float>::min();
/// At most this share of a float is its last bit.
inline constexpr float ulp = 0x1p-23F;
/// The share that a sum or product may lose: it covers rounding either way, and other orders.
inline constexpr float rounding = 2 * ulp;

/// No end is NaN, `low` is under infinity and `high` is above minus that. With both ends infinite,
/// the value may also be NaN.
struct Range {
  Floats low;
  Floats high;
};

/// Of signed integers. So a mask is true at -1, false at 0, and in doubt from one to the other.
struct WordRange {
  Integers low;
  Integers high;
};

HWY_INLINE Floats real(float value) { return hn::Set(df, value); }
HWY_INLINE Integers whole(std::int32_t value) { return hn::Set(di, value); }
HWY_INLINE Integers bits_of(Floats x) { return hn::BitCast(di, x); }
HWY_INLINE Floats float_of(Integers bits) { return hn::BitCast(df, bits); }
HWY_INLINE Mask where(hn::Mask<decltype(di)> mask) { return hn::RebindMask(df, mask); }
HWY_INLINE Mask nowhere() { return real(1) < real(0); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(df, mask); }
HWY_INLINE Floats round_down(Floats x) { return VectorLanes::floor(x); }
HWY_INLINE Floats round_up(Floats x) { return hn::Neg(round_down(hn::Neg(x))); }

HWY_INLINE Floats pick(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Integers pick(Mask mask, Integers yes, Integers no) {
  return hn::IfThenElse(hn::RebindMask(di, mask), yes, no);
}
HWY_INLINE Range pick(Mask mask, const Range& yes, const Range& no) {
  return {pick(mask, yes.low, no.low), pick(mask, yes.high, no.high)};
}
HWY_INLINE WordRange pick(Mask mask, const WordRange& yes, const WordRange& no) {
  return {pick(mask, yes.low, no.low), pick(mask, yes.high, no.high)};
}

HWY_INLINE WordRange bits_of(const Range& x) { return {bits_of(x.low), bits_of(x.high)}; }
HWY_INLINE WordRange bits_of(const WordRange& x) { return x; }
HWY_INLINE Range float_of(const WordRange& x) { return {float_of(x.low), float_of(x.high)}; }

HWY_INLINE Integers load_row(const Word* at) { return hn::BitCast(di, hn::Load(du, at)); }
HWY_INLINE void store_row(Integers words, Word* at) { hn::Store(hn::BitCast(du, words), du, at); }
HWY_INLINE WordRange load_slot(const Word* at) { return {load_row(at), load_row(at + lane_group)}; }
HWY_INLINE void store_slot(const WordRange& x, Word* at) {
  store_row(x.low, at);
  store_row(x.high, at + lane_group);
}

HWY_INLINE Range between(float low, float high) { return {real(low), real(high)}; }
HWY_INLINE Range anything() { return between(-infinity, infinity); }
HWY_INLINE WordRange any_word() {
  using Limits = std::numeric_limits<std::int32_t>;
  return {whole(Limits::min()), whole(Limits::max())};
}

HWY_INLINE WordRange to_mask(Mask may, Mask must) {
  return {bits_of(hn::VecFromMask(df, may)), bits_of(hn::VecFromMask(df, must))};
}
HWY_INLINE Mask may(const WordRange& mask) { return where((mask.low | mask.high) != whole(0)); }
HWY_INLINE Mask must(const WordRange& mask) {
  return where(hn::Or(mask.low > whole(0), mask.high < whole(0)));
}

HWY_INLINE Range hull(const Range& a, const Range& b) {
  return {hn::Min(a.low, b.low), hn::Max(a.high, b.high)};
}
HWY_INLINE WordRange hull(const WordRange& a, const WordRange& b) {
  return {hn::Min(a.low, b.low), hn::Max(a.high, b.high)};
}
HWY_INLINE Range hull(Floats a, Floats b) { return {hn::Min(a, b), hn::Max(a, b)}; }
HWY_INLINE Range clamped(const Range& x, const Range& limits) {
  return {hn::Clamp(x.low, limits.low, limits.high), hn::Clamp(x.high, limits.low, limits.high)};
}
/// Takes from `x` what `other` rules out. A NaN there rules out nothing.
HWY_INLINE Range narrowed(const Range& x, const Range& other) {
  return {pick(other.low > x.low, hn::Min(other.low, x.high), x.low),
          pick(other.high < x.high, hn::Max(other.high, x.low), x.high)};
}

HWY_INLINE Floats magnitude(const Range& x) { return hn::Max(hn::Neg(x.low), x.high); }
HWY_INLINE Floats least_magnitude(const Range& x) {
  return hn::Max(hn::Max(x.low, hn::Neg(x.high)), real(0));
}
HWY_INLINE Mask is_finite(const Range& x) { return magnitude(x) < real(infinity); }
HWY_INLINE Mask is_number(const Range& x) {
  return hn::Min(hn::Neg(x.low), x.high) < real(infinity);
}
HWY_INLINE Range anything_unless(Mask known, const Range& x) { return pick(known, x, anything()); }

/// Allows for a GPU that flushes what is under `least` to 0.
HWY_INLINE Range flushed(const Range& x, float least = least_normal) {
  return {pick(x.low < real(least), hn::Min(x.low, real(0)), x.low),
          pick(x.high > real(-least), hn::Max(x.high, real(0)), x.high)};
}

/// Moves each end outward by a share of itself. An overflow may stop at the greatest float.
HWY_INLINE Range loosened(const Range& x, Floats low_share, Floats high_share) {
  const Floats low = hn::Min(x.low, real(greatest_float));
  const Floats high = hn::Max(x.high, real(-greatest_float));
  const Floats one = real(1);
  return flushed({low * (one - hn::CopySignToAbs(low_share, low)),
                  high * (one + hn::CopySignToAbs(high_share, high))});
}
HWY_INLINE Range loosened(const Range& x, Floats share) { return loosened(x, share, share); }
HWY_INLINE Range widened(const Range& x, Floats error) { return {x.low - error, x.high + error}; }

/// 0 if both are so round that their sum is exact, in any order with others like them.
HWY_INLINE Floats sum_error(Floats a, Floats b) {
  const Floats size = hn::Abs(a) + hn::Abs(b);
  const Floats grid = size * real(32);
  return hn::IfThenZeroElse(hn::And(a + grid - grid == a, b + grid - grid == b),
                            size * real(rounding));
}

/// 0 if the product of floats that end in as many zeros as these is exact.
HWY_INLINE Floats product_share(Floats a, Floats b) {
  const Integers leading = whole(1 << 23);
  const Integers digits = (bits_of(a) | leading) * (bits_of(b) | leading);
  return hn::IfThenZeroElse(where((digits & whole(0xffffff)) == whole(0)), real(rounding));
}

HWY_INLINE Range operator-(const Range& x) { return {hn::Neg(x.high), hn::Neg(x.low)}; }

HWY_INLINE Range operator+(const Range& a, const Range& b) {
  const Range sum{a.low + b.low - sum_error(a.low, b.low),
                  a.high + b.high + sum_error(a.high, b.high)};
  return anything_unless(sum.low <= sum.high, flushed(sum));
}

HWY_INLINE Range operator-(const Range& a, const Range& b) { return a + -b; }

HWY_INLINE Range operator*(const Range& a, const Range& b) {
  const Floats first = a.low * b.low;
  const Floats second = a.low * b.high;
  const Floats third = a.high * b.low;
  const Floats fourth = a.high * b.high;
  const Floats check = hn::Abs(first) + hn::Abs(second) + (hn::Abs(third) + hn::Abs(fourth));
  const Floats share = product_share(hn::Or(a.low, a.high), hn::Or(b.low, b.high));
  return anything_unless(check == check,
                         loosened(hull(hull(first, second), hull(third, fourth)), share));
}

HWY_INLINE Range absolute(const Range& x) {
  return anything_unless(is_number(x), {least_magnitude(x), magnitude(x)});
}

HWY_INLINE Range square(const Range& x) {
  const Floats least = least_magnitude(x);
  const Floats most = magnitude(x);
  return anything_unless(is_number(x),
                         loosened({least * least, most * most}, product_share(least, least),
                                  product_share(most, most)));
}

/// A zero at one end has the sign of the rest. A range of zero alone needs `is_plus_zero`.
HWY_INLINE Range reciprocal(const Range& x, bool is_plus_zero = false) {
  const Mask positive =
      hn::And(x.low >= real(0), is_plus_zero ? x.high == x.high : x.high > real(0));
  const Mask negative = hn::And(x.high <= real(0), x.low < real(0));
  const Floats least = hn::Abs(least_magnitude(x));
  const Floats most = hn::Abs(magnitude(x));
  const auto share = [](Floats divisor) HWY_ATTR {
    return hn::IfThenZeroElse(where(hn::ShiftLeft<9>(bits_of(divisor)) == whole(0)), real(4 * ulp));
  };
  const Range size = loosened({real(1) / most, real(1) / least}, share(most), share(least));
  return pick(positive, size, anything_unless(negative, -size));
}

/// That of 1 is exact, as shaders that go from a cosine to its sine rely on.
HWY_INLINE Range square_root(const Range& x) {
  const auto share = [](Floats end)
                         HWY_ATTR { return hn::IfThenZeroElse(end == real(1), real(6 * ulp)); };
  return anything_unless(
      x.low >= real(0), loosened({hn::Sqrt(x.low), hn::Sqrt(x.high)}, share(x.low), share(x.high)));
}

/// Vulkan's 3 + 2|x| ULP, and our own.
HWY_INLINE Floats exp2_share(Floats x) {
  return (hn::Min(hn::Abs(x), real(128)) * real(2) + real(6)) * real(ulp);
}

HWY_INLINE Range exp2_of(const Range& x) {
  const Range power{Exact::exp2(x.low), Exact::exp2(hn::Max(x.high, real(-125)))};
  return anything_unless(is_number(x), loosened(power, exp2_share(x.low), exp2_share(x.high)));
}

inline constexpr float log2_error = 0x1p-21F;
inline constexpr float log2_share = 7 * ulp;

/// Some GPUs give -127 for 0.
HWY_INLINE Range log2_of(const Range& x) {
  const Range log{Exact::log2(x.low), Exact::log2(hn::Max(x.high, real(least_normal)))};
  return anything_unless(x.low >= real(0),
                         widened(loosened(log, real(log2_share)), real(log2_error)));
}

/// Vulkan's 2^-11, and beyond where that holds, the rounding of the number of turns.
HWY_INLINE Floats wave_error(const Range& x) {
  return real(0x1p-11F) + magnitude(x) * real(4 * ulp);
}

/// A sine or cosine, given its values at the ends of `x`, and the share of a turn where it peaks.
HWY_INLINE Range wave(const Range& x, Floats first, Floats last, float peak) {
  const auto passes = [&](float phase) HWY_ATTR {
    const Floats per_radian = real(0.159154943F);
    return round_down(x.low * per_radian - real(phase)) <
           round_down(x.high * per_radian - real(phase));
  };
  const Range ends = hull(first, last);
  const Range values{pick(passes(peak + 0.5F), real(-1), ends.low),
                     pick(passes(peak), real(1), ends.high)};
  const Range most = widened(between(-1, 1), real(0x1p-11F));
  return anything_unless(is_finite(x), pick(magnitude(x) < real(0x1p22F),
                                            clamped(widened(values, wave_error(x)), most), most));
}

/// Vulkan's 4096 ULP. For small angles, GPUs keep their error and not its share.
HWY_INLINE Range arc_tangent(const Range& y, const Range& x) {
  const Range corners =
      hull(hull(Exact::arc_tangent(y.low, x.low), Exact::arc_tangent(y.low, x.high)),
           hull(Exact::arc_tangent(y.high, x.low), Exact::arc_tangent(y.high, x.high)));
  const Mask meets_axis = least_magnitude(y) == real(0);
  const Range angle =
      pick(hn::And(meets_axis, x.low < real(0)), between(-3.14159274F, 3.14159274F), corners);
  const Mask known = hn::AndNot(hn::And(meets_axis, least_magnitude(x) == real(0)),
                                hn::And(is_finite(x), is_finite(y)));
  return anything_unless(known,
                         widened(angle, hn::Max(magnitude(angle), real(1)) * real(0x1p-11F)));
}

/// Rounds each end outward to a 16-bit float.
HWY_INLINE Range in_16_bits(const Range& x) {
  const auto upward = [](Floats end) HWY_ATTR {
    const Integers away = pick(end > real(0), whole(0x1fff), whole(0));
    const Floats rounded = float_of((bits_of(end) + away) & whole(~0x1fff));
    const Floats tiny = pick(end > real(0), real(0x1p-14F), real(0));
    return pick(rounded > real(65504), real(infinity),
                pick(hn::Abs(end) < real(0x1p-14F), tiny, hn::Max(rounded, real(-65504))));
  };
  return {hn::Neg(upward(hn::Neg(x.low))), upward(x.high)};
}
