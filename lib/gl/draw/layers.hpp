// Draws whose geometry shader chooses a layer of the framebuffer for each primitive.
#pragma once

#include "gl/draw/surface.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::gl {

/// Runs the vertex and geometry shaders once, and adds a draw for each layer that gets anything.
/// What goes to a layer that the surface lacks is dropped.
void draw_to_layers(Context& c, const DrawSurface& surface, const ProgramDraw& draw,
                    const ClipSpace& space);

}  // namespace touchstone::gl
