// A frame as an OpenGL engine would keep it: one pair of buffers, and draws joined by state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::bench {

/// Snapped as the pixel rules snap, so that both rasterizers cover the same pixels.
struct ClipVertex {
  std::array<float, 4> position;
  Rgba8 color;
  Rgba8 specular;
  Uv uv;
  Uv uv2;
};

/// A run of `indices`.
struct Batch {
  Primitive primitive;  ///< Triangles, lines or points.
  State state;
  std::size_t first;
  std::size_t count;
};

struct Batches {
  std::vector<ClipVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<std::variant<Batch, Clear>> steps;  ///< The first clears the whole target.
  bool uses_alpha = false;                        ///< Whether the target needs that channel.
  bool uses_depth = false;
  bool needs_depth_clamp = false;
};

Batches batch(const Frame& frame);

}  // namespace touchstone::bench
