// Finds tanh, acosh and asinh in Code. Vulkan holds them only to formulas that overflow or cancel
// where those of spirv/formulas.cpp do not.
#pragma once

#include <cstdint>
#include <optional>

#include "program/operations.hpp"

namespace touchstone::intervals {

struct Hyperbolic {
  enum class Function : std::uint8_t { tanh, acosh, asinh };

  Function function;
  program::Value x;
};

/// Whether the value is the step of such a function that a GPU may get wrong: the result of tanh,
/// what acosh takes the logarithm of, or the result of asinh for a negative x.
std::optional<Hyperbolic> find_hyperbolic(const program::Code& code, program::Value value);

}  // namespace touchstone::intervals
