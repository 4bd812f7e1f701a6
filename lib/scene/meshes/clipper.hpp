// Cuts triangles, lines and points by planes in the camera's frame.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "geometry/polygon_clipper.hpp"
#include "touchstone/camera.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone::pipeline {

using ClippedCorner = geometry::ClippedCorner<3>;
using HalfSpace = geometry::HalfSpace<3>;

inline Vec3 point_of(const ClippedCorner& corner) {
  const auto [x, y, z] = corner.position;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

/// All but the side that the portal's normal points to.
HalfSpace kept_by(const Portal::Seen& portal);

class Clipper {
 public:
  /// With no planes.
  Clipper() = default;
  /// With the near, left, right, top and bottom planes, in that order, and any far plane.
  explicit Clipper(const Projection& view);

  /// Adds one plane, the last, to a clipper made as above.
  void add(const HalfSpace& plane) { planes_.at(plane_count_++) = plane; }

  /// As PolygonClipper::clip.
  std::span<const ClippedCorner> clip(std::span<const Vec3> corners);

 private:
  std::array<HalfSpace, 7> planes_{};
  std::size_t plane_count_ = 0;
  geometry::PolygonClipper<3> clipper_;
};

}  // namespace touchstone::pipeline
