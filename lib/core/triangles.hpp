// Turns primitives into snapped triangles with clean attributes, for any sub-pixel precision.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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

/// What DepthBias::constant counts.
inline constexpr double depth_bias_step = 0x1p-23;

/// Ties go to even, as in snapping: the sum has no bits left for a fraction. For under 2^51.
inline double nearest_whole(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

/// A depth or texture coordinate as the pixel rules take it. Adding 0 turns -0 into 0.
inline float clean(float value) {
  return std::isfinite(value) ? std::clamp(value, -coordinate_limit, coordinate_limit) + 0.0F : 0;
}

/// Half of a point's side, in sixteenths of a pixel.
inline int point_radius(const State& state) {
  return static_cast<int>(nearest_whole(double{state.point_size} * 8));
}

/// The pixels that a line lights in each of its columns.
inline int line_thickness(const State& state) {
  return std::max(static_cast<int>(nearest_whole(state.line_width)), 1);
}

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
/// culled, has no area or is dropped. A line's are the parallelogram from one end to the other: it
/// has the line's own sides, but LinePixels says which column is its first and which its last.
struct Assembled {
  std::array<Triangle, 2> triangles;
  std::size_t count = 0;
  bool dropped = false;  ///< A corner is too far away, or its x, y or z is not finite.
  bool back = false;     ///< Whether it faces back.

  [[nodiscard]] const Triangle* begin() const { return triangles.data(); }
  [[nodiscard]] const Triangle* end() const { return triangles.data() + count; }
};

/// Whether a vertex lets its primitives be drawn.
bool is_drawable(const Vertex& vertex);

/// A position that is drawable, in sub-pixel steps.
inline std::int64_t snap(float position, int subpixel_bits = reference_subpixel_bits) {
  return static_cast<std::int64_t>(nearest_whole(double{position} * (1 << subpixel_bits)));
}

/// `primitive` is below primitive_count(draw), and `subpixel_bits` from 4 to 16. The caller holds
/// a FloatEnvironment.
Assembled assemble(const Draw& draw, std::size_t primitive,
                   int subpixel_bits = reference_subpixel_bits);
/// The same, with `cull` in place of the draw's own.
Assembled assemble(const Draw& draw, std::size_t primitive, int subpixel_bits, Cull cull);

}  // namespace touchstone
