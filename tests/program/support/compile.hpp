// Makes SPIR-V for tests. Each function throws std::invalid_argument if its tool refuses.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "program/interface.hpp"

namespace touchstone::program {

using Spirv = std::vector<std::uint8_t>;

/// GLSL 450 without its #version, with line numbers.
Spirv compile(const std::string& source, ShaderStage stage = ShaderStage::fragment);

/// Those in tests/program/shaders.
inline constexpr std::array shader_files{"text.frag",     "shadow.frag", "normal_map.frag",
                                         "lighting.frag", "waves.frag",  "skinning.vert"};

/// One of those files. Its ending gives the stage.
Spirv compile_file(const std::string& name);
ShaderStage stage_of(const std::string& name);

/// With phis in place of variables, and no calls or early returns, as other compilers make it.
Spirv with_phis(const Spirv& spirv);

/// From SPIR-V's text form, which is not validated.
Spirv assemble(const std::string& text);

}  // namespace touchstone::program
