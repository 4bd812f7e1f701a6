// Colors as they are stored: encoded, and not premultiplied.
#pragma once

#include <cstdint>

namespace touchstone {

/// Red, green, blue and alpha, in that order in memory.
template <typename Sample>
struct Rgba {
  Sample r;
  Sample g;
  Sample b;
  Sample a;

  friend bool operator==(const Rgba&, const Rgba&) = default;
};

using Rgba8 = Rgba<std::uint8_t>;
using Rgba16 = Rgba<std::uint16_t>;

inline constexpr Rgba8 opaque_black{0, 0, 0, 255};
inline constexpr Rgba8 opaque_white{255, 255, 255, 255};

/// The form that a vertex holds: 0xAARRGGBB.
constexpr std::uint32_t to_argb(Rgba8 color) {
  return std::uint32_t{color.a} << 24 | std::uint32_t{color.r} << 16 | std::uint32_t{color.g} << 8 |
         color.b;
}

constexpr Rgba8 from_argb(std::uint32_t argb) {
  return {static_cast<std::uint8_t>(argb >> 16), static_cast<std::uint8_t>(argb >> 8),
          static_cast<std::uint8_t>(argb), static_cast<std::uint8_t>(argb >> 24)};
}

}  // namespace touchstone
