// The lights on a model: baking, blinking, and what each adds to a scene.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "touchstone/camera.hpp"
#include "touchstone/model.hpp"

namespace touchstone {

/// Replaces the meshes that a steady light reaches with ones that hold its color.
void bake_steady_lights(std::span<Part> parts);

/// 1 while it is on, falling to 0 and below in the 20 ticks after.
float blink_level(const Blink& blink, std::int64_t tick);

/// An attached light, as it is in one frame.
struct PlacedLight {
  Vec3 position{};  ///< In the world.
  float scale = 1;  ///< Its model's.
  float level = 1;  ///< Its blink_level.
};

/// None for a light that is dark, reaches nothing or has been baked.
std::optional<Light> point_light(const Attachment& light, const PlacedLight& placed, bool baked);

/// Its flare and its lamp, if it has them.
std::optional<SpriteSet> light_sprites(const Attachment& light, const PlacedLight& placed,
                                       const Camera& camera, const EffectTextures& textures);

}  // namespace touchstone
