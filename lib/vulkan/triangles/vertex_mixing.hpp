// The values of a vertex that the device makes within a primitive.
#pragma once

#include <array>
#include <span>

#include "core/triangles.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

/// From 0xAARRGGBB.
constexpr VertexColor vertex_color(std::uint32_t argb) {
  const auto channel = [&](int shift) {
    return static_cast<std::uint16_t>((argb >> shift & 255) * 257);
  };
  return {channel(16), channel(8), channel(0), channel(24)};
}

/// Of a triangle's corners at some point, linear on the screen.
using Weights = std::array<double, 3>;

/// The vertex at that point. Its x and y are not set.
GpuVertex within(const std::array<GpuVertex, 3>& corners, const Weights& weights);
/// The same for a draw with a program, or with no shader: sets all of `vertex` from z on.
void within(const Draw& draw, const Triangle& corners, const Weights& weights,
            std::span<float> vertex);

/// The two ends of a quad that draws one column of a line, which lies at the first of `shares`.
/// Both have the column's values, clamped to the line's ends, but for the texture coordinates:
/// those change as the line's do, since that picks the mip level.
std::array<GpuVertex, 2> column_ends(const GpuVertex& a, const GpuVertex& b,
                                     const std::array<double, 2>& shares);

}  // namespace touchstone::vulkan
