// Draws the cube that materials reflect.
#pragma once

#include <span>

#include "looks/context.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone::looks {

/// `faces` has a frame for each of cube_faces. The result has every level.
TextureRef draw_reflection(const LookContext& context, std::span<const Frame> faces,
                           const LookSettings& settings);

}  // namespace touchstone::looks
