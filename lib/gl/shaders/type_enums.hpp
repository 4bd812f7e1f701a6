// What OpenGL's queries call the types of GLSL.
#pragma once

#include "gl/context/types.hpp"
#include "glsl/types.hpp"

namespace touchstone::gl {

/// Such as GL_FLOAT_VEC3. That of an array is its element's.
GLenum type_enum(const glsl::Type& type);

}  // namespace touchstone::gl
