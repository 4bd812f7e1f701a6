// The instructions that work on each component by itself, in terms of our operations.
#pragma once

#include <array>

#include "program/spirv/terms.hpp"

namespace touchstone::program::spirv {

/// One component of an operand, as whichever type a formula asks for.
struct Component : Bits {
  operator Real() const { return real(); }  // NOLINT(google-explicit-constructor)
};

struct Formula {
  Word instruction;
  std::size_t operands;
  /// For an instruction with two results, `second` gives the other.
  Value (*first)(const std::array<Component, 4>&);
  Value (*second)(const std::array<Component, 4>&) = nullptr;
};

/// For an opcode, or an instruction of GLSL.std.450. Null if it has none.
const Formula* core_formula(Word opcode);
const Formula* glsl_formula(Word instruction);

}  // namespace touchstone::program::spirv
