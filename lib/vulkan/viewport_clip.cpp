#include "vulkan/viewport_clip.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace touchstone::vulkan {
namespace {

constexpr std::int64_t steps = 1 << reference_subpixel_bits;

using Point = std::array<double, 2>;  // In sub-pixel steps.

// The position of the border that lies before a pixel.
constexpr std::int64_t border(int pixel) { return pixel * steps - steps / 2; }

// Keeps the side of `limit` on `axis` that `sign` points to.
std::vector<Point> cut_at(const std::vector<Point>& polygon, std::size_t axis, std::int64_t limit,
                          double sign) {
  const auto inside = [&](const Point& p) { return sign * (p[axis] - static_cast<double>(limit)); };
  std::vector<Point> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    Point a = polygon[i];
    Point b = polygon[(i + 1) % polygon.size()];
    if (inside(a) >= 0) kept.push_back(a);
    if ((inside(a) >= 0) == (inside(b) >= 0)) continue;
    if (inside(a) < 0) std::swap(a, b);  // So that the edge's other triangle finds the same point.
    const double t = inside(a) / (inside(a) - inside(b));
    kept.push_back({a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])});
  }
  return kept;
}

double doubled_area(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

Point position(const Corner& corner) {
  return {static_cast<double>(corner.x), static_cast<double>(corner.y)};
}

}  // namespace

bool lies_inside(const Triangle& triangle, const Box& viewport) {
  return std::ranges::all_of(triangle, [&](const Corner& corner) {
    return corner.x >= border(viewport.left) && corner.x <= border(viewport.right) &&
           corner.y >= border(viewport.top) && corner.y <= border(viewport.bottom);
  });
}

std::vector<CutCorner> cut(const Triangle& triangle, const Box& viewport) {
  const Point a = position(triangle[0]);
  const Point b = position(triangle[1]);
  const Point c = position(triangle[2]);
  std::vector<Point> polygon = cut_at({a, b, c}, 0, border(viewport.left), 1);
  polygon = cut_at(polygon, 0, border(viewport.right), -1);
  polygon = cut_at(polygon, 1, border(viewport.top), 1);
  polygon = cut_at(polygon, 1, border(viewport.bottom), -1);

  const double area = doubled_area(a, b, c);
  if (area == 0) return {};  // Too thin for doubles to tell.
  std::vector<CutCorner> corners;
  for (Point p : polygon) {
    constexpr double finer = 256.0 / steps;
    for (double& coordinate : p) coordinate = std::nearbyint(coordinate * finer) / finer;
    corners.push_back({static_cast<float>(p[0] / steps),
                       static_cast<float>(p[1] / steps),
                       {doubled_area(p, b, c) / area, doubled_area(p, c, a) / area,
                        doubled_area(p, a, b) / area}});
  }
  return corners;
}

}  // namespace touchstone::vulkan
