// Seeded random fragment programs, with branches, loops and texture reads, and frames that run
// them.
#pragma once

#include <cstdint>

#include "support/programs/trial.hpp"

namespace touchstone::trial {

/// Its values stay near -1..1, so most of its pixels can be proven. One seed in four also has
/// operations that blow up, or that GLSL leaves undefined.
ShaderSource random_shader(std::uint32_t seed);

/// That shader on a few triangles, with random textures, samplers, state, target format and
/// samples.
Commands random_program(std::uint32_t seed, Size size = {64, 48});

}  // namespace touchstone::trial
