// The entry points of the SIMD code, which is compiled once for each target.
#pragma once

#include <span>

#include "core/simd.hpp"
#include "software/chunk.hpp"
#include "software/workspace.hpp"
#include "touchstone/image.hpp"

namespace touchstone::software {

struct Kernels {
  /// Fills the entries and bands of a resolved chunk.
  void (*bin)(Chunk& chunk);
  /// Draws, in order, all of `chunks` that touches the workspace's tile.
  void (*draw)(std::span<const Chunk> chunks, Workspace& workspace);
  /// Starts the whole tile from what its targets hold.
  void (*load)(Tile& tile, const Paste& held);
  /// Copies the tile's colors to their place in the target.
  void (*store)(const Tile& tile, Image& target);
};

Kernels kernels_for(SimdTarget target);

}  // namespace touchstone::software
