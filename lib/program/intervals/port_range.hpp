// One lane's range, in the order of its type, as inputs and outputs have it.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "program/interface.hpp"

namespace touchstone::intervals {

struct PortRange {
  using Scalar = program::Scalar;
  using Word = program::Word;

  Scalar type;
  Word low;
  Word high;

  friend bool operator==(const PortRange&, const PortRange&) = default;

  static PortRange anything(Scalar type) {
    if (type == Scalar::real) return {type, 0xff800000, 0x7f800000};
    return type == Scalar::signed_integer ? PortRange{type, 0x80000000, 0x7fffffff}
                                          : PortRange{type, 0, ~0U};
  }

  [[nodiscard]] double number(Word bits) const {
    if (type == Scalar::real) return std::bit_cast<float>(bits);
    if (type == Scalar::signed_integer) return static_cast<std::int32_t>(bits);
    return bits;
  }

  /// As a share of its least size, or of 1 if that is more.
  [[nodiscard]] double width() const {
    return (number(high) - number(low)) / std::max({number(low), -number(high), 1.0});
  }

  [[nodiscard]] PortRange hull(const PortRange& other) const {
    return {type, number(other.low) < number(low) ? other.low : low,
            number(other.high) > number(high) ? other.high : high};
  }

  /// It stays as it is if they have nothing in common.
  [[nodiscard]] PortRange within(const PortRange& other) const {
    const PortRange common{type, number(other.low) > number(low) ? other.low : low,
                           number(other.high) < number(high) ? other.high : high};
    return number(common.low) <= number(common.high) ? common : *this;
  }
};

}  // namespace touchstone::intervals
