// The words that each version of GLSL keeps for itself.
#pragma once

#include "glsl/language.hpp"

namespace touchstone::glsl {

/// Whether `word` cannot be a name. A word that is only reserved fits no rule of the grammar.
bool is_keyword(std::string_view word, const Language& language);

/// Whether it is kept, but has no meaning yet.
bool is_reserved(std::string_view word, const Language& language);

}  // namespace touchstone::glsl
