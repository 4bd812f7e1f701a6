// The smallest box around some points.
#pragma once

#include <algorithm>

#include "core/vector_math.hpp"
#include "touchstone/space.hpp"

namespace touchstone {

/// Until it is given a point, its box is the origin.
class BoxBuilder {
 public:
  void add(Vec3 point);
  [[nodiscard]] const BoundingBox& box() const { return box_; }
  [[nodiscard]] Vec3 middle() const { return box_.least * 0.5F + box_.greatest * 0.5F; }
  [[nodiscard]] Vec3 half_extents() const { return box_.greatest * 0.5F - box_.least * 0.5F; }

 private:
  BoundingBox box_{};
  bool empty_ = true;
};

inline void BoxBuilder::add(Vec3 point) {
  if (empty_) box_ = {point, point};
  empty_ = false;
  const auto [least, greatest] = box_;
  box_.least = {std::min(least.x, point.x), std::min(least.y, point.y), std::min(least.z, point.z)};
  box_.greatest = {std::max(greatest.x, point.x), std::max(greatest.y, point.y),
                   std::max(greatest.z, point.z)};
}

}  // namespace touchstone
