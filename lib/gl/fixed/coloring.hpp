// What else fixed function does to colors: the color sum, fog, the alpha test and clamping.
#pragma once

#include "gl/context/types.hpp"

namespace touchstone::gl {

struct FogState {
  bool enabled = false;
  bool color_sum = false;  ///< GL_FOG_BIT saves it.
  GLenum mode = GL_EXP;
  GLenum source = GL_FRAGMENT_DEPTH;
  Vec4 color{};
  float density = 1;
  float start = 0;
  float end = 1;
  float index = 0;
};

struct AlphaTestState {
  bool enabled = false;
  GLenum function = GL_ALWAYS;
  float reference = 0;
};

/// Each is GL_TRUE, GL_FALSE or GL_FIXED_ONLY.
struct ClampState {
  GLenum vertex = GL_TRUE;
  GLenum fragment = GL_FIXED_ONLY;
  GLenum read = GL_FIXED_ONLY;
};

/// Each channel from 0 to 1.
Vec4 clamped_color(Vec4 color);

}  // namespace touchstone::gl
