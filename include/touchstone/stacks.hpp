// Cubes, arrays and volumes of the pictures that you have.
#pragma once

#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

/// Texture::stack with these layers and, unless it is a volume, as many of their mip levels as all
/// of them have. Of a target it takes level 0. Throws Error as that does.
TOUCHSTONE_API TextureRef stack_layers(TextureShape shape, const std::vector<TextureRef>& layers);

}  // namespace touchstone
