// The built-in textures of glows, flashes, lights and the like, each painted when first needed.
// Those that take `given` prefer what it holds.
#pragma once

#include "touchstone/model.hpp"

namespace touchstone {

/// `id` is held to 1..7.
PlumeTextures glow_textures(const EffectTextures& given, int id);
PlumeTextures flash_textures(const EffectTextures& given);
TextureRef flare_texture(const EffectTextures& given);
TextureRef lamp_texture(const EffectTextures& given);
TextureRef shimmer_texture(const EffectTextures& given);
TextureRef backing_texture();
TextureRef haze_texture();

}  // namespace touchstone
