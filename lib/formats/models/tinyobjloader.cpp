// Compiles tinyobjloader under our flags.
#include <cmath>
#include <cstdint>

// It builds numbers with std::pow, whose last bit depends on the C library. Inside its namespace
// that name finds this function, and every other name the standard one.
namespace touchstone_tinyobj::std {
using namespace ::std;

static double pow(double base, int exponent) {
  double power = 1;
  for (::std::int64_t bits = ::std::abs(::std::int64_t{exponent}); bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) power *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / power : power;
}
}  // namespace touchstone_tinyobj::std

#define TINYOBJLOADER_IMPLEMENTATION
#include "formats/models/tinyobjloader.hpp"
