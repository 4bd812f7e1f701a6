#include "geometry/triangle_plane.hpp"

#include <algorithm>
#include <cmath>

#include "core/triangles.hpp"

namespace touchstone::geometry {
namespace {

// The determinant of the corners' coordinates a, b and w.
double determinant(const std::array<Homogeneous, 3>& corners, std::size_t a, std::size_t b) {
  const auto& [p, q, r] = corners;
  return p[3] * (q[a] * r[b] - q[b] * r[a]) + q[3] * (r[a] * p[b] - r[b] * p[a]) +
         r[3] * (p[a] * q[b] - p[b] * q[a]);
}

float limited(double value) {
  return static_cast<float>(std::clamp<double>(value, -coordinate_limit, coordinate_limit));
}

}  // namespace

void DepthOffset::apply(Vertex& vertex, VertexMark& mark) const {
  vertex.z = limited(vertex.z + depth);
  mark.depth_error = limited(mark.depth_error + error);
  mark.depth_steps = limited(double{mark.depth_steps} + steps);
}

TrianglePlane::TrianglePlane(const std::array<Homogeneous, 3>& corners, const Position<3>& scale) {
  const double area = determinant(corners, 0, 1);
  const double per_x = std::abs(determinant(corners, 2, 1) * scale[2] / (area * scale[0]));
  const double per_y = std::abs(determinant(corners, 0, 2) * scale[2] / (area * scale[1]));
  if (!std::isfinite(per_x + per_y)) return;
  area_ = area * scale[0] * scale[1];
  per_x_ = limited(per_x);
  per_y_ = limited(per_y);
}

std::optional<Winding> TrianglePlane::winding() const {
  if (area_ == 0) return std::nullopt;
  return area_ > 0 ? Winding::clockwise : Winding::counter_clockwise;
}

DepthOffset TrianglePlane::offset(const DepthBias& bias) const {
  const double slope = std::max(per_x_, per_y_);
  double depth = bias.slope * slope + bias.constant * depth_bias_step;
  if (bias.clamp > 0) depth = std::min<double>(depth, bias.clamp);
  if (bias.clamp < 0) depth = std::max<double>(depth, bias.clamp);
  // A GPU may take the length of the gradient for the slope.
  const double longer = std::sqrt(per_x_ * per_x_ + per_y_ * per_y_) - slope;
  return {depth, std::abs(bias.slope) * longer, bias.constant};
}

}  // namespace touchstone::geometry
