// Where the points of a lit draw lie in camera space, which says what light and shadow it can get.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "touchstone/enhancements.hpp"

namespace touchstone::looks {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The numbers from `low` to `high`. It starts with none, and ignores NaN.
struct Stretch {
  double low = unbounded;
  double high = -unbounded;

  void add(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] Stretch grown(double by) const { return {low - by, high + by}; }
  [[nodiscard]] Stretch within(Stretch other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
};

/// Along x, y and z.
using Extent = std::array<Stretch, 3>;

inline Extent extent_of(std::span<const SurfacePoint> points) {
  Extent extent;
  for (const SurfacePoint& point : points) {
    for (std::size_t axis = 0; axis < extent.size(); ++axis) extent[axis].add(point.position[axis]);
  }
  return extent;
}

}  // namespace touchstone::looks
