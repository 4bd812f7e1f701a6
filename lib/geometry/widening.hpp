// Makes triangles of points and lines, where devices do not draw them by their own rules.
// docs/guides/geometry.md says when and how.
#pragma once

#include <optional>
#include <span>

#include "geometry/view_volume.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::geometry {

struct Widening {
  std::span<const float> point_sizes{};  ///< For each vertex, or none for the state's.
  bool rectangular_lines = false;        ///< Without this, lines stay lines.
  bool measures_lines = false;           ///< Whether to put their coordinates in gl_PointCoord.
  bool joined_lines = false;
  // The rest change only what the bounds read.
  bool smooth_points = false;
  bool smooth_lines = false;
  bool multisampled = false;
  std::optional<Liberty> liberty{};
  const ViewVolume* volume = nullptr;  ///< If the draw was in clip space.
};

/// `draw` is of points or lines, in screen space. `origins` gets the vertex of `draw`
/// from which each of the result's came.
Draw widen(const Draw& draw, const Widening& how, std::vector<std::uint32_t>& origins);

}  // namespace touchstone::geometry
