// The screen-space vertex.
#pragma once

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

/// Texture coordinates; (0, 0) is the top-left corner of the top-left texel.
struct Uv {
  float u = 0;
  float v = 0;
};

}  // namespace touchstone
