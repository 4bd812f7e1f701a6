#include "scene/objects/sun.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/primitives.hpp"
#include "core/vector_math.hpp"

namespace touchstone::pipeline {

SunGauge::SunGauge(const std::optional<SunProbe>& probe, Size screen) {
  if (!probe || !is_finite(probe->point)) return;
  point_ = probe->point;
  const float margin =
      std::min({probe->limit, point_.x, point_.y, static_cast<float>(screen.width) - point_.x,
                static_cast<float>(screen.height) - point_.y});
  visibility_ = std::max(0.0F, margin);
}

void SunGauge::cover(const Draw& draw) {
  if (is_thin(draw.primitive)) return;
  const std::size_t count = primitive_count(draw);
  const auto pixel = [&](std::uint32_t i) { return Vec2{draw.vertices[i].x, draw.vertices[i].y}; };
  for (std::size_t i = 0; i < count && visibility_ > 0; ++i) {
    const auto [a, b, c] = primitive_vertices(draw, i);
    const std::array corners{pixel(a), pixel(b), pixel(c)};
    if (is_near(corners)) cover(corners);
  }
}

bool SunGauge::is_near(const std::array<Vec2, 3>& corners) const {
  const auto spans = [&](float Vec2::*axis) {
    const float a = corners[0].*axis;
    const float b = corners[1].*axis;
    const float c = corners[2].*axis;
    return std::min(std::min(a, b), c) - visibility_ <= point_.*axis &&
           point_.*axis <= visibility_ + std::max(std::max(a, b), c);
  };
  return spans(&Vec2::x) && spans(&Vec2::y);
}

void SunGauge::cover(std::array<Vec2, 3> corners) {
  if (cross(corners[1] - corners[0], corners[2] - corners[0]) > 0)
    std::swap(corners[1], corners[2]);
  int inside = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 edge = corners[(i + 1) % corners.size()] - corners[i];
    const Vec2 to_sun = point_ - corners[i];
    if (cross(edge, to_sun) < 0) {
      ++inside;
    } else if (const float along = dot(to_sun, edge); along > 0) {
      const Vec2 gap = edge * std::min(1.0F, along / dot(edge, edge)) - to_sun;
      const float distance = std::abs(gap.y) + std::abs(gap.x);
      if (visibility_ <= distance) return;
      visibility_ = distance;
    }
  }
  if (inside == 3) visibility_ = 0;
}

}  // namespace touchstone::pipeline
