// Cuts triangles to the viewport in doubles. A driver would cut them in floats, which moves the
// edges and attributes of a triangle with far corners.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/triangles.hpp"

namespace touchstone::vulkan {

/// A square of `side` pixels, centered on the target as scene.glsl centers it.
constexpr Box viewport_around(Size target, int side) {
  const int left = target.width / 2 - side / 2;
  const int top = target.height / 2 - side / 2;
  return {left, top, left + side, top + side};
}

bool lies_inside(const Triangle& triangle, const Box& viewport);

/// A corner of what is left of a triangle.
struct CutCorner {
  float x = 0;  ///< In pixels, to the nearest 1/256.
  float y = 0;
  std::array<double, 3> weights{};  ///< Of the triangle's corners there, linear on the screen.
};

/// The convex polygon of `triangle` within `viewport`, or nothing.
std::vector<CutCorner> cut(const Triangle& triangle, const Box& viewport);

}  // namespace touchstone::vulkan
