// A triangle's winding and depth slope on the screen. They come from its homogeneous corners, so
// they hold for whatever clipping leaves of it.
#pragma once

#include <array>
#include <optional>

#include "geometry/view_volume.hpp"
#include "touchstone/state.hpp"

namespace touchstone::geometry {

/// What a DepthBias comes to for one triangle.
struct DepthOffset {
  double depth = 0;
  double error = 0;  ///< As in VertexMark, like the next.
  float steps = 0;

  void apply(Vertex& vertex, VertexMark& mark) const;
};

class TrianglePlane {
 public:
  /// `scale` is as ViewVolume's.
  TrianglePlane(const std::array<Homogeneous, 3>& corners, const Position<3>& scale);

  /// None if it has no area.
  [[nodiscard]] std::optional<Winding> winding() const;
  [[nodiscard]] DepthOffset offset(const DepthBias& bias) const;

 private:
  double area_ = 0;   ///< Only its sign matters: positive if clockwise.
  double per_x_ = 0;  ///< The size of the depth's change over one pixel.
  double per_y_ = 0;
};

}  // namespace touchstone::geometry
