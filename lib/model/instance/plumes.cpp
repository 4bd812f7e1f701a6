#include "model/instance/plumes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/portable_math.hpp"
#include "model/instance/effect_images.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

constexpr int always_burning = 7;

struct PlumeStyle {
  PlumeTextures textures;
  float low;  // The texture coordinates stop short of the border.
  float high;
  float bias;
};

MeshRef plume_mesh(const PlumeStyle& style) {
  MeshData data;
  data.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
  constexpr Vec3 tip{0, 0, 1};
  for (int blade = 0; blade < 3; ++blade) {
    const portable::SinCos angle = portable::sin_cos_degrees(60 * blade);
    const Vec3 side{static_cast<float>(angle.sin), static_cast<float>(angle.cos), 0};
    data.positions.insert(data.positions.end(), {-side, tip - side, tip + side, side});
  }
  const float low = style.low;
  const float high = style.high;
  std::vector<Uv>& uv = data.vertex_uv[0];
  for (std::uint32_t first = 0; first < 16; first += 4) {
    data.indices.insert(data.indices.end(), {first, first + 1, first + 2, first + 3});
    uv.insert(uv.end(), {{high, high}, {high, low}, {low, low}, {low, high}});
    data.polygons.push_back({.first = first, .count = 4, .bias = style.bias});
  }
  const auto glowing = [](const TextureRef& texture) {
    return Material{.first = {.texture = texture, .lit = false, .blend = blend::add}};
  };
  data.groups = {{glowing(style.textures.nozzle), 1}, {glowing(style.textures.blade), 3}};
  return Mesh::create(std::move(data));
}

MeshObject plume(const PlumeStyle& style, const Place& place, Vec3 size) {
  const Mat3& axes = place.orientation;
  return {.levels = {{plume_mesh(style)}},
          .position = place.position,
          .orientation = {axes.x * size.x, axes.y * size.y, axes.z * size.z},
          .flags = {.no_cull = true, .always_drawn = true}};
}

}  // namespace

float glow_burn(const Attachment& glow, float thrust, Random* random) {
  if (glow.id == always_burning) return 1;
  const bool retro = glow.size.z * glow.place.orientation.z.z > 0;
  if (retro) thrust = -thrust;
  if (thrust <= 0) return 0;
  return random != nullptr ? thrust * (0.8F + 0.2F * random->fraction()) : thrust;
}

MeshObject glow_plume(int id, const Place& place, Vec3 size, const Camera& camera,
                      const EffectTextures& textures) {
  return plume({glow_textures(textures, id), 0.04F, 0.99F, -10 * distance_unit(camera)}, place,
               size);
}

float flash_scale(const Flash& flash, std::int64_t tick) {
  if (tick < flash.tick || flash.duration <= 0) return 0;
  const std::uint64_t age =
      static_cast<std::uint64_t>(tick) - static_cast<std::uint64_t>(flash.tick);
  const auto duration = static_cast<std::uint64_t>(flash.duration);
  return age < duration ? static_cast<float>(duration - age) / static_cast<float>(duration) : 0;
}

MeshObject flash_plume(const Place& place, Vec3 size, const EffectTextures& textures) {
  return plume({flash_textures(textures), 1.0F / 64, 63.0F / 64, 0}, place, size);
}

Rgb flash_hue(const EffectTextures& given) {
  const PlumeTextures textures = flash_textures(given);
  std::array<std::uint64_t, 3> sums{};
  for (const TextureRef& texture : {textures.nozzle, textures.blade}) {
    if (texture->levels().empty()) continue;  // It is not a picture of 8 bits.
    for (const Rgba8 texel : texture->levels().front().pixels()) {
      sums[0] += texel.r;
      sums[1] += texel.g;
      sums[2] += texel.b;
    }
  }
  const std::uint64_t largest = std::ranges::max(sums);
  if (largest == 0) return {1, 1, 1};
  const auto share = [&](std::uint64_t sum) {
    return static_cast<float>(sum) / static_cast<float>(largest);
  };
  return {share(sums[0]), share(sums[1]), share(sums[2])};
}

Light flash_light(Vec3 position, float length, float scale, Rgb hue) {
  return {.kind = LightKind::point,
          .position = position,
          .range = 2.5F * std::abs(length),
          .color = hue,
          .intensity = scale};
}

}  // namespace touchstone
