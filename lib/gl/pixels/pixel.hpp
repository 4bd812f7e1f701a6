// A pixel on its way between a program's memory and an image.
#pragma once

#include <array>
#include <cstdint>

#include "touchstone/program.hpp"

namespace touchstone::gl {

/// Red, green, blue and alpha; or a color index; or a depth and then a stencil value. A double
/// holds every float and every 32-bit integer.
using Pixel = std::array<double, 4>;
inline constexpr int depth_channel = 0;
inline constexpr int stencil_channel = 1;

constexpr std::array<float, 4> to_vec4(const Pixel& pixel) {
  return {static_cast<float>(pixel[0]), static_cast<float>(pixel[1]), static_cast<float>(pixel[2]),
          static_cast<float>(pixel[3])};
}

/// The low bits of a color index or stencil value, in two's complement.
constexpr std::uint32_t index_bits(double index) {
  constexpr double limit = 0x1p62;
  if (!(index > -limit && index < limit)) return 0;
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(index));
}

enum class PixelKind : std::uint8_t { color, integer, color_index, depth, stencil, depth_stencil };

constexpr bool has_depth(PixelKind kind) {
  return kind == PixelKind::depth || kind == PixelKind::depth_stencil;
}
constexpr bool has_stencil(PixelKind kind) {
  return kind == PixelKind::stencil || kind == PixelKind::depth_stencil;
}
constexpr bool has_color(PixelKind kind) { return !has_depth(kind) && !has_stencil(kind); }

/// Where each of four channels comes from.
using Swizzles = std::array<Swizzle, 4>;
inline constexpr Swizzles unswizzled{Swizzle::r, Swizzle::g, Swizzle::b, Swizzle::a};

/// `channels` rearranged, where `zero` and `one` are the constants of their type.
template <typename Channel>
constexpr std::array<Channel, 4> swizzled(const std::array<Channel, 4>& channels,
                                          const Swizzles& by, Channel zero = 0, Channel one = 1) {
  const std::array from{channels[0], channels[1], channels[2], channels[3], zero, one};
  const auto pick = [&](int i) { return from[static_cast<std::size_t>(by[i])]; };
  return {pick(0), pick(1), pick(2), pick(3)};
}

/// The one rearrangement that does `first` and then `second`.
constexpr Swizzles then(const Swizzles& first, const Swizzles& second) {
  return swizzled(first, second, Swizzle::zero, Swizzle::one);
}

/// The size of an image, or of a part of one.
struct Extent {
  int width = 0;
  int height = 0;
  int depth = 1;

  [[nodiscard]] constexpr Size plane() const { return {width, height}; }
  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0 || depth == 0; }
  friend bool operator==(const Extent&, const Extent&) = default;
};

}  // namespace touchstone::gl
