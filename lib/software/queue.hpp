// Primitives that have been walked, and wait to be shaded.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "software/chunk.hpp"
#include "software/tile.hpp"

namespace touchstone::software {

/// A primitive's three edge functions, opposite its corners in order.
struct Surface {
  std::int64_t area;
  std::array<std::int64_t, 3> at_corner;  ///< At the tile's first pixel.
  std::array<std::int64_t, 3> per_x;      ///< For one sub-pixel step.
  std::array<std::int64_t, 3> per_y;
};

/// Which arithmetic gives a primitive's edge functions.
enum class EdgeKind : std::uint8_t { narrow, wide, line };

/// What shading needs of its column of the Batch, which may be gone by then.
struct QueuedPrimitive {
  const Pipeline* pipeline;
  const Job* job;
  std::array<const Vertex*, 3> vertices;
  Surface surface;
  std::array<float, 3> depth;
  std::array<float, 3> rhw;
  float greatest_rhw;
  bool is_affine;
  bool faces_back;
  EdgeKind edges;
  std::uint32_t end;  ///< Of its stamps, among Queue::stamps.
};

struct Queue {
  /// It is emptied once it has more than these.
  static constexpr std::size_t most_primitives = 512;
  static constexpr std::size_t most_words = 16384;

  void clear() {
    first_serial += static_cast<std::int32_t>(primitives.size());
    primitives.clear();
    size = 0;
    is_overdrawn = false;
    if (first_serial < 1 << 30) return;
    first_serial = 1;
    owners.fill(0);
  }

  std::vector<QueuedPrimitive> primitives;
  /// For each stamp with a live fragment: y << 8 | x, and then for each sample the lanes that are
  /// live and those that are covered. There is room for one more primitive's.
  std::vector<std::uint16_t> stamps =
      std::vector<std::uint16_t>(most_words + std::size_t{tile_width + 2} * tile_height / 4 * 17);
  std::size_t size = 0;  ///< Of `stamps`.

  /// Primitives are numbered in order, from one queue to the next.
  std::int32_t first_serial = 1;
  /// The last opaque one to pass at each pixel. It hides the fragments of those before it.
  Tile::Plane owners{};
  bool is_overdrawn = false;  ///< Whether packed fragments, which do not wait, may hide the last.
};

}  // namespace touchstone::software
