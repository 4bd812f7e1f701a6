#include "scene/clipper.hpp"

#include <algorithm>

namespace touchstone::pipeline {
namespace {

template <std::size_t count>
std::array<double, count> mix(std::array<double, count> a, const std::array<double, count>& b,
                              double t) {
  for (std::size_t i = 0; i < count; ++i) a[i] += (b[i] - a[i]) * t;
  return a;
}

// Always from the inner end, whichever way the edge is walked.
ClipVertex crossing(const ClipPlane& plane, const ClipVertex& inner, const ClipVertex& outer) {
  const double from = plane.distance(inner.position);
  const double t = from / (from - plane.distance(outer.position));
  return {mix(inner.position, outer.position, t), mix(inner.weights, outer.weights, t),
          ClipVertex::made_by_cut};
}

bool is_inside(const ClipPlane& plane, const ClipVertex& vertex) {
  return plane.distance(vertex.position) >= 0;
}

std::span<ClipVertex> cut(const ClipPlane& plane, std::span<const ClipVertex> outline,
                          std::span<ClipVertex> room) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const ClipVertex& a = outline[i];
    const ClipVertex& b = outline[i + 1 == outline.size() ? 0 : i + 1];
    const bool keeps_a = is_inside(plane, a);
    if (keeps_a) room[count++] = a;
    if (keeps_a != is_inside(plane, b)) {
      room[count++] = keeps_a ? crossing(plane, a, b) : crossing(plane, b, a);
    }
  }
  return room.first(count);
}

}  // namespace

ClipPlane ClipPlane::of(const Portal::Seen& portal) {
  ClipPlane plane{.normal = {-portal.normal.x, -portal.normal.y, -portal.normal.z}};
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

std::span<const ClipVertex> Clipper::clip(std::span<const Vec3> corners) {
  std::size_t side = 0;
  std::span<ClipVertex> outline = std::span(outlines_[side]).first(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    outline[i] = {{corners[i].x, corners[i].y, corners[i].z},
                  {i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0},
                  static_cast<int>(i)};
  }
  for (const ClipPlane& plane : std::span(planes_).first(plane_count_)) {
    if (std::ranges::all_of(outline, [&](const ClipVertex& v) { return is_inside(plane, v); })) {
      continue;
    }
    side = 1 - side;
    outline = cut(plane, outline, outlines_[side]);
  }
  return outline.size() < corners.size() ? std::span<ClipVertex>{} : outline;
}

}  // namespace touchstone::pipeline
