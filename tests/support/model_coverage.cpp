#include "support/model_coverage.hpp"

#include <cstdlib>

namespace touchstone::model {
namespace {

// Points are relative to the pixel's center in these three. Moving a line left settles their ties.

bool is_in_diamond(Point end) {
  const std::int64_t distance = std::abs(end.x) + std::abs(end.y);
  return distance < 8 || (distance == 8 && end.x > 0);
}

// Whether a line crosses the diamond's upright diagonal. `wins_lower_tie` is for its lower tip.
bool crosses_diagonal(Point first, Point last, bool wins_lower_tie) {
  if ((first.x > 0) == (last.x > 0)) return false;
  const std::int64_t run = std::abs(last.x - first.x);
  const std::int64_t height =
      first.y * std::abs(last.x) + last.y * std::abs(first.x);  // Times run.
  return std::abs(height) < 8 * run || height == (wins_lower_tie ? 8 : -8) * run;
}

// A line that meets a diamond has an end in it, or crosses its diagonal along the minor axis.
bool leaves_diamond(Point first, Point last) {
  const bool descends = (last.x - first.x) * (last.y - first.y) > 0;
  const bool crosses = is_steep(first, last)
                           ? crosses_diagonal({first.y, first.x}, {last.y, last.x}, true)
                           : crosses_diagonal(first, last, !descends);
  return (crosses || is_in_diamond(first)) && !is_in_diamond(last);
}

}  // namespace

std::int64_t cross(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool is_steep(Point first, Point last) {
  return std::abs(last.x - first.x) < std::abs(last.y - first.y);
}

bool triangle_covers(const std::array<Point, 3>& clockwise, Point center) {
  for (int i = 0; i < 3; ++i) {
    const Point from = clockwise[i];
    const Point to = clockwise[(i + 1) % 3];
    const std::int64_t side = cross(from, to, center);
    const bool top = from.y == to.y && to.x > from.x;
    const bool left = to.y < from.y;
    if (side < 0 || (side == 0 && !top && !left)) return false;
  }
  return true;
}

// A wide line is that many thin ones, a pixel apart.
bool line_covers(Point first, Point last, int width, Point center) {
  for (int offset = -8 * (width - 1); offset <= 8 * (width - 1); offset += 16) {
    Point origin = center;
    (is_steep(first, last) ? origin.x : origin.y) -= offset;
    const auto relative = [&](Point end) { return Point{end.x - origin.x, end.y - origin.y}; };
    if (leaves_diamond(relative(first), relative(last))) return true;
  }
  return false;
}

}  // namespace touchstone::model
