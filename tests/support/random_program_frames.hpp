// Seeded frames that run fragment programs into targets of every format and sample count.
#pragma once

#include "support/random_draws.hpp"

namespace touchstone {

/// Its programs use every kind of input and output, its passes copy and sample each other, and some
/// of its draws use the fixed stages. It needs the shader compiler.
Frame random_program_frame(std::uint64_t seed, Size size);

}  // namespace touchstone
