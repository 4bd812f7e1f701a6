// Draws whose primitives are sorted after they are shaded: by their layer, or by their facing.
#pragma once

#include "geometry/shaded_primitives.hpp"
#include "gl/draw/surface.hpp"

namespace touchstone::gl {

/// Runs the draw's vertex and geometry shaders.
geometry::ShadedPrimitives shade_for_drawing(const ProgramDraw& draw);

/// Adds some or all of what they gave, as a draw for each layer that gets anything. What goes to a
/// layer that a layered surface lacks is dropped.
void draw_shaded(Context& c, const DrawSurface& surface, const ProgramDraw& draw,
                 geometry::ShadedPrimitives shaded, const ClipSpace& space);

}  // namespace touchstone::gl
