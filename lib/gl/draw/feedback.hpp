// Selection and feedback: the render modes in which primitives are reported, not drawn.
#pragma once

#include <optional>

#include "gl/draw/primitives.hpp"

namespace touchstone::gl {

bool is_feeding_back(Context& c);
void feed_back(Context& c, const VertexSource& source, const PrimitiveList& primitives);

/// What glGetPointerv gives for `pname`, if it is one of this chapter's.
std::optional<const void*> feedback_pointer(Context& c, GLenum pname);

}  // namespace touchstone::gl
