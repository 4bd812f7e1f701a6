// What the built-in shaders read, laid out as shaders/*.glsl declare it (std140).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "touchstone/enhancements.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone::vulkan {

using Float3 = std::array<float, 3>;
/// The rows of a matrix that acts on (x, y, z, 1).
using Affine = std::array<std::array<float, 4>, 3>;

/// Descriptor sets. Set 0 is empty.
inline constexpr std::uint32_t vertex_block_set = 1;
inline constexpr std::uint32_t texture_set = 2;
inline constexpr std::uint32_t block_set = 3;
/// How many bindings each set has. A shader's own are the first ones.
inline constexpr std::array<std::uint32_t, 4> binding_counts{0, 1, 7, 4};

/// The parts of the scene shader that a pipeline is specialized for, as bits.
namespace feature {
inline constexpr std::uint32_t alpha_test = 0x1;
inline constexpr std::uint32_t stage2 = 0x2;
inline constexpr std::uint32_t dither = 0x4;
inline constexpr std::uint32_t gpu_filtering = 0x8;
inline constexpr std::uint32_t first_magnifier = 0x10;  ///< Then a bit for each, in their order.
inline constexpr std::uint32_t linear_light = 0x100;
inline constexpr std::uint32_t surface = 0x200;
inline constexpr std::uint32_t lighting = 0x400;
inline constexpr std::uint32_t shadows = 0x800;
inline constexpr std::uint32_t normal_map = 0x1000;
inline constexpr std::uint32_t material_map = 0x2000;
inline constexpr std::uint32_t emissive_map = 0x4000;
inline constexpr std::uint32_t reflections = 0x8000;
inline constexpr std::uint32_t own_anisotropy = 0x10000;
inline constexpr std::uint32_t see_through = 0x20000;
inline constexpr std::uint32_t orthographic = 0x40000;
inline constexpr std::uint32_t general_filter = 0x80000;
}  // namespace feature

/// RGBA. Vertices that the device makes, in lines and cut triangles, lie between 8-bit levels.
using VertexColor = std::array<std::uint16_t, 4>;

/// The first vertex stream. The second holds a SurfacePoint for each.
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

struct alignas(16) TargetBlock {
  std::array<float, 2> size{};
  float to_clip = 0;
};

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

/// A draw's state, less what its pipeline and samplers hold. A flag is 0 or 1.
struct alignas(16) DrawBlock {
  Float3 fog_color{};
  std::uint32_t fogs = 0;
  Float3 dither_levels{};
  std::uint32_t features = 0;
  Float3 glow{};
  std::uint32_t light_mask = 0;
  Float3 map_layers{};
  std::uint32_t adds_specular = 0;
  std::array<std::uint32_t, 3> alpha_passes{};
  float alpha_reference = 0;
  std::array<FilterMode, 2> filters{};  ///< Of the two stages, like `general_filters`.
  std::array<float, 2> target_size{};
  std::uint32_t combine = 0;
  float opacity = 0;
  float roughness = 0;
  float metalness = 0;
  std::uint32_t soft_terminator = 0;
  std::uint32_t cockpit = 0;
  std::array<GeneralFilter, 2> general_filters{};

  friend bool operator==(const DrawBlock&, const DrawBlock&) = default;
};

struct LightBlock {
  struct alignas(16) Light {
    Float3 vector{};
    std::uint32_t kind = 0;
    Float3 color{};
    float intensity = 0;
    float reach = 0;
    std::uint32_t mask = 0;
  };

  std::uint32_t count = 0;
  std::uint32_t keys_end = 0;  ///< One past the last key.
  std::array<Light, max_pixel_lights> lights{};
};

inline constexpr std::size_t cascade_count = 4;
inline constexpr std::size_t cockpit_map = cascade_count;
inline constexpr std::size_t shadow_map_count = cascade_count + 1;

struct ShadowBlock {
  struct alignas(16) Map {
    Affine from_camera{};
    std::array<float, 4> drawn{};  ///< The least u and v that lookups may center on, then the most.
    float texel = 0;
    float end = 0;
  };

  std::array<Map, shadow_map_count> maps{};
  std::int32_t taps = 0;
  float spacing = 0;  ///< Between taps, as a share of a map's side.
};

/// What the user's surface and lighting functions are called with.
struct FunctionBlock {
  std::array<float, 4> surface{};
  std::array<float, 4> lighting{};
  std::array<float, 4> time{};

  friend bool operator==(const FunctionBlock&, const FunctionBlock&) = default;
};

struct alignas(16) CasterBlock {
  Affine to_map{};
  float strength = 1;
};

enum class ScreenJob : std::uint32_t { copy, bright, blur, finish, ramp };

struct alignas(16) ScreenBlock {
  Float3 dither_levels{};
  ScreenJob job = ScreenJob::copy;
  std::array<float, 2> size{};
  std::array<float, 2> blur_step{};
  float bloom = 0;
  float brightness = 1;
  std::uint32_t eases = 0;
};

/// An 8-bit level, from 0 to 1.
constexpr float unit(std::uint8_t level) { return static_cast<float>(level) / 255; }

constexpr std::array<float, 4> unit(Rgba8 color) {
  return {unit(color.r), unit(color.g), unit(color.b), unit(color.a)};
}

constexpr std::array<float, 2> as_floats(Size size) {
  return {static_cast<float>(size.width), static_cast<float>(size.height)};
}

}  // namespace touchstone::vulkan
