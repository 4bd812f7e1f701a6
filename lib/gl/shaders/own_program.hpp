// Programs for the driver's own draws.
#pragma once

#include <string_view>

#include "touchstone/program.hpp"

namespace touchstone::gl {

/// Compiles GLSL 150. Inputs and outputs have locations in the order of their declarations. So have
/// the samplers and uniforms that are used, each scalar, vector or column of which starts a group
/// of four words. gl_FragCoord is the target's own.
ProgramRef own_program(ShaderStage stage, std::string_view text);

}  // namespace touchstone::gl
