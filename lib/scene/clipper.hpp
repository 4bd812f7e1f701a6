// Cuts triangles, lines and points by planes in the camera's frame.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "touchstone/camera.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone::pipeline {

/// In double precision: a floor far larger than `near` would otherwise miss the screen's sides.
struct ClipVertex {
  static constexpr int made_by_cut = -1;

  std::array<double, 3> position;
  std::array<double, 2> weights;  ///< Of the second and third corners.
  int corner;                     ///< Which one this is, or `made_by_cut`.

  [[nodiscard]] Vec3 point() const {
    return {static_cast<float>(position[0]), static_cast<float>(position[1]),
            static_cast<float>(position[2])};
  }
};

struct ClipPlane {
  std::array<double, 3> normal{};
  double offset = 0;

  /// Removes the side that the portal's normal points to.
  static ClipPlane of(const Portal::Seen& portal);

  /// Negative outside.
  [[nodiscard]] double distance(const std::array<double, 3>& p) const {
    return normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2] + offset;
  }
};

/// Primitives that share an edge get the same bits where it is cut, so they meet without a crack.
class Clipper {
 public:
  /// With no planes.
  Clipper() = default;
  /// With the near, left, right, top and bottom planes, in that order, and any far plane.
  explicit Clipper(const Projection& view);

  /// Adds one plane, the last, to a clipper made as above.
  void add(const ClipPlane& plane) { planes_.at(plane_count_++) = plane; }

  /// What is left of one to three corners, valid until the next call: a fan, or for a line the
  /// first two.
  std::span<const ClipVertex> clip(std::span<const Vec3> corners);

 private:
  // Ten would do in exact arithmetic; whatever the rounding, a cut adds at most half as many.
  using Outline = std::array<ClipVertex, 42>;

  std::array<ClipPlane, 7> planes_{};
  std::size_t plane_count_ = 0;
  std::array<Outline, 2> outlines_{};
};

}  // namespace touchstone::pipeline
