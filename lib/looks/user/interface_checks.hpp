// Whether a user's shader reads and writes only what a look gives it. Each check throws Error
// for the first misfit.
#pragma once

#include <span>

#include "compiler/compiler_module.hpp"

namespace touchstone::looks {

void check_effect(const compiler::Reflection& effect);

/// Each holds the vertex stage, then the fragment stage.
void check_replacement(BuiltInShader shader, std::span<const compiler::Reflection> given,
                       std::span<const compiler::Reflection> built_in);

/// The scene's fragment stage with functions in it.
void check_variant(const compiler::Reflection& given, compiler::Reflection built_in);

}  // namespace touchstone::looks
