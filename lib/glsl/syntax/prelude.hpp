// GLSL's built-in variables, constants and structures, and the functions that are written in GLSL.
#pragma once

#include "glsl/text/tokens.hpp"

namespace touchstone::glsl {

/// A uniform float of our own: 1 if GL's y runs down the picture's rows, and -1 if it runs up.
inline constexpr std::string_view y_direction = "gl__y_direction";

/// Declares those that `language` has and `tokens` name. It is privileged GLSL 150.
std::string prelude(const Language& language, const Tokens& tokens);

}  // namespace touchstone::glsl
