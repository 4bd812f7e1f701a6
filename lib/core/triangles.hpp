// Turns primitives into snapped triangles with clean attributes, for any sub-pixel precision.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/primitives.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

/// The pixel rules snap to sixteenths.
inline constexpr int reference_subpixel_bits = 4;
/// Positions beyond this, in pixels, drop their primitive; u, v and z are clamped to it.
inline constexpr float coordinate_limit = 0x1p24F;
inline constexpr float least_rhw = 1e-13F;
inline constexpr float greatest_rhw = 1e13F;

/// Ties go to even, as in snapping: the sum has no bits left for a fraction. For under 2^51.
inline double nearest_whole(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

/// A corner of a line's parallelogram: at its first (0) or second (1) end, half a pixel to one
/// side (-1 or 1). A point is the line from half a pixel left of it to half a pixel right.
struct ThinCorner {
  int end;
  int side;
};

/// The parallelogram as two triangles.
inline constexpr std::array<std::array<ThinCorner, 3>, 2> thin_halves{
    {{{{0, -1}, {1, -1}, {1, 1}}}, {{{0, -1}, {1, 1}, {0, 1}}}}};

/// Every float is finite, within its limits, and not -0.
struct Corner {
  std::int64_t x;  ///< In sub-pixel steps.
  std::int64_t y;
  float z;
  float rhw;
  std::uint32_t color;
  std::uint32_t specular;
  Uv uv;
  Uv uv2;                ///< The second stage's, its own or tiled; 0 without that stage.
  std::uint32_t vertex;  ///< Its index in the draw's vertices.
};

/// Its area is not zero and it runs clockwise on the screen, whichever way it was given.
using Triangle = std::array<Corner, 3>;

/// What one primitive draws: a triangle, or two for a point or a line. There are none if it is
/// culled, has no area or is dropped.
struct Assembled {
  std::array<Triangle, 2> triangles;
  std::size_t count = 0;
  bool dropped = false;  ///< A corner is too far away, or its x, y or z is not finite.

  [[nodiscard]] const Triangle* begin() const { return triangles.data(); }
  [[nodiscard]] const Triangle* end() const { return triangles.data() + count; }
};

/// `primitive` is below primitive_count(draw), and `subpixel_bits` from 1 to 16. The caller holds
/// a FloatEnvironment.
Assembled assemble(const Draw& draw, std::size_t primitive,
                   int subpixel_bits = reference_subpixel_bits);
/// The same, with `cull` in place of the draw's own.
Assembled assemble(const Draw& draw, std::size_t primitive, int subpixel_bits, Cull cull);

}  // namespace touchstone
