// Coverage: the pixels of triangles, points and lines.
#include <algorithm>
#include <map>
#include <tuple>

#include "specification/rules.hpp"

namespace touchstone::specification {
namespace {

// Of an edge of a clockwise triangle.
bool is_inside(Point from, Point to, Point p) {
  const bool is_top = to.y == from.y && to.x > from.x;
  const bool is_left = to.y < from.y;
  const std::int64_t side = cross(to - from, p - from);
  return side > 0 || (side == 0 && (is_top || is_left));
}

// Whether `end`, moved left by a tiny e and up by e * e, lies further along `direction` than all of
// the diamond around the origin. The three numbers are the multiples of 1, e and e * e.
bool is_beyond_diamond(Point end, Point direction) {
  const std::int64_t reach = 8 * std::max(std::abs(direction.x), std::abs(direction.y));
  const std::int64_t along = end.x * direction.x + end.y * direction.y;
  return std::tuple(along - reach, -direction.x, -direction.y) > std::tuple(0, 0, 0);
}

// A line misses a diamond only if it lies beyond one of its sides, or the diamond is beside it.
bool meets_diamond(Point first, Point last) {
  const Point d = last - first;
  const std::array<Point, 6> directions{
      {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}, {d.y, -d.x}, {-d.y, d.x}}};
  return std::ranges::none_of(directions, [&](Point direction) {
    return is_beyond_diamond(first, direction) && is_beyond_diamond(last, direction);
  });
}

bool leaves_diamond(Point first, Point last, PixelPosition pixel) {
  const Point from = first - center(pixel);
  const Point to = last - center(pixel);
  return meets_diamond(from, to) && !meets_diamond(to, to);
}

}  // namespace

Point sample_point(PixelPosition pixel, int samples, int sample) {
  // In sixteenths from the pixel's top-left corner, as Vulkan lists them.
  static const std::map<int, std::vector<Point>> positions{
      {1, {{8, 8}}},
      {2, {{12, 12}, {4, 4}}},
      {4, {{6, 2}, {14, 6}, {2, 10}, {10, 14}}},
      {8, {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}}};
  return center(pixel) - Point{8, 8} + positions.at(samples)[sample];
}

unsigned covered_samples(const Triangle& triangle, PixelPosition pixel, int samples) {
  auto [a, b, c] = std::tuple(triangle[0].at, triangle[1].at, triangle[2].at);
  if (cross(b - a, c - a) < 0) std::swap(b, c);
  unsigned covered = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const Point p = sample_point(pixel, samples, sample);
    if (is_inside(a, b, p) && is_inside(b, c, p) && is_inside(c, a, p)) covered |= 1U << sample;
  }
  return covered;
}

std::vector<PixelPosition> triangle_pixels(const Triangle& triangle, Size target, int samples) {
  const auto [a, b, c] = std::tuple(triangle[0].at, triangle[1].at, triangle[2].at);
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  std::vector<PixelPosition> pixels;
  for (int y = std::max(static_cast<int>(top / 16), 0); y <= bottom / 16 + 1 && y < target.height;
       ++y) {
    for (int x = std::max(static_cast<int>(left / 16), 0); x <= right / 16 + 1 && x < target.width;
         ++x) {
      if (covered_samples(triangle, {x, y}, samples) != 0) pixels.push_back({x, y});
    }
  }
  return pixels;
}

std::array<Triangle, 2> point_triangles(const Corner& vertex, float point_size) {
  const int half = round(point_size * 8);
  const auto corner = [&](int dx, int dy) {
    Corner moved = vertex;
    moved.at = vertex.at + Point{dx, dy};
    return moved;
  };
  return {{{corner(-half, -half), corner(half, -half), corner(half, half)},
           {corner(-half, -half), corner(half, half), corner(-half, half)}}};
}

Point minor_step(Point first, Point last) {
  const bool is_steep = std::abs(last.x - first.x) < std::abs(last.y - first.y);
  return is_steep ? Point{1, 0} : Point{0, 1};
}

std::vector<PixelPosition> line_pixels(Point first, Point last, float line_width, Size target) {
  const int n = std::max(round(line_width), 1);
  const Point step = minor_step(first, last);
  const Point shift{step.x * 8 * (n - 1), step.y * 8 * (n - 1)};
  const auto [dx, dy] = std::pair(static_cast<int>(step.x), static_cast<int>(step.y));
  std::vector<PixelPosition> pixels;
  for (int y = -dy * (n - 1); y < target.height; ++y) {
    for (int x = -dx * (n - 1); x < target.width; ++x) {
      if (!leaves_diamond(first - shift, last - shift, {x, y})) continue;
      for (int i = 0; i < n; ++i) pixels.push_back({x + i * dx, y + i * dy});
    }
  }
  std::erase_if(pixels, [&](PixelPosition p) {
    return p.x < 0 || p.y < 0 || p.x >= target.width || p.y >= target.height;
  });
  return pixels;
}

}  // namespace touchstone::specification
