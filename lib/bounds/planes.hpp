// Turns the values at a triangle's corners into planes, with what a GPU's floats may lose in them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "bounds/shape.hpp"

namespace touchstone::bounds {

/// How many times the triangle's doubled area its bounding box holds, less the 1 of the best shape.
/// One that is longer than any viewport counts for the share of it that is left after clipping.
inline double thinness(const Outline& outline, int subpixel_bits) {
  const auto extent = [&](std::int64_t Corner::*axis) {
    const auto& [a, b, c] = outline.triangle;
    return static_cast<double>(std::max(a.*axis, std::max(b.*axis, c.*axis)) -
                               std::min(a.*axis, std::min(b.*axis, c.*axis)));
  };
  const double width = extent(&Corner::x);
  const double height = extent(&Corner::y);
  const double whole = width * height / to_double(outline.edges.area) - 1;
  const auto viewport = static_cast<double>(std::int64_t{2} * max_side << subpixel_bits);
  const double length = std::max(width, height);
  return length > viewport ? whole * viewport / length : whole;
}

inline double span(const std::array<double, 3>& values) {
  const auto& [a, b, c] = values;
  return most(a, b, c) - least(a, b, c);
}

/// Makes planes from the values at a triangle's corners.
class PlaneMaker {
 public:
  using Values = std::array<double, 3>;

  PlaneMaker(const Outline& outline, Pixel origin, Size target, const Profile& profile)
      : target_(target), origin_(origin), thinness_(thinness(outline, profile.subpixel_bits)) {
    const Edges& edges = outline.edges;
    const double scale = 1 / to_double(edges.area);
    for (int i = 0; i < 3; ++i) {
      const Edge& edge = edges.opposite[i];
      at_origin_[i] = to_double(edge.at(origin.x, origin.y)) * scale;
      per_x_[i] = static_cast<double>(edge.per_x) * scale;
      per_y_[i] = static_cast<double>(edge.per_y) * scale;
    }
  }

  /// `kept` is the share of the values' span that is left once the triangle has been clipped.
  [[nodiscard]] Plane plane(const Values& values, double kept = 1) const {
    const auto change = [&](const Values& weights) {
      return weights[1] * (values[1] - values[0]) + weights[2] * (values[2] - values[0]);
    };
    const double at_origin = values[0] + change(at_origin_);
    const double per_x = change(per_x_);
    const double per_y = change(per_y_);
    // A GPU works from the corners or, once it has clipped them, from values on the target.
    const double magnitude = std::min(
        most(std::abs(values[0]), std::abs(values[1]), std::abs(values[2])),
        std::abs(at_origin) + std::abs(per_x) * target_.width + std::abs(per_y) * target_.height);
    // It may also count from the target's corner, through terms that cancel.
    const double terms =
        std::abs(per_x) * (origin_.x + tile_side) + std::abs(per_y) * (origin_.y + tile_side);
    return {static_cast<float>(at_origin), static_cast<float>(per_x), static_cast<float>(per_y),
            static_cast<float>((magnitude + terms / 2) * float_error + kept * setup_error(values))};
  }

  /// The greatest value of a plane in the tile, or a little beyond, and on the target.
  [[nodiscard]] static double greatest_nearby(const Plane& plane) {
    return plane.at_origin +
           (std::max(plane.per_x, 0.0F) + std::max(plane.per_y, 0.0F)) * tile_side;
  }

  [[nodiscard]] double greatest_on_target(const Plane& plane) const {
    const auto rise = [](double slope, int origin, int side) {
      return slope * (slope > 0 ? side - origin : -origin);
    };
    return plane.at_origin + rise(plane.per_x, origin_.x, target_.width) +
           rise(plane.per_y, origin_.y, target_.height);
  }

  /// A GPU finds a plane's slopes as differences of products, which cancel in a slanted sliver.
  [[nodiscard]] double setup_error(const Values& values) const {
    return span(values) * thinness_ * float_error;
  }

 private:
  Size target_;
  Pixel origin_;
  double thinness_;
  Values at_origin_{};
  Values per_x_{};
  Values per_y_{};
};

/// The same for attributes in perspective.
class PerspectiveMaker {
 public:
  PerspectiveMaker(const PlaneMaker& maker, const Triangle& triangle)
      : maker_(maker), triangle_(triangle) {
    rhw_ = {triangle[0].rhw, triangle[1].rhw, triangle[2].rhw};
    const Plane unscaled = maker.plane(rhw_);
    // A corner just in front of the camera lies far outside the target, and its rhw may be a
    // thousand times any there. Clipping removes it before the planes are set up.
    const double error = unscaled.error;
    kept_ = std::clamp(
        (maker.greatest_on_target(unscaled) + error) / most(rhw_[0], rhw_[1], rhw_[2]), 0.0, 1.0);
    nearby_rhw_ = std::max(PlaneMaker::greatest_nearby(unscaled), 0.0) + error;
    // Scaled so that the greatest rhw on the target is about 1.
    const double scale = float_error / std::max(error, 1e-30);
    for (double& rhw : rhw_) rhw *= scale;
  }

  [[nodiscard]] Plane rhw() const { return maker_.plane(rhw_, kept_); }

  /// How many pixels a GPU's clipper may move the attributes along an axis of the target, `side`
  /// long. A renderer that snaps exactly cuts its own triangles.
  [[nodiscard]] float clipping_error(std::int64_t Corner::*axis, int side,
                                     const Profile& profile) const {
    // A share of what it cuts off. NVIDIA's is about 2^-19, and this allows half as much again.
    constexpr double loss = 0x1.8p-19;
    std::array<double, 2> cut_off{};  // Before the target, and after it.
    for (const Corner& corner : triangle_) {
      const std::int64_t place = corner.*axis >> profile.subpixel_bits;
      const double beyond =
          static_cast<double>(std::max(-place, place - side)) - profile.guard_band;
      // It works before the division by w, where a corner near the camera is not so far away.
      double& worst = cut_off[place < 0 ? 0 : 1];
      if (beyond > 0) worst = std::max(worst, beyond * std::min(nearby_rhw_ / corner.rhw, 1.0));
    }
    if (profile.snap_error == 0) return 0;
    const auto [less, more] = std::minmax(cut_off[0], cut_off[1]);
    // Where it cuts off both ends, it loses up to 2^-26 of each times the triangle's thinness.
    return static_cast<float>(more * loss + (less > 0 ? less * 0x1p-25 * thinness() : 0));
  }

  [[nodiscard]] UvPlanes uv(Uv Corner::*member) const {
    const auto& [a, b, c] = triangle_;
    const PlaneMaker::Values u{(a.*member).u, (b.*member).u, (c.*member).u};
    const PlaneMaker::Values v{(a.*member).v, (b.*member).v, (c.*member).v};
    return {weighted(u),
            weighted(v),
            {static_cast<float>(span(u) * float_error), static_cast<float>(span(v) * float_error)}};
  }

  [[nodiscard]] std::array<Plane, 2> weights() const {
    // Both corners at the end of a line count as one, or their errors would add and not cancel.
    if (triangle_[1].vertex == triangle_[2].vertex) return {weighted({0, 1, 1}), Plane{}};
    return {weighted({0, 1, 0}), weighted({0, 0, 1})};
  }

  /// The plane of the values times rhw.
  [[nodiscard]] Plane weighted(const PlaneMaker::Values& values) const {
    const auto& [a, b, c] = values;
    Plane plane = maker_.plane({a * rhw_[0], b * rhw_[1], c * rhw_[2]}, kept_);
    // Where rhw is lost in its own error, the value may be any corner's, however far that one is.
    plane.error += static_cast<float>(2 * span(values) * least_divisor);
    return plane;
  }

 private:
  // Its length over its height.
  [[nodiscard]] double thinness() const {
    const auto& [a, b, c] = triangle_;
    const auto side = [](const Corner& from, const Corner& to) {
      return std::array{static_cast<double>(to.x - from.x), static_cast<double>(to.y - from.y)};
    };
    const auto squared = [](const std::array<double, 2>& v) { return v[0] * v[0] + v[1] * v[1]; };
    const auto ab = side(a, b);
    const auto ac = side(a, c);
    return most(squared(ab), squared(ac), squared(side(b, c))) /
           std::max(std::abs(ab[0] * ac[1] - ab[1] * ac[0]), 1.0);
  }

  const PlaneMaker& maker_;
  const Triangle& triangle_;
  PlaneMaker::Values rhw_{};
  double kept_;
  double nearby_rhw_;  // Not scaled.
};

}  // namespace touchstone::bounds
