// The program objects of ARB_vertex_program and ARB_fragment_program.
#pragma once

#include "gl/assembly/translation.hpp"
#include "gl/context/objects.hpp"
#include "gl/shaders/stage.hpp"

namespace touchstone::gl::assembly {

using Parameters = std::array<Vec4, max_numbered_parameters>;

struct ProgramObject : Object {
  GLenum target = 0;
  std::string source{};
  Translation translation{};
  std::optional<Stage> stage{};  ///< None until it has been given a valid program.
  UniformValues units{};         ///< Of its samplers.
  Parameters locals{};
};

/// Null unless such programs are enabled. Raises GL_INVALID_OPERATION if the bound one is empty.
ProgramObject* enabled_program(Context& c, ShaderStage stage);

/// Of the environment, or of the bound program.
const Vec4& parameter(Context& c, ShaderStage stage, bool local, int index);

/// For GL_PROGRAM_ERROR_STRING_ARB.
const char* last_error(Context& c);

}  // namespace touchstone::gl::assembly
