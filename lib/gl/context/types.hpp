// OpenGL's types and enums, and the limits that several chapters share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gl_enums.hpp"  // Every enum of gl.xml.

// As Khronos's headers have them, so that the two can meet.
using GLenum = unsigned int;
using GLboolean = unsigned char;
using GLbitfield = unsigned int;
using GLvoid = void;
using GLbyte = signed char;
using GLubyte = unsigned char;
using GLshort = short;
using GLushort = unsigned short;
using GLint = int;
using GLuint = unsigned int;
using GLsizei = int;
using GLfloat = float;
using GLclampf = float;
using GLdouble = double;
using GLclampd = double;
using GLchar = char;
using GLcharARB = char;
using GLhandleARB = unsigned int;
using GLintptr = std::ptrdiff_t;
using GLsizeiptr = std::ptrdiff_t;
using GLint64 = std::int64_t;
using GLuint64 = std::uint64_t;
using GLsync = struct __GLsync*;
using GLDEBUGPROC = void (*)(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar* message, const void* user);

namespace touchstone::gl {

class Context;

using Vec4 = std::array<float, 4>;

inline constexpr int max_vertex_attribs = 16;
/// The units that have coordinates, a matrix and an environment.
inline constexpr int max_texture_coords = 8;
/// The units that glActiveTexture can name: 16 for each of three stages.
inline constexpr int max_combined_texture_units = 48;
inline constexpr int max_draw_buffers = 8;

}  // namespace touchstone::gl
