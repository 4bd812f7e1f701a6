// Exact coverage: the edge functions of a snapped triangle. Products of far coordinates need more
// than 64 bits at 8 sub-pixel bits.
#pragma once

#include <array>
#include <cstdint>

#include "core/box.hpp"
#include "core/triangles.hpp"
#include "core/wide.hpp"

namespace touchstone {

/// Twice the signed area, in square sub-pixel steps: positive if clockwise on the screen.
Wide doubled_area(const Corner& a, const Corner& b, const Corner& c);

/// Twice the signed area of the triangle that an edge makes with a pixel center, in square
/// sub-pixel steps: positive on the inner side.
struct Edge {
  std::int64_t per_x;  ///< The change from one pixel to the next.
  std::int64_t per_y;
  Wide at_origin;

  [[nodiscard]] Wide at(int x, int y) const {
    return at_origin + Wide{per_x} * x + Wide{per_y} * y;
  }
  /// A center exactly on the edge is covered only if this is so.
  [[nodiscard]] bool is_top_or_left() const { return per_x > 0 || (per_x == 0 && per_y > 0); }
  [[nodiscard]] bool covers(int x, int y) const { return at(x, y) >= (is_top_or_left() ? 0 : 1); }
};

struct Edges {
  Edges(const Triangle& triangle, int subpixel_bits);

  [[nodiscard]] bool covers(int x, int y) const {
    return opposite[0].covers(x, y) && opposite[1].covers(x, y) && opposite[2].covers(x, y);
  }

  /// Edge i lies opposite corner i, so that its value over `area` is that corner's weight.
  std::array<Edge, 3> opposite{};
  Wide area;  ///< Doubled, and positive.
};

/// The pixel centers of `clip` that lie in the triangle's bounding box.
Box pixel_bounds(const Triangle& triangle, int subpixel_bits, const Box& clip);

}  // namespace touchstone
