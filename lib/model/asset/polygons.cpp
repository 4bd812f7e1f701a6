#include "model/asset/polygons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/placing.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

// Keeps the time for a file in proportion to its size.
constexpr std::uint64_t tests_per_corner = 16384;

// In double precision, so that no scale overflows or vanishes.
struct Area {
  double x = 0;
  double y = 0;
  double z = 0;
};

// Twice the area of the triangle, along its normal.
Area area_of(Vec3 a, Vec3 b, Vec3 c) {
  const Area u{double{b.x} - a.x, double{b.y} - a.y, double{b.z} - a.z};
  const Area v{double{c.x} - a.x, double{c.y} - a.y, double{c.z} - a.z};
  return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

// Cuts off one convex corner after another, each with no concave corner inside it.
class EarClipper {
 public:
  EarClipper(std::span<const Vec3> positions, std::span<const std::uint32_t> corners)
      : positions_(positions), corners_(corners), normal_(polygon_normal(positions, corners)) {
    for (std::uint32_t i = 0; i < size(); ++i) {
      if (turn((i + size() - 1) % size(), i, (i + 1) % size()) < 0) concave_.push_back(i);
    }
  }

  [[nodiscard]] bool is_convex() const { return concave_.empty(); }

  void clip(std::vector<std::uint32_t>& triangles) {
    for (std::uint32_t i = 0; i < size(); ++i) next_.push_back((i + 1) % size());
    std::uint32_t before = size() - 1;
    std::uint32_t misses = 0;
    for (std::uint32_t left = size(); left >= 3;) {
      const std::uint32_t tip = next_[before];
      const std::uint32_t after = next_[tip];
      // A polygon that crosses itself may have no ear; then any corner will do.
      if (misses < left && !is_ear(before, tip, after)) {
        ++misses;
        before = tip;
        continue;
      }
      triangles.insert(triangles.end(), {before, tip, after});
      next_[before] = after;
      next_[tip] = tip;
      before = after;
      misses = 0;
      --left;
    }
  }

 private:
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(corners_.size()); }
  [[nodiscard]] Vec3 at(std::uint32_t corner) const { return positions_[corners_[corner]]; }

  // Above 0 for a turn in the polygon's own direction.
  [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const Area area = area_of(at(a), at(b), at(c));
    return area.x * normal_.x + area.y * normal_.y + area.z * normal_.z;
  }

  bool is_ear(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const bool convex = turn(a, b, c) >= 0;
    tests_ += convex ? concave_.size() : 1;
    if (tests_ > tests_per_corner * size()) {
      throw Error(
          fmt::format("a concave face of {} corners is too intricate to triangulate", size()));
    }
    return convex && std::ranges::none_of(concave_, [&](std::uint32_t other) {
             const bool gone = next_[other] == other;
             if (gone || at(other) == at(a) || at(other) == at(b) || at(other) == at(c))
               return false;
             return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
           });
  }

  std::span<const Vec3> positions_;
  std::span<const std::uint32_t> corners_;
  Vec3 normal_;
  std::vector<std::uint32_t> concave_;
  std::vector<std::uint32_t> next_;  // A corner that has been cut off points to itself.
  std::uint64_t tests_ = 0;
};

}  // namespace

Vec3 polygon_normal(std::span<const Vec3> positions, std::span<const std::uint32_t> corners) {
  Area sum;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const Area area =
        area_of(positions[corners[0]], positions[corners[i - 1]], positions[corners[i]]);
    sum = {sum.x + area.x, sum.y + area.y, sum.z + area.z};
  }
  const double size = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
  if (size == 0) return {};
  return narrow(sum.x / size, sum.y / size, sum.z / size);
}

void triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& triangles) {
  triangles.clear();
  if (corners.size() > 3) {
    EarClipper clipper(positions, corners);
    if (!clipper.is_convex()) return clipper.clip(triangles);
  }
  for (std::uint32_t i = 2; i < corners.size(); ++i)
    triangles.insert(triangles.end(), {0, i - 1, i});
}

}  // namespace touchstone
