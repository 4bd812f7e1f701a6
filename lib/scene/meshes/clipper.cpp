#include "scene/meshes/clipper.hpp"

namespace touchstone::pipeline {

HalfSpace kept_by(const Portal::Seen& portal) {
  HalfSpace plane{.normal = {-portal.normal.x, -portal.normal.y, -portal.normal.z}};
  plane.offset = -plane.distance({portal.point.x, portal.point.y, portal.point.z});
  return plane;
}

Clipper::Clipper(const Projection& view) {
  add({{0, 0, 1}, -view.camera().near});
  // The divisor is `fixed` plus `slope` times z.
  const double fixed = view.divisor(0);
  const double slope = view.camera().orthographic ? 0 : 1;
  const auto add_side = [&](double x, double y, double bound) {
    add({{x, y, bound * slope}, bound * fixed});
  };
  add_side(1, 0, -view.bounds().left);
  add_side(-1, 0, view.bounds().right);
  add_side(0, 1, -view.bounds().top);
  add_side(0, -1, view.bounds().bottom);
  if (view.camera().orthographic) add({{0, 0, -1}, view.far()});
}

std::span<const ClippedCorner> Clipper::clip(std::span<const Vec3> corners) {
  std::array<geometry::Position<3>, 3> positions{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    positions[i] = {corners[i].x, corners[i].y, corners[i].z};
  }
  return clipper_.clip(std::span(positions).first(corners.size()),
                       std::span(planes_).first(plane_count_));
}

}  // namespace touchstone::pipeline
