// A frame as an OpenGL engine would keep it: one pair of buffers, and draws joined by state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone::bench {

struct GlVertex {
  std::array<float, 4> position;
  Rgba8 color;
  Rgba8 specular;
  Uv uv;
  Uv uv2;
};

/// A run of `indices`.
struct Batch {
  Primitive primitive;  ///< Triangles, lines or points.
  bool back;            ///< Whether its points or lines outline back faces.
  State state;
  std::size_t first;
  std::size_t count;
};

struct Batches {
  std::vector<GlVertex> vertices;
  std::vector<std::uint32_t> indices;
  /// The first is the main pass.
  std::vector<std::variant<Batch, Clear, Copy, RenderPass>> steps;
  bool uses_alpha = false;  ///< Whether the targets need that channel.
  bool uses_depth = false;
  bool uses_stencil = false;
  bool needs_depth_clamp = false;
};

/// If it `snaps` as the pixel rules do, both rasterizers cover the same pixels.
Batches batch(const Frame& frame, bool snaps);

}  // namespace touchstone::bench
