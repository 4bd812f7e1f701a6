// Variables: gives each its place, and describes in the Interface those that a caller sees.
#pragma once

#include "program/spirv/state.hpp"

namespace touchstone::program::spirv {

/// Defines the pointer of an OpVariable. For an output, it returns the cell of each Port it added.
std::vector<std::uint32_t> declare_variable(State& state, const Instruction& variable);

}  // namespace touchstone::program::spirv
