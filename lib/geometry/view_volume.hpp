// The part of clip space that a draw shows, and where that lies on the target.
#pragma once

#include <array>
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

/// The same as a vertex has it.
using ClipPosition = std::array<float, 4>;

/// What a position lies outside, a bit for each. The lowest are for ViewVolume::planes(), in order.
using Outside = std::uint32_t;

namespace outside {
inline constexpr Outside first_distance = 1 << 16;  ///< The other clip distances follow it.
/// Those that clipping cuts by.
inline constexpr Outside planes = (first_distance << max_clip_planes) - 1;
// The viewport's sides, which a scissor stands in for.
inline constexpr Outside left = 1 << 24;
inline constexpr Outside right = 1 << 25;
inline constexpr Outside bottom = 1 << 26;
inline constexpr Outside top = 1 << 27;
inline constexpr Outside sides = left | right | bottom | top;
inline constexpr Outside at_eye = 1 << 28;  ///< Its w is not above 0.
inline constexpr Outside not_finite = 1 << 29;
}  // namespace outside

class ViewVolume {
 public:
  /// Throws Error, naming the member, if `space` is not valid. Edges that end within `band`
  /// pixels of the viewport are not cut, so they stay where they are.
  ViewVolume(const ClipSpace& space, Size target, double band = 1024);

  /// Near, far, the draw's own, and the four sides of a guard band around the viewport.
  [[nodiscard]] std::span<const HalfSpace<4>> planes() const {
    return std::span(planes_).first(plane_count_);
  }
  /// The bits of Outside for those four.
  [[nodiscard]] Outside guard_band() const { return 15U << (plane_count_ - 4); }
  /// The planes, and then one for each clip distance.
  [[nodiscard]] std::vector<HalfSpace<with_distances>> planes_with_distances() const;

  /// Pixels to the right and down, and depth, for each unit of x / w, y / w and z / w.
  [[nodiscard]] const Position<3>& scale() const { return scale_; }
  /// The pixel and depth where those are 0.
  [[nodiscard]] const Position<3>& center() const { return center_; }

  /// How many pixels a line on the screen stays beyond a side of the viewport. Under 0 if it may be
  /// in view.
  [[nodiscard]] double distance_to(const Position<2>& from, const Position<2>& to) const;

  /// `scissor`, less what lies outside the viewport.
  [[nodiscard]] std::optional<Rect> within_viewport(const std::optional<Rect>& scissor) const;

 private:
  Size target_;
  Position<3> scale_{};
  Position<3> center_{};
  std::array<HalfSpace<4>, 6 + max_clip_planes> planes_;
  std::size_t plane_count_ = 0;
};

}  // namespace touchstone::geometry
