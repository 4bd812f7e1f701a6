// Which pixels the model's triangles and lines cover, in exact integers.
#pragma once

#include <array>
#include <cstdint>

namespace touchstone::model {

/// In whole sixteenths below 2^29, so that cross products fit 64 bits.
struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

inline Point center_of(int x, int y) { return {std::int64_t{x} * 16, std::int64_t{y} * 16}; }

/// Positive if a, b, c run clockwise on the screen.
std::int64_t cross(Point a, Point b, Point c);

bool is_steep(Point first, Point last);

bool triangle_covers(const std::array<Point, 3>& clockwise, Point center);
bool line_covers(Point first, Point last, int width, Point center);

}  // namespace touchstone::model
