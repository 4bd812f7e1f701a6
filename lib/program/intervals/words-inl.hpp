// Integers and masks on ranges, and conversions. A part of kernel.cpp.

using Words = VectorLanes::Words;
using WordArithmetic = Arithmetic<VectorLanes>;

HWY_INLINE Words as_unsigned(Integers x) { return hn::BitCast(du, x); }
HWY_INLINE Integers as_signed(Words x) { return hn::BitCast(di, x); }
HWY_INLINE Mask is_exact(const WordRange& x) { return where(x.low == x.high); }
HWY_INLINE Mask is_natural(const WordRange& x) { return where(x.low > whole(-1)); }
HWY_INLINE Mask has_one_sign(const WordRange& x) { return where((x.low ^ x.high) > whole(-1)); }
HWY_INLINE Mask is_mask(const WordRange& x) {
  return where(hn::And(x.low > whole(-2), x.high < whole(1)));
}
HWY_INLINE Range as_numbers(const WordRange& x) {
  return {hn::ConvertTo(df, x.low), hn::ConvertTo(df, x.high)};
}
HWY_INLINE Floats magnitude(const WordRange& x) { return magnitude(as_numbers(x)); }

/// The exact operation at the ends of its operands. That holds all its results in the lanes where
/// it is `monotonic` in each, or where they have no other values. The rest get `otherwise`.
template <auto operation>
HWY_INLINE WordRange at_ends(const WordRange& a, const WordRange& b, Mask monotonic,
                             const WordRange& otherwise = any_word()) {
  const auto at = [](Integers x, Integers y) HWY_ATTR {
    const Integers result = as_signed(operation(as_unsigned(x), as_unsigned(y)));
    return WordRange{result, result};
  };
  const WordRange first = at(a.low, b.low);
  const Words widths =
      (as_unsigned(a.high) - as_unsigned(a.low)) | (as_unsigned(b.high) - as_unsigned(b.low));
  if (HWY_LIKELY(hn::AllTrue(du, widths == hn::Zero(du)))) return first;
  const Mask few = where(as_signed(hn::ShiftRight<1>(widths)) == whole(0));
  return pick(hn::Or(few, monotonic),
              hull(hull(first, at(a.low, b.high)), hull(at(a.high, b.low), at(a.high, b.high))),
              otherwise);
}

/// All that `x & y` can be.
HWY_INLINE WordRange within_bits(const WordRange& x) {
  return pick(is_natural(x), {whole(0), x.high}, any_word());
}

HWY_INLINE WordRange intersection(const WordRange& a, const WordRange& b) {
  return {hn::Max(a.low, b.low), hn::Min(a.high, b.high)};
}

/// Allows for NaN and denormals among floats' bits.
HWY_INLINE Range bits_as_float(const WordRange& bits) {
  const Range ends = float_of(bits);
  const Mask known =
      hn::And(has_one_sign(bits), hn::And(ends.low == ends.low, ends.high == ends.high));
  return anything_unless(known, loosened(hull(ends.low, ends.high), real(0)));
}

/// A zero may have either sign.
HWY_INLINE WordRange float_as_bits(const Range& x) {
  const WordRange ends = bits_of(x);
  return pick(least_magnitude(x) > real(0), hull(ends, {ends.high, ends.low}), any_word());
}

/// Past 2^24, an integer may be rounded either way.
HWY_INLINE Range from_integers(const Range& nearest) {
  return loosened(nearest, hn::IfThenElseZero(magnitude(nearest) >= real(0x1p24F), real(rounding)));
}

HWY_INLINE Range from_unsigned(const WordRange& x) {
  const Range ends{Exact::from_unsigned(as_unsigned(x.low)),
                   Exact::from_unsigned(as_unsigned(x.high))};
  return from_integers(pick(has_one_sign(x), ends, between(0, 0x1p32F)));
}

HWY_INLINE WordRange to_signed(const Range& x) {
  const WordRange ends{as_signed(Exact::to_signed(x.low)), as_signed(Exact::to_signed(x.high))};
  return pick(magnitude(x) < real(0x1p31F), ends, any_word());
}

HWY_INLINE WordRange to_unsigned(const Range& x) {
  const WordRange ends{as_signed(Exact::to_unsigned(x.low)), as_signed(Exact::to_unsigned(x.high))};
  const Mask fits = hn::And(x.low > real(-1), x.high < real(0x1p32F));
  return pick(hn::And(fits, has_one_sign(ends)), ends, any_word());
}

/// It reads the low 16 bits.
HWY_INLINE Range from_half(const WordRange& x) {
  const Floats first = Exact::from_half(as_unsigned(x.low));
  const Floats last = Exact::from_half(as_unsigned(x.high));
  const Mask ordered = where(hn::ShiftRight<15>(x.low ^ x.high) == whole(0));
  return anything_unless(hn::And(ordered, hn::And(first == first, last == last)),
                         flushed(loosened(hull(first, last), real(0)), 0x1p-14F));
}

HWY_INLINE WordRange to_half(const Range& x) {
  const Range rounded = in_16_bits(x);
  const WordRange ends{as_signed(Exact::to_half(rounded.low)),
                       as_signed(Exact::to_half(rounded.high))};
  return pick(least_magnitude(rounded) > real(0), hull(ends, {ends.high, ends.low}),
              {whole(0), whole(0xffff)});
}
