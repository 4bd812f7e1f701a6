// The part of clip space that a draw shows, and where that lies on the target.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"
#include "geometry/polygon_clipper.hpp"
#include "touchstone/clip_space.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone::geometry {

/// x, y, z and w.
using Homogeneous = Position<4>;

/// The dimensions of such a position followed by a vertex program's clip distances.
inline constexpr std::size_t with_distances = 4 + max_clip_planes;

/// The planes that a position lies outside, a bit for each.
struct Outside {
  std::uint32_t clipping = 0;  ///< Of ViewVolume::planes(), and from the top, of clip distances.
  std::uint8_t sides = 0;      ///< Of the viewport's four sides, which a scissor stands in for.

  static Outside everything() { return {0xFFFFFFFF, 0xFF}; }
  void add(const std::array<float, max_clip_planes>& clip_distances);
  [[nodiscard]] bool any() const { return (clipping | sides) != 0; }
};

class ViewVolume {
 public:
  /// Throws Error, naming the member, if `space` is not valid.
  ViewVolume(const ClipSpace& space, Size target);

  /// Near, far, the draw's own, and the four sides of a guard band around the viewport.
  [[nodiscard]] std::span<const HalfSpace<4>> planes() const { return planes_; }
  /// The same, and then one for each clip distance.
  [[nodiscard]] std::vector<HalfSpace<with_distances>> planes_with_distances() const;
  [[nodiscard]] Outside outside(const Homogeneous& position) const;

  /// Pixels to the right and down, and depth, for each unit of x / w, y / w and z / w.
  [[nodiscard]] const Position<3>& scale() const { return scale_; }
  /// Sets x, y, z and rhw, from a position whose w is positive.
  void project(const Homogeneous& position, Vertex& vertex) const;

  /// `scissor`, less what lies outside the viewport.
  [[nodiscard]] std::optional<Rect> within_viewport(const std::optional<Rect>& scissor) const;

 private:
  Size target_;
  Position<3> scale_{};
  Position<3> center_{};
  std::vector<HalfSpace<4>> planes_;
};

}  // namespace touchstone::geometry
