// Vertices, in screen space and in clip space.
#pragma once

#include <array>
#include <cstdint>

namespace touchstone {

/// 32 bytes, laid out as Direct3D's D3DTLVERTEX.
struct Vertex {
  float x = 0;    ///< Pixel centers are at whole numbers.
  float y = 0;    ///< Runs down.
  float z = 0;    ///< Depth, 0 to 1; by convention nearer is greater.
  float rhw = 1;  ///< 1/w, for perspective. Only its ratios within a primitive matter.
  std::uint32_t color = 0xFFFFFFFF;     ///< 0xAARRGGBB.
  std::uint32_t specular = 0xFF000000;  ///< RGB to add; alpha is the share left by fog.
  float u = 0;
  float v = 0;
};
static_assert(sizeof(Vertex) == 32);

/// The same, before clipping and the division by w: what a vertex shader gives.
struct ClipVertex {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
  std::uint32_t color = 0xFFFFFFFF;
  std::uint32_t specular = 0xFF000000;
  float u = 0;
  float v = 0;
};
static_assert(sizeof(ClipVertex) == 32);

/// What FrameBuilder notes about a Vertex that it made from clip space, or biased, or took from a
/// triangle's outline. A GPU does that work in its own way, and the bounds allow for it.
struct VertexMark {
  float position_error = 0;  ///< How many pixels away a GPU may put it, in x and in y.
  float depth_error = 0;     ///< And how far in depth.
  float depth_steps = 0;  ///< The DepthBias::constant in its z. A GPU's steps have their own size.
  /// Not 0 if clipping made it, or it is outside the viewport. Its colors may have been rounded,
  /// and a GPU's clipper may put other corners on its edges.
  std::uint16_t clipped = 0;
  /// Not 0 if it outlines a triangle that faces back. So then does any point or line that has it.
  std::uint16_t back = 0;
  /// For the fixed stages: how far a GPU's red, green, blue and alpha may be, in `color` or in
  /// `specular`, in 256ths of a step.
  std::array<std::uint16_t, 4> color_errors{};
  float uv_error = 0;  ///< And its coordinates, in either stage.

  friend bool operator==(const VertexMark&, const VertexMark&) = default;
};
static_assert(sizeof(VertexMark) == 28);

/// Texture coordinates; (0, 0) is the top-left corner of the top-left texel.
struct Uv {
  float u = 0;
  float v = 0;
};

}  // namespace touchstone
