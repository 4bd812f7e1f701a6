#include "vulkan/triangles/viewport_clip.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/polygon_clipper.hpp"

namespace touchstone::vulkan {
namespace {

using Point = geometry::Position<2>;  // In sub-pixel steps.

double doubled_area(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

Point position(const Corner& corner) {
  return {static_cast<double>(corner.x), static_cast<double>(corner.y)};
}

std::array<geometry::HalfSpace<2>, 4> sides_of(const Box& viewport) {
  const auto at = [](int pixel) { return static_cast<double>(border_before(pixel)); };
  return {{{{1, 0}, -at(viewport.left)},
           {{-1, 0}, at(viewport.right)},
           {{0, 1}, -at(viewport.top)},
           {{0, -1}, at(viewport.bottom)}}};
}

}  // namespace

bool lies_inside(const Triangle& triangle, const Box& viewport) {
  return std::ranges::all_of(triangle, [&](const Corner& corner) {
    return corner.x >= border_before(viewport.left) && corner.x <= border_before(viewport.right) &&
           corner.y >= border_before(viewport.top) && corner.y <= border_before(viewport.bottom);
  });
}

std::vector<CutCorner> cut(const Triangle& triangle, const Box& viewport, int subpixel_bits) {
  const std::array points{position(triangle[0]), position(triangle[1]), position(triangle[2])};
  const auto& [a, b, c] = points;
  const double area = doubled_area(a, b, c);
  if (area == 0) return {};  // Too thin for doubles to tell.

  const double finer = static_cast<double>(1 << subpixel_bits) / pixel_steps;
  geometry::PolygonClipper<2> clipper;
  std::vector<CutCorner> corners;
  for (const auto& corner : clipper.clip(points, sides_of(viewport))) {
    Point p = corner.position;
    for (double& coordinate : p) coordinate = std::nearbyint(coordinate * finer) / finer;
    corners.push_back({static_cast<float>(p[0] / pixel_steps),
                       static_cast<float>(p[1] / pixel_steps),
                       {doubled_area(p, b, c) / area, doubled_area(p, c, a) / area,
                        doubled_area(p, a, b) / area}});
  }
  return corners;
}

}  // namespace touchstone::vulkan
