// Vertices given one at a time, between glBegin and glEnd.
#pragma once

#include "gl/vertices/attribute_array.hpp"
#include "gl/vertices/kept_vertices.hpp"

namespace touchstone::gl {

void glBegin(Context& c, GLenum mode);
void glEnd(Context& c);

/// Primitives wait, so that those with no change of state between them make one draw. This draws
/// them, and takes any error.
void draw_waiting_vertices(Context& c);

/// As set_current_value, for a value of GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
void set_typed_value(Context& c, Attribute attribute, const Vec4& value, GLenum type);

/// Adds a primitive of the vertices `first` + `indices` of `source` to those that wait, as if each
/// were given by itself, but leaves the current values alone. check_draw() has returned true.
void add_waiting_primitive(Context& c, GLenum mode, const VertexSource& source, std::uint32_t first,
                           std::span<const std::uint32_t> indices);

/// Does all that the run's commands would.
void replay_vertices(Context& c, const KeptVertices& kept);

/// While there is a `recorder`, set_typed_value only hands its arguments to that.
using ValueRecorder = void(Context& c, Attribute attribute, const Vec4& value, GLenum type);
void divert_values(Context& c, ValueRecorder* recorder);

/// The current value, as an array that serves every vertex.
AttributeArray current_array(Context& c, Attribute attribute);

/// Changes whenever a current value does that a draw's state or uniforms may depend on.
std::uint64_t attribute_revision(Context& c);

}  // namespace touchstone::gl
