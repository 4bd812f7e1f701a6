// Fits the boxes of the shadow maps: four cascades along the view, and one around the cockpit.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "touchstone/enhancements.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

struct ShadowDetail {
  int side;
  int taps;                                ///< Along each axis.
  double spacing;                          ///< Between taps, in texels.
  std::array<double, cascade_count> ends;  ///< As view depths, for a near plane at 100.
};

constexpr ShadowDetail shadow_detail(ShadowQuality quality) {
  if (quality == ShadowQuality::low) return {1024, 2, 1, {1500, 6000, 20000, 60000}};
  return {4096, 4, 1.4, {2500, 10000, 35000, 120000}};
}

/// A cube that faces the light, and the part of its map that is worth drawing.
struct ShadowBox {
  double radius = 0;  ///< Half its side.
  /// The rows that take (x, y, z, 1) in camera space to u, v and depth, each 0 to 1 inside it.
  std::array<std::array<double, 4>, 3> from_camera{};
  /// Where a lookup can both happen and meet a caster: the least u and v, then the most. Clearing
  /// a whole map takes longer than most frames' casters do.
  std::array<float, 4> lookups{};
  Rect texels{};  ///< That those lookups read.
  std::vector<const ShadowCaster*> casters{};

  /// `from_camera` after `to_camera`.
  [[nodiscard]] Affine from(const Affine& to_camera) const;
};

using ShadowBoxes = std::array<std::optional<ShadowBox>, shadow_map_count>;

/// The view depth at which a cascade ends.
double cascade_end(const ShadowDetail& detail, const ShadowView& view, std::size_t cascade);

/// A map has no box if it can shade nothing. The boxes point into the frame's casters.
ShadowBoxes fit_shadow_boxes(const Frame& frame, const LookSettings& settings);

}  // namespace touchstone::vulkan
