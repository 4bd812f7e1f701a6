// Generated textures.
#pragma once

#include <cstdint>

#include "touchstone/texture.hpp"
#include "workloads/random.hpp"

namespace touchstone::bench {

enum class Pattern : std::uint8_t {
  cloud,  ///< Opaque noise.
  panel,  ///< The same, under a grid of dark seams.
  glow,   ///< Fades from the middle to nothing at the rim.
  leaf,   ///< About half of it is cut away.
};

/// A tinted pattern that tiles, with its box mips.
TextureRef make_texture(Random& random, Pattern pattern, Size size);

}  // namespace touchstone::bench
