// What core/wide.hpp is made of, for a compiler that has no such integer.
#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>

namespace touchstone {

/// Two's complement, with the low word first. It wraps around, and shifts are by 0 to 127.
class Int128 {
 public:
  Int128() = default;
  template <std::integral Integer>
  constexpr Int128(Integer value)  // NOLINT(google-explicit-constructor): as integers widen.
      : low_(static_cast<Word>(value)), high_(value < Integer{} ? ~Word{} : 0) {}
  /// Rounds toward zero.
  explicit Int128(double value) {
    const double high = std::floor(std::abs(value) * 0x1p-64);
    *this = {static_cast<Word>(std::abs(value) - high * 0x1p64), static_cast<Word>(high)};
    if (value < 0) *this = -*this;
  }

  template <std::integral Integer>
  requires(!std::same_as<Integer, bool>) constexpr explicit operator Integer() const {
    return static_cast<Integer>(low_);
  }
  /// Rounds once, to the nearest. The bits that do not fit in a word only break a tie.
  explicit operator double() const {
    const Int128 size = *this < 0 ? -*this : *this;
    const int dropped = 64 - std::countl_zero(size.high_);
    const Int128 kept = size >> dropped;
    const Word sticky = (kept << dropped) != size ? 1 : 0;
    const double rounded = std::ldexp(static_cast<double>(kept.low_ | sticky), dropped);
    return *this < 0 ? -rounded : rounded;
  }

  friend constexpr bool operator==(Int128 a, Int128 b) = default;
  friend constexpr std::strong_ordering operator<=>(Int128 a, Int128 b) {
    if (a.high_ == b.high_) return a.low_ <=> b.low_;
    return static_cast<std::int64_t>(a.high_) <=> static_cast<std::int64_t>(b.high_);
  }

  friend constexpr Int128 operator+(Int128 a, Int128 b) {
    const Word low = a.low_ + b.low_;
    return {low, a.high_ + b.high_ + (low < a.low_ ? 1 : 0)};
  }
  friend constexpr Int128 operator-(Int128 a) { return Int128(~a.low_, ~a.high_) + 1; }
  friend constexpr Int128 operator-(Int128 a, Int128 b) { return a + -b; }
  friend constexpr Int128 operator*(Int128 a, Int128 b) {
    constexpr Word half = 0xFFFFFFFF;
    const Int128 middle =
        Int128((a.low_ & half) * (b.low_ >> 32)) + (a.low_ >> 32) * (b.low_ & half);
    const Word high = (a.low_ >> 32) * (b.low_ >> 32) + a.low_ * b.high_ + a.high_ * b.low_;
    return Int128((a.low_ & half) * (b.low_ & half), high) + (middle << 32);
  }
  friend constexpr Int128 operator&(Int128 a, Int128 b) {
    return {a.low_ & b.low_, a.high_ & b.high_};
  }
  friend constexpr Int128 operator|(Int128 a, Int128 b) {
    return {a.low_ | b.low_, a.high_ | b.high_};
  }
  friend constexpr Int128 operator<<(Int128 a, int bits) {
    if (bits >= 64) return {0, a.low_ << (bits - 64)};
    return {a.low_ << bits, a.high_ << bits | a.low_ >> 1 >> (63 - bits)};
  }
  friend constexpr Int128 operator>>(Int128 a, int bits) {
    const auto high = static_cast<std::int64_t>(a.high_);
    if (bits >= 64) return high >> (bits - 64);
    return {a.low_ >> bits | a.high_ << 1 << (63 - bits), static_cast<Word>(high >> bits)};
  }

  constexpr Int128& operator+=(Int128 other) { return *this = *this + other; }
  constexpr Int128& operator-=(Int128 other) { return *this = *this - other; }
  constexpr Int128& operator|=(Int128 other) { return *this = *this | other; }
  constexpr Int128& operator>>=(int bits) { return *this = *this >> bits; }

 private:
  using Word = std::uint64_t;

  constexpr Int128(Word low, Word high) : low_(low), high_(high) {}

  Word low_;
  Word high_;
};

}  // namespace touchstone
