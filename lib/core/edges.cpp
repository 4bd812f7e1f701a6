#include "core/edges.hpp"

#include <algorithm>

namespace touchstone {

Wide doubled_area(const Corner& a, const Corner& b, const Corner& c) {
  return Wide{b.x - a.x} * (c.y - a.y) - Wide{b.y - a.y} * (c.x - a.x);
}

Edges::Edges(const Triangle& triangle, int subpixel_bits)
    : area(doubled_area(triangle[0], triangle[1], triangle[2])) {
  const std::int64_t pixel = std::int64_t{1} << subpixel_bits;
  for (std::size_t i = 0; i < 3; ++i) {
    const Corner& from = triangle[(i + 1) % 3];
    const Corner& to = triangle[(i + 2) % 3];
    const std::int64_t dx = to.x - from.x;
    const std::int64_t dy = to.y - from.y;
    opposite[i] = {-dy * pixel, dx * pixel, Wide{dy} * from.x - Wide{dx} * from.y};
  }
}

Box pixel_bounds(const Triangle& triangle, int subpixel_bits, const Box& clip) {
  const auto [left, right] = std::minmax({triangle[0].x, triangle[1].x, triangle[2].x});
  const auto [top, bottom] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
  const auto after = [&](std::int64_t steps) {
    return static_cast<int>(steps >> subpixel_bits) + 1;
  };
  return intersect(clip, {after(left - 1), after(top - 1), after(right), after(bottom)});
}

}  // namespace touchstone
