// What core/small_vector.hpp is made of, for a compiler that has no vector types.
#pragma once

#include <cstddef>

namespace touchstone {

template <typename Lane, std::size_t count>
struct ArrayVector {
  /// Lane i is `lane(i)`.
  template <typename Function>
  static constexpr ArrayVector of(Function lane) {
    ArrayVector result{};
    for (std::size_t i = 0; i < count; ++i) result[i] = static_cast<Lane>(lane(i));
    return result;
  }

  constexpr Lane& operator[](std::size_t i) { return lanes[i]; }
  constexpr Lane operator[](std::size_t i) const { return lanes[i]; }
  constexpr ArrayVector operator-() const {
    return of([&](std::size_t i) { return -lanes[i]; });
  }
  constexpr ArrayVector& operator+=(ArrayVector other) { return *this = *this + other; }

// Either operand may be one value for all lanes.
#define TOUCHSTONE_LANEWISE(op, ResultLane)                                                 \
  friend constexpr auto operator op(ArrayVector a, ArrayVector b) {                         \
    return ArrayVector<ResultLane, count>::of([&](std::size_t i) { return a[i] op b[i]; }); \
  }                                                                                         \
  friend constexpr auto operator op(ArrayVector a, Lane b) {                                \
    return a op of([b](std::size_t /*i*/) { return b; });                                   \
  }                                                                                         \
  friend constexpr auto operator op(Lane a, ArrayVector b) {                                \
    return of([a](std::size_t /*i*/) { return a; }) op b;                                   \
  }
  TOUCHSTONE_LANEWISE(+, Lane)
  TOUCHSTONE_LANEWISE(-, Lane)
  TOUCHSTONE_LANEWISE(*, Lane)
  TOUCHSTONE_LANEWISE(/, Lane)
  TOUCHSTONE_LANEWISE(&, Lane)
  TOUCHSTONE_LANEWISE(>>, Lane)
  TOUCHSTONE_LANEWISE(<, bool)
  TOUCHSTONE_LANEWISE(>, bool)
#undef TOUCHSTONE_LANEWISE

  Lane lanes[count];  // NOLINT(modernize-avoid-c-arrays): one pair of braces fills it.
};

template <typename Lane, std::size_t count>
ArrayVector<Lane, count> lanewise_select(ArrayVector<bool, count> mask,
                                         ArrayVector<Lane, count> yes,
                                         ArrayVector<Lane, count> no) {
  return ArrayVector<Lane, count>::of([&](std::size_t i) { return mask[i] ? yes[i] : no[i]; });
}

template <typename Lane, std::size_t count>
ArrayVector<Lane, count> lanewise_min(ArrayVector<Lane, count> a, ArrayVector<Lane, count> b) {
  return lanewise_select(a < b, a, b);
}

template <typename Lane, std::size_t count>
ArrayVector<Lane, count> lanewise_max(ArrayVector<Lane, count> a, ArrayVector<Lane, count> b) {
  return lanewise_select(a > b, a, b);
}

template <typename To, typename Lane, std::size_t count>
To lanewise_cast(ArrayVector<Lane, count> from) {
  return To::of([&](std::size_t i) { return from[i]; });
}

}  // namespace touchstone
