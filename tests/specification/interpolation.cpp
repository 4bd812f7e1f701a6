// Weights and depth, and the detail. Every float operation here is in the order that the rules
// give.
#include <algorithm>
#include <bit>
#include <limits>

#include "specification/rules.hpp"

namespace touchstone::specification {
namespace {

bool comes_before(const Corner& a, const Corner& b) {
  return a.at.y != b.at.y ? a.at.y < b.at.y : a.at.x < b.at.x;
}

float to_float(std::int64_t integer) { return static_cast<float>(static_cast<double>(integer)); }

// What is the same for all of a surface's pixels.
struct Constants {
  Point d1;
  Point d2;
  std::int64_t area;  // A.
  float s;
  float r0;
  float r1;
  float r2;
};

Constants constants(const Surface& surface) {
  const auto& [first, second, third] = surface.corners;
  const Point d1 = second.at - first.at;
  const Point d2 = third.at - first.at;
  const std::int64_t area = cross(d1, d2);
  const float most = std::max({first.rhw, second.rhw, third.rhw});
  return {d1, d2, area, 1 / to_float(area), first.rhw / most, second.rhw / most, third.rhw / most};
}

bool is_wide(Point d1, Point d2) {
  const float area = to_float(d1.x) * to_float(d2.y) - to_float(d1.y) * to_float(d2.x);
  return std::max({std::abs(d1.x), std::abs(d1.y), std::abs(d2.x), std::abs(d2.y)}) >= 1 << 22 ||
         std::abs(area) > 0x1p31F - 0x1p23F;
}

float rhw_at_origin(const Surface& surface) {
  const auto [d1, d2, area, s, r0, r1, r2] = constants(surface);
  const Point p = Point{} - surface.corners[0].at;
  const auto e1 = static_cast<double>(cross(p, d2));
  const auto e2 = static_cast<double>(cross(d1, p));
  const double q1 = double{r1} - r0;
  const double q2 = double{r2} - r0;
  return static_cast<float>(r0 + (q1 * e1 + q2 * e2) / static_cast<double>(area));
}

}  // namespace

Surface triangle_surface(Triangle triangle) {
  std::ranges::sort(triangle, comes_before);
  return {triangle};
}

Surface line_surface(Corner first, Corner last) {
  if (comes_before(last, first)) std::swap(first, last);
  Corner third = first;
  third.at = first.at + minor_step(first.at, last.at);
  return {.corners = {first, last, third}, .is_line = true};
}

Weights weights(const Surface& surface, Point place) {
  const auto& [first, second, third] = surface.corners;
  const auto [d1, d2, area, s, r0, r1, r2] = constants(surface);
  const Point p = place - first.at;
  std::int64_t exact1 = cross(p, d2);
  std::int64_t exact2 = cross(d1, p);
  if (surface.is_line) {
    exact1 = std::clamp(exact1, std::min<std::int64_t>(area, 0), std::max<std::int64_t>(area, 0));
    exact2 = 0;
  }
  const float e0 = to_float(area - exact1 - exact2);
  const float e1 = to_float(exact1);
  const float e2 = to_float(exact2);

  const float depth = first.z + (((second.z - first.z) * s) * e1 + ((third.z - first.z) * s) * e2);
  const bool are_equal = first.rhw == second.rhw && first.rhw == third.rhw;
  const float k = are_equal ? s : 1 / (e0 * r0 + e1 * r1 + e2 * r2);
  const float most = std::max({first.rhw, second.rhw, third.rhw});
  return {.depth = saturate(depth),
          .w1 = (e1 * r1) * k,
          .w2 = (e2 * r2) * k,
          .l1 = e1 * s,
          .l2 = e2 * s,
          .rhw = (r0 + ((r1 - r0) * (e1 * s) + (r2 - r0) * (e2 * s))) * most};
}

float rho2(const Surface& surface, int stage, Size texels, PixelPosition pixel) {
  const Triangle& corners = surface.corners;
  const Constants c = constants(surface);
  const auto along_x = [&](float f1, float f2) {
    return (f1 * to_float(c.d2.y) + f2 * to_float(-c.d1.y)) * (c.s * 16);
  };
  const auto along_y = [&](float f1, float f2) {
    return (f1 * to_float(-c.d2.x) + f2 * to_float(c.d1.x)) * (c.s * 16);
  };

  const float q1 = c.r1 - c.r0;
  const float q2 = c.r2 - c.r0;
  const float wx = along_x(q1, q2);
  const float wy = along_y(q1, q2);
  const auto left = static_cast<float>(pixel.x - pixel.x % 2);
  const auto top = static_cast<float>(pixel.y - pixel.y % 2);
  const float dx = left - to_float(corners[0].at.x) / 16;
  const float dy = top - to_float(corners[0].at.y) / 16;
  const float w = !surface.is_line && is_wide(c.d1, c.d2)
                      ? (rhw_at_origin(surface) + wy * top) + wx * left
                      : (c.r0 + wy * dy) + wx * dx;
  if (!(w > 0 && w + wx > 0 && w + wy > 0)) return std::numeric_limits<float>::infinity();

  const auto differences = [&](float Uv::*axis, int side) {
    const float start = corners[0].uv[stage].*axis;
    const float f1 = (corners[1].uv[stage].*axis - start) * static_cast<float>(side) * c.r1;
    const float f2 = (corners[2].uv[stage].*axis - start) * static_cast<float>(side) * c.r2;
    const float twist = (f1 * q2 - f2 * q1) * (c.s * 256);
    return std::pair(along_x(f1, f2) * c.r0 + twist * dy, along_y(f1, f2) * c.r0 - twist * dx);
  };
  const auto [ux, uy] = differences(&Uv::u, texels.width);
  const auto [vx, vy] = differences(&Uv::v, texels.height);
  const float cx = 1 / std::max(w * (w + wx), 0x1p-100F);
  const float cy = 1 / std::max(w * (w + wy), 0x1p-100F);
  const auto square = [](float value) { return value * value; };
  return std::max(square(ux * cx) + square(vx * cx), square(uy * cy) + square(vy * cy));
}

int detail(float rho2, const Filter& filter) {
  const int l = std::bit_cast<std::int32_t>(rho2) - std::bit_cast<std::int32_t>(1.0F);
  const float t = static_cast<float>(l & ((1 << 23) - 1)) * 0x1p-23F;
  const int log = (l >> 23) * 16384 + static_cast<int>(t * (23323 + t * (-9631 + t * 2692)));
  return std::clamp(log + round(filter.level_bias * 32768), round(filter.min_level * 32768),
                    round(filter.max_level * 32768));
}

}  // namespace touchstone::specification
