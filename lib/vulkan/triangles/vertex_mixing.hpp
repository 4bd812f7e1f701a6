// The values of a vertex that the device makes within a primitive.
#pragma once

#include <array>

#include "core/triangles.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

/// What both vertex streams hold of one vertex.
struct WholeVertex {
  GpuVertex vertex;
  SurfacePoint surface;
};

/// From 0xAARRGGBB.
constexpr VertexColor vertex_color(std::uint32_t argb) {
  const auto channel = [&](int shift) {
    return static_cast<std::uint16_t>((argb >> shift & 255) * 257);
  };
  return {channel(16), channel(8), channel(0), channel(24)};
}

/// Within a triangle, at `weights` that are linear on the screen. Its x and y are not set.
WholeVertex within(const std::array<WholeVertex, 3>& corners, const std::array<double, 3>& weights);

/// The same on a line, from 0 at `from` to 1 at `to`.
WholeVertex along(const WholeVertex& from, const WholeVertex& to, double share);

/// The two ends of a quad that draws one column of a line, which lies at the first of `shares`.
/// Both have the column's values, clamped to the line's ends, but for the texture coordinates:
/// those change as the line's do, since that picks the mip level.
std::array<WholeVertex, 2> column_ends(const WholeVertex& from, const WholeVertex& to,
                                       const std::array<double, 2>& shares);

}  // namespace touchstone::vulkan
