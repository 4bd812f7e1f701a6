// Fits the boxes of the shadow maps: four cascades along the view, and one around the cockpit.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/thread_pool.hpp"
#include "looks/extent.hpp"
#include "looks/shader_interface.hpp"

namespace touchstone::looks {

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

/// A row of a matrix that acts on (x, y, z, 1).
using Row = std::array<double, 4>;
/// Along a map's columns, and along its rows.
using MapArea = std::array<Stretch, 2>;

/// A cube that faces the light, and the part of its map that is worth drawing.
struct ShadowBox {
  double texel = 0;  ///< Its side, in camera space.
  /// From camera space to a column and row of the map, and to a depth that runs from 0 to 1 along
  /// the light.
  std::array<Row, 3> from_camera{};
  MapArea lookups{};  ///< Where a lookup can both happen and meet a caster.
  Rect texels{};      ///< That those lookups read.
  std::vector<const ShadowCaster*> casters{};
};

using ShadowBoxes = std::array<std::optional<ShadowBox>, shadow_map_count>;

/// The view depth at which a cascade ends.
double cascade_end(const ShadowDetail& detail, const ShadowView& view, std::size_t cascade);

/// A map has no box if it can shade nothing. The boxes point into the frame's casters.
ShadowBoxes fit_shadow_boxes(const Frame& frame, const LookSettings& settings, ThreadPool& threads);

}  // namespace touchstone::looks
