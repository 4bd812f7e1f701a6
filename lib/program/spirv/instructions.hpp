// The instructions that do not branch or call.
#pragma once

#include "program/spirv/state.hpp"

namespace touchstone::program::spirv {

/// Runs one in the active lanes, and defines its result. Throws Error for one that we lack.
void run_instruction(State& state, const Instruction& instruction);

// The families that it hands on. Each gives nothing for an instruction that is not its own.

/// Products of vectors and matrices.
std::optional<Scalars> linear_algebra(State& state, const Instruction& instruction);
/// What GLSL.std.450 does to whole vectors and matrices.
std::optional<Scalars> glsl_on_vectors(State& state, const Instruction& instruction);
/// Derivatives and texture look-ups.
std::optional<Scalars> sampling(State& state, const Instruction& instruction);

}  // namespace touchstone::program::spirv
