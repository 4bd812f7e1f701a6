// What every pipeline makes: projected geometry that shares a material, not yet put in order.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "touchstone/enhancements.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::pipeline {

/// Consecutive indices that make triangles, lines or points.
struct IndexRun {
  std::uint32_t first;
  std::uint32_t count;
  Primitive primitive;
  float key;  ///< Where the batch is sorted, each run is an item with this key.
};

struct DrawBatch {
  /// One or two, complete but for the primitive and the indices, which they share.
  std::vector<Draw> passes{};
  Buffer<std::uint32_t> indices{};
  Buffer<IndexRun> runs{};
  bool sorted = false;               ///< Else it is drawn at once.
  bool hides_sun = false;            ///< With its first pass.
  bool solid_at_full_alpha = false;  ///< As in Material.
};

/// Replaces the surface points of a draw that has enhancements.
inline void set_surface(Draw& draw, Buffer<SurfacePoint> surface) {
  auto enhancements = std::make_shared<DrawEnhancements>(*draw.enhancements);
  enhancements->surface = std::move(surface);
  draw.enhancements = std::move(enhancements);
}

}  // namespace touchstone::pipeline
