// Turns the assembly of ARB_vertex_program and ARB_fragment_program into GLSL.
#pragma once

#include <map>
#include <string>

#include "touchstone/program.hpp"

namespace touchstone::gl::assembly {

inline constexpr int max_instructions = 4096;
inline constexpr int max_temporaries = 256;
inline constexpr int max_parameters = 1024;
inline constexpr int max_numbered_parameters = 256;  ///< Of the environment, and of a program.

struct Translation {
  /// Privileged GLSL. program.env[3] is the uniform gl__env_v3 or gl__env_f3, by the stage.
  std::string text;
  std::map<std::string, int> sampler_units;
  int instructions = 0;
  int texture_instructions = 0;
  int temporaries = 0;
  int parameters = 0;
  int attributes = 0;
  int address_registers = 0;
};

struct SyntaxError {
  std::size_t offset;  ///< In bytes.
  std::string message;
};

/// Throws SyntaxError.
Translation translate(ShaderStage stage, std::string source);

}  // namespace touchstone::gl::assembly
