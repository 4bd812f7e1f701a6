// Programs of any stages, for the driver's tests.
#pragma once

#include "gl/context.hpp"

namespace touchstone::test {

inline GLuint attach(GLuint program, GLenum type, const char* source) {
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  return shader;
}

/// Links and uses GLSL 150 of the compatibility profile. A stage whose text is empty is left out.
inline GLuint use_stages(const std::string& vertex, const std::string& geometry,
                         const std::string& fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [type, text] :
       {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_GEOMETRY_SHADER, geometry),
        std::pair(GL_FRAGMENT_SHADER, fragment)}) {
    if (!text.empty()) attach(program, type, ("#version 150 compatibility\n" + text).c_str());
  }
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

}  // namespace touchstone::test
