// Cuts triangles, lines and points by planes, in any number of dimensions.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace touchstone::geometry {

/// In double precision: a floor far larger than the near plane's distance would otherwise miss the
/// screen's sides.
template <std::size_t dimensions>
using Position = std::array<double, dimensions>;

/// A corner of what is left of a primitive.
template <std::size_t dimensions>
struct ClippedCorner {
  static constexpr int made_by_cut = -1;

  Position<dimensions> position;
  std::array<double, 2> weights;  ///< Of the primitive's second and third corners.
  int corner;                     ///< Which of the primitive's this is, or `made_by_cut`.
};

/// The side of a plane that is kept.
template <std::size_t dimensions>
struct HalfSpace {
  Position<dimensions> normal{};
  double offset = 0;

  /// Negative outside.
  [[nodiscard]] double distance(const Position<dimensions>& position) const {
    double sum = normal[0] * position[0];
    for (std::size_t i = 1; i < dimensions; ++i) sum += normal[i] * position[i];
    return sum + offset;
  }
};

/// Primitives that share an edge get the same bits where it is cut, so they meet without a crack.
template <std::size_t dimensions>
class PolygonClipper {
 public:
  using Corner = ClippedCorner<dimensions>;
  using Plane = HalfSpace<dimensions>;

  /// What `planes`, taken in order, leave of one to three corners: a fan, or for a line the first
  /// two. It is valid until the next call.
  std::span<const Corner> clip(std::span<const Position<dimensions>> corners,
                               std::span<const Plane> planes) {
    outline_.clear();
    for (int i = 0; i < static_cast<int>(corners.size()); ++i) {
      outline_.push_back({corners[i], {i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0}, i});
    }
    for (const Plane& plane : planes) {
      const auto is_inside = [&](const Corner& corner) { return keeps(plane, corner); };
      if (!std::ranges::all_of(outline_, is_inside)) cut(plane);
    }
    return outline_.size() < corners.size() ? std::span<const Corner>{} : outline_;
  }

 private:
  static bool keeps(const Plane& plane, const Corner& corner) {
    return plane.distance(corner.position) >= 0;
  }

  template <std::size_t count>
  static Position<count> mix(Position<count> a, const Position<count>& b, double t) {
    for (std::size_t i = 0; i < count; ++i) a[i] += (b[i] - a[i]) * t;
    return a;
  }

  // Always from the inner end, whichever way the edge is walked.
  static Corner crossing(const Plane& plane, const Corner& inner, const Corner& outer) {
    const double from = plane.distance(inner.position);
    const double t = from / (from - plane.distance(outer.position));
    return {mix(inner.position, outer.position, t), mix(inner.weights, outer.weights, t),
            Corner::made_by_cut};
  }

  void cut(const Plane& plane) {
    kept_.clear();
    for (std::size_t i = 0; i < outline_.size(); ++i) {
      const Corner& a = outline_[i];
      const Corner& b = outline_[i + 1 == outline_.size() ? 0 : i + 1];
      const bool keeps_a = keeps(plane, a);
      if (keeps_a) kept_.push_back(a);
      if (keeps_a != keeps(plane, b)) {
        kept_.push_back(keeps_a ? crossing(plane, a, b) : crossing(plane, b, a));
      }
    }
    std::swap(outline_, kept_);
  }

  std::vector<Corner> outline_;
  std::vector<Corner> kept_;
};

}  // namespace touchstone::geometry
