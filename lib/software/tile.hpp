// The part of the target that one thread draws at a time.
#pragma once

#include <array>
#include <cstdint>

#include "core/box.hpp"
#include "software/pipeline.hpp"

namespace touchstone::software {

/// Lanes in the widest vector of any SIMD target.
inline constexpr int widest_vector = 16;

inline constexpr int tile_width = 128;
inline constexpr int tile_height = 64;

/// Each row starts with a margin, so that a vector may hang over the end of the row above.
inline constexpr int tile_margin = widest_vector;
inline constexpr int tile_pitch = tile_margin + tile_width;
/// Rejected fragments are written here, in the first margin, to save a branch.
inline constexpr int spare_pixel = 0;

struct Tile {
  // The two spare rows also keep a pixel's color and depth in different cache sets.
  using Plane = std::array<std::int32_t, std::size_t{tile_pitch} * (tile_height + 2)>;

  /// Where the target's pixel (x, y) lies in each plane.
  [[nodiscard]] int index(int x, int y) const {
    return (y - box.top) * tile_pitch + tile_margin + (x - box.left);
  }

  /// Sets `pixels`, which lie in the tile.
  void paste(const Paste& what, const Box& pixels);
  /// Copies a plane to its place in a target.
  void store(DepthImage& image) const;
  void store(StencilImage& image) const;

  alignas(64) Plane color;  ///< RGBA8.
  alignas(64) Plane depth;  ///< The bits of floats from 0 to 1, which sort as integers do.
  alignas(64) Plane stencil;
  Box box;
};

constexpr int tile_columns(Size target) { return (target.width + tile_width - 1) / tile_width; }
constexpr int tile_rows(Size target) { return (target.height + tile_height - 1) / tile_height; }

constexpr Box tile_box(Size target, int column, int row) {
  return clip_box(target, Rect{column * tile_width, row * tile_height, tile_width, tile_height});
}

}  // namespace touchstone::software
