// The values of constant expressions.
#pragma once

#include "glsl/tree.hpp"

namespace touchstone::glsl {

/// The library's own arithmetic works it out, so it has the bits that it would have at run time.
Words fold(const Expression& constant);

}  // namespace touchstone::glsl
