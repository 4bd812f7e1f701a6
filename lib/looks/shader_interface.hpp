// What the built-in shaders read, laid out as glsl/*.glsl declare it (std140). Users' replacements
// declare the same blocks, so no member may move, even where the built-in shader leaves it unread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "touchstone/enhancements.hpp"

namespace touchstone::looks {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
/// The rows of a matrix that acts on (x, y, z, 1).
using Affine = std::array<Float4, 3>;

/// The parts of the scene shader that a draw runs, as bits.
namespace feature {
inline constexpr std::uint32_t stage2 = 0x2;
inline constexpr std::uint32_t dither = 0x4;
inline constexpr std::uint32_t anisotropic_color = 0x10008;
inline constexpr std::uint32_t first_magnifier = 0x10;  ///< Then a bit for each, in their order.
inline constexpr std::uint32_t linear_light = 0x100;
inline constexpr std::uint32_t surface = 0x200;
inline constexpr std::uint32_t lighting = 0x400;
inline constexpr std::uint32_t shadows = 0x800;
inline constexpr std::uint32_t normal_map = 0x1000;
inline constexpr std::uint32_t material_map = 0x2000;
inline constexpr std::uint32_t emissive_map = 0x4000;
inline constexpr std::uint32_t reflections = 0x8000;
inline constexpr std::uint32_t see_through = 0x20000;
inline constexpr std::uint32_t orthographic = 0x40000;
inline constexpr std::uint32_t textured = 0x80000;
inline constexpr std::uint32_t specular_or_fog = 0x100000;
inline constexpr std::uint32_t several_cascades = 0x200000;
inline constexpr std::uint32_t anisotropic_stage2 = 0x400000;
inline constexpr std::uint32_t anisotropic_normals = 0x800000;
inline constexpr std::uint32_t anisotropic_material = 0x1000000;
inline constexpr std::uint32_t anisotropic_emission = 0x2000000;
}  // namespace feature

/// The bindings of the scene shader's textures.
namespace binding {
inline constexpr std::size_t color = 0;
inline constexpr std::size_t shadow_atlas = 1;
inline constexpr std::size_t normal_map = 2;
inline constexpr std::size_t material_map = 3;
inline constexpr std::size_t reflection_cube = 4;
inline constexpr std::size_t emissive_map = 5;
inline constexpr std::size_t stage2 = 6;
inline constexpr std::size_t count = 7;
}  // namespace binding

/// The scene shader's varyings.
struct SceneVaryings {
  Float4 color;
  Float4 specular;
  Uv uv;
  Uv uv2;
  Float3 position;
  Float3 normal;
  Float3 tint;
};

struct TargetBlock {
  Float2 size{};
  float to_clip = 0;
};

/// A flag is 0 or 1.
struct DrawBlock {
  Float3 fog_color{};
  std::uint32_t fogs = 0;
  Float3 dither_levels{};
  std::uint32_t first_map = 0;
  Float3 glow{};
  std::uint32_t light_mask = 0;
  Float3 map_layers{};
  std::uint32_t adds_specular = 0;
  Float4 unused{};
  std::array<std::uint32_t, 2> filters{2, 2};  ///< Each stage leaves the levels to its sampler.
  Float2 target_size{};
  std::uint32_t combine = 0;
  float opacity = 0;
  float roughness = 0;
  float metalness = 0;
  std::uint32_t soft_terminator = 0;
  std::uint32_t cockpit = 0;
};

struct alignas(16) PackedLight {
  Float3 vector{};
  std::uint32_t kind = static_cast<std::uint32_t>(PixelLightKind::point);
  Float3 color{};
  float intensity = 0;
  float reach = 0;
  std::array<std::uint32_t, 3> unused{};
};

struct LightBlock {
  std::uint32_t count = 0;
  std::uint32_t keys_end = 0;
  std::array<std::uint32_t, 2> unused{};
  std::array<PackedLight, max_pixel_lights> lights{};
};

inline constexpr std::size_t cascade_count = 4;
inline constexpr std::size_t cockpit_map = cascade_count;
inline constexpr std::size_t shadow_map_count = cascade_count + 1;

struct ShadowBlock {
  struct Map {
    Affine from_camera{};
    Float4 drawn{};  ///< The least u and v that lookups may center on, then the most.
    float texel = 0;
    float end = 0;
    Float2 unused{};
  };

  std::array<Map, shadow_map_count> maps{};
  std::uint32_t taps = 0;  ///< Along each axis.
  float least_spacing = 0;
  Float2 spacing{};  ///< Between taps, in u and in v.
};

/// What the user's surface and lighting functions are called with.
struct FunctionBlock {
  Float4 surface{};
  Float4 lighting{};
  Float4 time{};
};

struct CasterBlock {
  Affine to_map{};
  float strength = 1;
};

enum class ScreenJob : std::uint32_t { copy, bright, blur, finish, ramp };

struct ScreenBlock {
  Float3 dither_levels{};
  ScreenJob job = ScreenJob::copy;
  Float2 size{};
  Float2 blur_step{};
  float bloom = 0;
  float brightness = 1;
  std::uint32_t eases = 0;
};

struct EffectBlock {
  Float2 size{};
  float seconds = 0;
  float unused = 0;
  Float4 parameters{};
};

template <typename Value>
constexpr std::uint32_t u32(Value value) {
  return static_cast<std::uint32_t>(value);
}

/// Each channel from 0 to 1.
constexpr Float4 as_floats(Rgba8 color) {
  const auto unit = [](std::uint8_t level) { return static_cast<float>(level) / 255; };
  return {unit(color.r), unit(color.g), unit(color.b), unit(color.a)};
}

constexpr Float2 as_floats(Size size) {
  return {static_cast<float>(size.width), static_cast<float>(size.height)};
}

constexpr Float3 rgb_of(const Float4& color) { return {color[0], color[1], color[2]}; }

}  // namespace touchstone::looks
