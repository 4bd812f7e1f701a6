// Vertices given one at a time, between glBegin and glEnd.
#pragma once

#include "gl/context/types.hpp"

namespace touchstone::gl {

void glBegin(Context& c, GLenum mode);
void glEnd(Context& c);

/// Primitives wait, so that those with no change of state between them make one draw. This draws
/// them, and takes any error.
void draw_waiting_vertices(Context& c);

}  // namespace touchstone::gl
