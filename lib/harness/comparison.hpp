// What the comparisons of files, goldens and bounds share.
#pragma once

#include <variant>

#include "touchstone/image_io.hpp"

namespace touchstone {

/// The marks in a picture of differences.
inline constexpr Rgba8 failing_color{255, 0, 0, 255};
inline constexpr Rgba8 explained_color{176, 96, 255, 255};
inline constexpr Rgba8 tolerated_color{0, 128, 255, 255};

/// Returns `action(expected, actual)`, with both in 16 bits if either is.
template <typename Pixel, typename Action>
auto at_common_depth(const Picture& expected, const BasicImage<Pixel>& actual, Action action) {
  if (const auto* alike = std::get_if<BasicImage<Pixel>>(&expected.samples)) {
    return action(*alike, actual);
  }
  return action(to_16_bits(expected), to_16_bits({actual}));
}

}  // namespace touchstone
