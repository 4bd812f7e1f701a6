// Cuts triangles to the viewport in doubles. A driver would cut them in floats, which moves the
// edges and attributes of a triangle with far corners.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/triangles.hpp"

namespace touchstone::vulkan {

/// A pixel, in the steps that corners are snapped to.
inline constexpr std::int64_t pixel_steps = 1 << reference_subpixel_bits;

/// The position of the border that lies before a pixel, in those steps.
constexpr std::int64_t border_before(int pixel) { return pixel * pixel_steps - pixel_steps / 2; }

/// A square of `side` pixels, centered on the target.
constexpr Box viewport_around(Size target, int side) {
  const int left = target.width / 2 - side / 2;
  const int top = target.height / 2 - side / 2;
  return {left, top, left + side, top + side};
}

bool lies_inside(const Triangle& triangle, const Box& viewport);

/// A corner of what is left of a triangle.
struct CutCorner {
  float x = 0;  ///< In pixels.
  float y = 0;
  std::array<double, 3> weights{};  ///< Of the triangle's corners there, linear on the screen.
};

/// The convex polygon of `triangle` within `viewport`, or nothing. Its corners are rounded to
/// `subpixel_bits`, so that the GPU does not move them again.
std::vector<CutCorner> cut(const Triangle& triangle, const Box& viewport, int subpixel_bits);

}  // namespace touchstone::vulkan
