// Engine glows and muzzle flashes, which share one shape.
#pragma once

#include <cstdint>

#include "touchstone/model_instance.hpp"

namespace touchstone {

/// How much of its length a glow has at `thrust`; 0 if it is out.
float glow_burn(const Attachment& glow, float thrust, Random* random);

/// `size` is in the world, with the burn applied.
MeshObject glow_plume(int id, const Place& place, Vec3 size, const Camera& camera,
                      const EffectTextures& textures);

/// How much of its size a flash has at `tick`; 0 before it is fired and once it is over.
float flash_scale(const Flash& flash, std::int64_t tick);

MeshObject flash_plume(const Place& place, Vec3 size, const EffectTextures& textures);

/// The color of its textures at full strength. It reads every texel.
Rgb flash_hue(const EffectTextures& given);

/// The light of a flash whose full length is `length`.
Light flash_light(Vec3 position, float length, float scale, Rgb hue);

}  // namespace touchstone
