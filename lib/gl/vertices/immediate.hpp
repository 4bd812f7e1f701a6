// Vertices given one at a time, between glBegin and glEnd.
#pragma once

#include "gl/vertices/attribute_array.hpp"

namespace touchstone::gl {

void glBegin(Context& c, GLenum mode);
void glEnd(Context& c);

/// Primitives wait, so that those with no change of state between them make one draw. This draws
/// them, and takes any error.
void draw_waiting_vertices(Context& c);

/// As set_current_value, for a value of GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
void set_typed_value(Context& c, Attribute attribute, const Vec4& value, GLenum type);

/// The current value, as an array that serves every vertex.
AttributeArray current_array(Context& c, Attribute attribute);

/// Changes whenever a current value does.
std::uint64_t attribute_revision(Context& c);

}  // namespace touchstone::gl
