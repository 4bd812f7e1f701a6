// The entry points of the SIMD code, which is compiled once for each target.
#pragma once

#include <span>

#include "core/simd.hpp"
#include "software/chunk.hpp"
#include "software/workspace.hpp"

namespace touchstone::software {

struct Kernels {
  /// Fills the entries and bands of a resolved chunk.
  void (*bin)(Chunk& chunk);
  /// Draws, in order, all of `chunks` that touches the workspace's tile.
  void (*draw)(std::span<const Chunk> chunks, Workspace& workspace);
  void (*paste)(Tile& tile, const Paste& what, const Box& pixels);
  /// Copies the tile's part of an attachment to its place in `to`, which has room.
  void (*store)(Tile& tile, std::size_t attachment, HeldPlane& to);
  /// Copies `pixels` to rows with no padding. Several samples are resolved.
  void (*read)(const TexelView& from, const Box& pixels, void* to);
};

Kernels kernels_for(SimdTarget target);

}  // namespace touchstone::software
