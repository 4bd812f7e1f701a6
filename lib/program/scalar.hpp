// The arithmetic on one lane, for constants and for what is the same in a whole draw.
#pragma once

#include <array>

#include "program/operations.hpp"

namespace touchstone::program {

using Operands = std::array<Word, most_operands>;

/// The result of an operation that is arithmetic. Call it within a FloatEnvironment.
Word compute(Op op, const Operands& operands);

}  // namespace touchstone::program
