#include "model/instance/model_lights.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "model/instance/effect_images.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

struct LightColors {
  Rgb light;
  Rgb lamp;
};

LightColors colors_of(const Attachment& light) {
  constexpr std::array<LightColors, 6> table{{{{0, 0, 1}, {0.2F, 0.5F, 1}},
                                              {{0, 1, 0}, {0.5F, 1, 0.5F}},
                                              {{1, 1, 0}, {1, 1, 0.5F}},
                                              {{1, 0, 0}, {1, 0.5F, 0.2F}},
                                              {{0, 1, 1}, {0.5F, 1, 1}},
                                              {{1, 1, 1}, {1, 1, 1}}}};
  const auto id = static_cast<std::size_t>(light.id);
  return id < table.size() ? table.at(id) : LightColors{};
}

bool is_steady(const Blink& blink) { return blink.on == 0 && blink.off == 0; }

bool illuminates(const Attachment& light) {
  if (light.kind != AttachmentKind::light || light.brightness <= 0 || light.range <= 0)
    return false;
  return !is_steady(light.blink) || (light.id >= 0 && light.id <= 3);
}

struct BakedLight {
  Vec3 position;  // In the model's frame.
  Rgb color;      // Times its brightness.
  float reach;
};

std::vector<BakedLight> steady_lights(std::span<const Part> parts, bool damaged) {
  std::vector<BakedLight> lights;
  for (const Part& part : parts) {
    if (part.damaged != damaged) continue;
    for (const Attachment& light : part.attachments) {
      if (!illuminates(light) || !is_steady(light.blink)) continue;
      lights.push_back({part.origin + light.place.position,
                        colors_of(light).light * light.brightness, light.brightness * light.range});
    }
  }
  return lights;
}

void shine(const BakedLight& light, Vec3 position, Vec3 normal, Color& color) {
  const Vec3 toward = light.position - position;
  const float distance = length(toward);
  const float facing = dot(normal, toward);
  if (distance >= light.reach || facing <= 0) return;
  const float fade = 1 - distance / light.reach;
  const Rgb gain = light.color * (facing / distance * (fade * fade));
  color = {std::min(color.r + gain.r, 1.0F), std::min(color.g + gain.g, 1.0F),
           std::min(color.b + gain.b, 1.0F), color.a};
}

MeshRef bake(const Mesh& mesh, const Part& part, std::span<const BakedLight> lights) {
  MeshData data = editable_copy(mesh);
  data.baked_colors.resize(data.positions.size());
  const Mat3 matrix = mesh_matrix(part);
  for (std::size_t i = 0; i < data.positions.size(); ++i) {
    const Vec3 position = matrix * data.positions[i] + part.origin;
    const Vec3 normal = part.mesh_orientation * data.normals[i];
    for (const BakedLight& light : lights) shine(light, position, normal, data.baked_colors[i]);
  }
  return Mesh::create(std::move(data));
}

Material added(TextureRef texture) {
  return {.first = {.texture = std::move(texture), .blend = blend::add}};
}

}  // namespace

void bake_steady_lights(std::span<Part> parts) {
  for (const bool damaged : {false, true}) {
    const std::vector<BakedLight> lights = steady_lights(parts, damaged);
    if (lights.empty()) continue;
    for (Part& part : parts) {
      if (part.damaged != damaged) continue;
      for (Level& level : part.levels) level.mesh = bake(*level.mesh, part, lights);
    }
  }
}

float blink_level(const Blink& blink, std::int64_t tick) {
  if (is_steady(blink)) return 1;
  const std::uint32_t clock =
      10 * static_cast<std::uint32_t>(tick) - static_cast<std::uint32_t>(blink.phase);
  const std::int64_t on = blink.on;
  const std::int64_t time = clock % (on + blink.off);
  return time <= on ? 1 : static_cast<float>(on - time + 200) / 200;
}

std::optional<Light> point_light(const Attachment& light, const PlacedLight& placed, bool baked) {
  if (!illuminates(light) || (baked && is_steady(light.blink))) return std::nullopt;
  return Light{.kind = LightKind::point,
               .position = placed.position,
               .range = light.range * placed.scale,
               .color = colors_of(light).light,
               .intensity = light.brightness};
}

std::optional<SpriteSet> light_sprites(const Attachment& light, const PlacedLight& placed,
                                       const Camera& camera, const EffectTextures& textures) {
  if (light.size.x <= 0) return std::nullopt;
  const Vec3 size = light.size * placed.scale;
  const float bias = -2.25F * size.x;
  const LightColors colors = colors_of(light);

  const float distance = apparent_distance(camera, placed.position) / distance_unit(camera);
  const float flare_size = 7 * size.y * std::min(distance / 6000, 1.0F);
  const float dimming = 1 - 0.9F * std::clamp((distance - 1000) / 14000, 0.0F, 1.0F);
  const Sprite flare{.half_size = {flare_size, flare_size},
                     .bias = bias,
                     .color = with_alpha(colors.light * (0.5F * placed.level * dimming), 1)};

  const float lamp_size = 0.3F * size.y;
  const Sprite lamp{.half_size = {lamp_size, lamp_size},
                    .bias = bias,
                    .color = with_alpha(placed.level >= 0.9F ? colors.lamp : Rgb{}, 1),
                    .material = std::make_shared<const Material>(added(lamp_texture(textures)))};
  return SpriteSet{.position = placed.position,
                   .material = added(flare_texture(textures)),
                   .sprites = {flare, lamp}};
}

}  // namespace touchstone
