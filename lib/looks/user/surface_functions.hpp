// Which surface function a draw gets. The scene, which sorts see-through surfaces, and the
// looks both go by this.
#pragma once

#include <string_view>

#include "touchstone/shaders.hpp"

namespace touchstone {

/// Whether `object` is the `name` of a draw, or the part of it before a slash, in any case.
bool names_draw(std::string_view object, std::string_view name);

/// The enabled function of the draw called `name`, else that of `texture`, else null.
const SurfaceFunction* own_function(const UserShaders& shaders, std::string_view name,
                                    const TextureRef& texture);

/// The enabled function for pixel-lit draws that have none of their own, or null.
const SurfaceFunction* everywhere_function(const UserShaders& shaders);

}  // namespace touchstone
