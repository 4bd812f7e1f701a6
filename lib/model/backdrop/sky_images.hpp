// The backdrop's default pictures, each generated from a seed.
#pragma once

#include <cstdint>

#include "touchstone/backdrop.hpp"

namespace touchstone {

/// A faint wash of `tint`, warmer toward `sun` and black at the open poles.
Image dome_image(Vec3 sun, Rgb tint, std::uint32_t seed);

/// Stars spread evenly over the sky, most of them faint.
Image star_map(std::uint32_t seed);

/// Glowing gas and dark dust in the preset's colors, black at the border.
TextureRef nebula_texture(int preset, std::uint32_t seed);

/// `images` with a core, a halo, rays and flares wherever it has none.
BackdropImages with_sun_textures(BackdropImages images, std::uint32_t seed);

}  // namespace touchstone
