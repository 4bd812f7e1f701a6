// What the device's own shaders read, laid out as shaders/*.glsl declare it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/box.hpp"
#include "touchstone/color.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone::vulkan {

/// What a fragment shader is specialized for, as bits.
using Features = std::uint32_t;

namespace feature {
inline constexpr Features alpha_test = 0x1;
inline constexpr Features alpha_to_coverage = 0x2;
/// It draws one sample of several, with its triangles moved.
inline constexpr Features one_sample = 0x4;
inline constexpr Features stage2 = 0x8;  ///< Only the fixed stages have this and the next.
inline constexpr Features general_filter = 0x10;
/// Only a program has this: blending reads its second color.
inline constexpr Features second_color = 0x20;
/// The shader discards what lies outside the scissor.
inline constexpr Features own_scissor = 0x40;
}  // namespace feature

/// The push constants of a draw, with a program or without.
struct DrawConstants {
  std::array<float, 4> scissor{};    ///< Left, top, right and bottom.
  std::array<float, 2> shift{};      ///< From a vertex's x and y to the viewport's center.
  std::array<float, 2> to_center{};  ///< From the one sample that is drawn to its pixel's center.
  float to_clip = 0;                 ///< 2 over the viewport's side.
  float least_alpha = 0;  ///< Under alpha_to_coverage, more than this covers that sample.
  float alpha_reference = 0;
  std::array<float, 3> alpha_passes{};  ///< 1 or 0, for an alpha that is less, equal and greater.
};

/// Those of copy.glsl.
struct CopyConstants {
  std::array<float, 4> scissor{};
  std::array<std::int32_t, 2> offset{};
  std::int32_t first = 0;
  std::int32_t count = 1;
  std::uint32_t bit = 0;
};

/// RGBA. Vertices that the device makes, in lines and cut triangles, lie between 8-bit levels.
using VertexColor = std::array<std::uint16_t, 4>;

/// A vertex of the fixed stages. A program's has the first four floats, and then its varyings.
struct GpuVertex {
  float x;
  float y;
  float z;
  float rhw;
  VertexColor color;
  VertexColor specular;
  Uv uv;
  Uv uv2;
  std::array<std::int16_t, 2> layers;  ///< Of the two stages' textures; -1 is white.
};

inline constexpr std::size_t position_words = 4;

/// How the shader reads a texture: by one of Filter's presets, or else as its GeneralFilter says.
enum class FilterMode : std::uint32_t { bilinear, point, trilinear, general };

/// Any Filter, Addressing and border. The enums are given by their numbers.
struct alignas(16) GeneralFilter {
  std::array<float, 4> border{};
  float level_bias = 0;
  float min_level = 0;
  float max_level = 0;
  std::uint32_t mip = 0;
  std::array<std::uint32_t, 2> address{};
  std::uint32_t minify = 0;
  std::uint32_t magnify = 0;

  friend bool operator==(const GeneralFilter&, const GeneralFilter&) = default;
};

/// The state of the fixed stages, less what their pipeline and samplers hold. A flag is 0 or 1.
struct alignas(16) FixedBlock {
  std::array<float, 3> fog_color{};
  std::uint32_t fogs = 0;
  std::array<FilterMode, 2> filters{};  ///< Of the two stages, like `general_filters`.
  std::uint32_t combine = 0;
  float opacity = 0;
  std::array<GeneralFilter, 2> general_filters{};
  std::uint32_t adds_specular = 0;

  friend bool operator==(const FixedBlock&, const FixedBlock&) = default;
};

constexpr std::array<float, 4> as_floats(const Box& box) {
  return {static_cast<float>(box.left), static_cast<float>(box.top), static_cast<float>(box.right),
          static_cast<float>(box.bottom)};
}

/// An 8-bit level, from 0 to 1.
constexpr float unit(std::uint8_t level) { return static_cast<float>(level) / 255; }

constexpr std::array<float, 4> unit(Rgba8 color) {
  return {unit(color.r), unit(color.g), unit(color.b), unit(color.a)};
}

}  // namespace touchstone::vulkan
