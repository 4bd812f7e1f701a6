// The fixed stages as a program. The software device runs it in passes that their own 16-bit
// arithmetic does not suit.
#pragma once

#include <array>
#include <cstddef>

#include "touchstone/frame.hpp"

namespace touchstone::program {

/// Whether the fixed stages run as a program in this pass. They do unless it has one sample, of
/// RGBA8 and 32-bit depth.
bool shades_in_floats(const RenderPass& pass);

/// Textures, specular and fog, as `state` has them. The program has no SPIR-V.
BoundProgram fixed_stages(const State& state);

/// What that program takes from a vertex: its color, its specular color, and each stage's u and v.
using FixedVaryings = std::array<float, 12>;
FixedVaryings fixed_varyings(const Draw& draw, std::size_t vertex);

}  // namespace touchstone::program
