// Makes a user's text safe for glslang, which has no limits of its own.
#pragma once

#include "touchstone/shader_compiler.hpp"

namespace touchstone::compiler {

/// The same shader on the same lines, with its macros written out. `#version 450`
/// is dropped, so that the module may choose. Throws Error, with the part and line, for text that
/// is no GLSL, or that is too long or too deep.
ShaderText prepared(const ShaderText& text);

}  // namespace touchstone::compiler
