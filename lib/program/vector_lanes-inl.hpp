// Highway's vectors, as a type of lanes. Include it after arithmetic-inl.hpp, in the same way.

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> df;
inline constexpr hn::ScalableTag<std::int32_t> di;
inline constexpr hn::ScalableTag<Word> du;
inline constexpr std::size_t lanes = hn::MaxLanes(du);

#include "core/native-inl.hpp"

struct VectorLanes {
  using Floats = hn::Vec<decltype(df)>;
  using Words = hn::Vec<decltype(du)>;
  using Mask = hn::Mask<decltype(df)>;

  TOUCHSTONE_LANES Floats floats(float value) { return hn::Set(df, value); }
  TOUCHSTONE_LANES Words words(Word value) { return hn::Set(du, value); }
  TOUCHSTONE_LANES Floats as_floats(Words bits) { return hn::BitCast(df, bits); }
  TOUCHSTONE_LANES Words as_words(Floats x) { return hn::BitCast(du, x); }
  TOUCHSTONE_LANES Floats select(Mask mask, Floats yes, Floats no) {
    return hn::IfThenElse(mask, yes, no);
  }
  TOUCHSTONE_LANES Words select(Mask mask, Words yes, Words no) {
    return as_words(select(mask, as_floats(yes), as_floats(no)));
  }
  TOUCHSTONE_LANES Floats lesser(Floats a, Floats b) { return native::lesser(a, b); }
  TOUCHSTONE_LANES Floats greater(Floats a, Floats b) { return native::greater(a, b); }
  TOUCHSTONE_LANES Mask is_number(Floats x) { return hn::Eq(x, x); }
  TOUCHSTONE_LANES Mask less_equal(Floats a, Floats b) { return hn::Le(a, b); }
  TOUCHSTONE_LANES Mask less_signed(Words a, Words b) {
    return hn::RebindMask(df, hn::BitCast(di, a) < hn::BitCast(di, b));
  }
  TOUCHSTONE_LANES Mask equal(Words a, Words b) { return hn::RebindMask(df, a == b); }
  TOUCHSTONE_LANES Words to_words(Mask mask) { return as_words(hn::VecFromMask(df, mask)); }
  TOUCHSTONE_LANES Floats square_root(Floats x) { return hn::Sqrt(x); }
#if HWY_TARGET == HWY_EMU128
  // Highway's own lose the sign of a zero, and round some values just under a half upward.
  TOUCHSTONE_LANES Floats floor(Floats x) {
    for (float& lane : x.raw) lane = std::floor(lane);
    return x;
  }
  TOUCHSTONE_LANES Floats round_even(Floats x) {
    for (float& lane : x.raw) lane = std::nearbyint(lane);
    return x;
  }
#else
  TOUCHSTONE_LANES Floats floor(Floats x) { return hn::Floor(x); }
  TOUCHSTONE_LANES Floats round_even(Floats x) { return hn::Round(x); }
#endif
  TOUCHSTONE_LANES Floats from_signed(Words x) { return hn::ConvertTo(df, hn::BitCast(di, x)); }
  TOUCHSTONE_LANES Words to_signed(Floats x) { return hn::BitCast(du, native::truncated(x)); }
  TOUCHSTONE_LANES Words shift_right_signed(Words x, Words by) {
    return hn::BitCast(du, hn::BitCast(di, x) >> hn::BitCast(di, by));
  }
  TOUCHSTONE_LANES Floats look_up(const float* table, Words index) {
    return hn::GatherIndex(df, table, hn::BitCast(di, index));
  }
  TOUCHSTONE_LANES Words divide(Words a, Words b) {
    // With so few bits, a quotient of floats cannot round up to a whole number.
    if (hn::AllTrue(du, hn::ShiftRight<23>(a | b) == hn::Zero(du))) {
      return to_signed(from_signed(a) / from_signed(b));
    }
    std::array<Word, lanes> above;
    std::array<Word, lanes> below;
    hn::StoreU(a, du, above.data());
    hn::StoreU(b, du, below.data());
    for (std::size_t i = 0; i < lanes; ++i) above[i] /= below[i];
    return hn::LoadU(du, above.data());
  }
};
