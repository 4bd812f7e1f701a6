// Puts each kind of user shader together with our own text, ready to be compiled.
#pragma once

#include <optional>
#include <vector>

#include "compiler/compiler.hpp"

namespace touchstone::looks {

compiler::ShaderJob effect_job(const ShaderSource& effect);

/// Its vertex stage, then its fragment stage.
compiler::ShaderJob replacement_job(const ShaderReplacement& replacement,
                                    const std::optional<ShaderSource>& color_helpers);

/// The fragment stage of the built-in scene shader.
ShaderText built_in_scene_fragment();

/// The fragment stage `host` with one or both functions put in. Throws Error if it has no place for
/// them.
compiler::ShaderJob variant_job(ShaderText host, const ShaderSource* lighting,
                                const ShaderSource* surface);

}  // namespace touchstone::looks
