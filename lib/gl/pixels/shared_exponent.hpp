// GL_RGB9_E5: three mantissas of 9 bits, from the lowest up, and their one exponent.
#pragma once

#include <algorithm>
#include <cmath>

#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

inline Pixel from_shared_exponent(std::uint32_t word) {
  const auto channel = [&](int i) {
    return std::ldexp(word >> 9 * i & 0x1FF, static_cast<int>(word >> 27) - 24);
  };
  return {channel(0), channel(1), channel(2), 1};
}

inline std::uint32_t to_shared_exponent(Pixel pixel) {
  constexpr double greatest = 511 << 7;
  for (double& channel : pixel) channel = channel > 0 ? std::min(channel, greatest) : 0;
  int exponent = 0;
  const auto mantissa = [&](double channel) {
    return static_cast<std::int64_t>(std::floor(std::ldexp(channel, 24 - exponent) + 0.5));
  };
  while (mantissa(std::max({pixel[0], pixel[1], pixel[2]})) > 0x1FF) ++exponent;
  return static_cast<std::uint32_t>(mantissa(pixel[0]) | mantissa(pixel[1]) << 9 |
                                    mantissa(pixel[2]) << 18 | std::int64_t{exponent} << 27);
}

}  // namespace touchstone::gl
