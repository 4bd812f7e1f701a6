// OpenGL's state, as a draw of the frame has it.
#pragma once

#include "gl/draw/draw.hpp"
#include "gl/draw/shading.hpp"

namespace touchstone::gl {

ClipSpace clip_space(const DrawSurface& surface, const std::array<GLint, 4>& viewport,
                     const std::array<double, 2>& depth_range);

/// Whether the surface has samples, and GL_MULTISAMPLE is on.
bool is_multisampled(Context& c, const DrawSurface& surface);

/// The polygons of one facing, or of both, that are drawn alike.
struct Faces {
  GLenum mode = GL_FILL;
  GLenum culled = GL_NONE;  ///< Or GL_FRONT or GL_BACK.
};

/// Sets the sizes, culling, polygon mode, depth bias and shading.
void set_rasterization(Context& c, const DrawSurface& surface, int corners, const Faces& faces,
                       ProgramDraw& draw);

}  // namespace touchstone::gl
