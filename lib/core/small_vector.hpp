// Vectors of up to 16 bytes, such as a color's channels, for code that is not worth a kernel for
// each instruction set. They have braces, subscripts, arithmetic and comparisons.
#pragma once

#include <cstddef>

#if defined(__GNUC__) && !defined(TOUCHSTONE_STANDARD_CPP)
namespace touchstone {

template <typename Lane, std::size_t count>
struct CompilersVector {
  using Type [[gnu::vector_size(count * sizeof(Lane))]] = Lane;
};

template <typename Lane, std::size_t count>
using SmallVector = typename CompilersVector<Lane, count>::Type;

/// `mask` is the result of a comparison.
template <typename Mask, typename Vector>
Vector lanewise_select(Mask mask, Vector yes, Vector no) {
  return mask ? yes : no;
}

template <typename Vector>
Vector lanewise_min(Vector a, Vector b) {
  return a < b ? a : b;
}

template <typename Vector>
Vector lanewise_max(Vector a, Vector b) {
  return a > b ? a : b;
}

/// A static_cast of each lane.
template <typename To, typename From>
To lanewise_cast(From from) {
  return __builtin_convertvector(from, To);
}

}  // namespace touchstone
#else
#include "core/standard/array_vector.hpp"
namespace touchstone {
template <typename Lane, std::size_t count>
using SmallVector = ArrayVector<Lane, count>;
}  // namespace touchstone
#endif
