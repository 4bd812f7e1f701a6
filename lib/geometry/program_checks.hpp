// Whether a draw gives its programs what they need. Each throws Error, naming the program.
#pragma once

#include <cstddef>

#include "touchstone/frame.hpp"

namespace touchstone::geometry {

void check_fragment_program(const BoundProgram& bound, const State& state, const RenderPass& pass);
/// Its vertex program, and its geometry program if it has one.
void check_geometry_programs(const ProgramDraw& draw);

/// `given` numbers for so many vertices. With none, the vertices' own members must do.
void check_varyings(const BoundProgram& bound, std::size_t given, std::size_t vertices);

}  // namespace touchstone::geometry
