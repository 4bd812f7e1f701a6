// Ways in which a faulty renderer may stray from the pixel rules throughout a picture.
#pragma once

#include <array>
#include <cstdint>

#include "touchstone/color.hpp"

namespace touchstone::bounds {

/// A transfer function on the levels of red, green and blue, rounded each way.
struct Curve {
  using Table = std::array<std::uint8_t, 256>;

  explicit Curve(double (*function)(double));

  static Rgba8 map(const Table& table, Rgba8 color) {
    return {table[color.r], table[color.g], table[color.b], color.a};
  }

  Table down{};
  Table nearest{};
  Table up{};
};

/// How a driver may reduce one mip level to the next. They differ only along a side that is odd.
enum class MipReduction : std::uint8_t {
  none,      ///< The frame's own levels are used.
  bilinear,  ///< One sample at the center of each new texel, as llvmpipe takes.
  other,     ///< The mean of what the new texel covers, give or take most of a texel's shift.
};

/// What was done to the frame's textures. By default, nothing.
struct TextureDeviation {
  const Curve* curve = nullptr;
  MipReduction mips = MipReduction::none;

  friend auto operator<=>(const TextureDeviation&, const TextureDeviation&) = default;
};

/// The greatest shift that a deviation may have, in pixels.
inline constexpr double half_pixel = 0.5;

/// What was done to the rest. By default, nothing.
struct Deviation {
  double shift_x = 0;  ///< In pixels: a whole number of sixteenths.
  double shift_y = 0;
  bool swaps_left_and_right_edges = false;
  bool swaps_top_and_bottom_edges = false;
  bool swaps_vertex_red_and_blue = false;
  const Curve* curve = nullptr;  ///< Applied to the finished pixels.
};

}  // namespace touchstone::bounds
