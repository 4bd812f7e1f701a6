// From primitives and the context's state to a draw of the frame.
#pragma once

#include "gl/draw/primitives.hpp"

namespace touchstone::gl {

/// Raises the error that any draw of `mode` has in the present state. Returns false if it would do
/// nothing.
bool check_draw(Context& c, GLenum mode);

/// Draws them, or feeds them back. check_draw() has returned true.
void draw_primitives(Context& c, const VertexSource& source, const PrimitiveList& primitives,
                     std::uint32_t instances = 1);

}  // namespace touchstone::gl
