// The geometry stage. The vertices that it emits become outputs, as many as it may have.
#pragma once

#include <vector>

#include "program/spirv/state.hpp"

namespace touchstone::program::spirv {

/// Returns whether the mode is one of this stage's.
bool read_geometry_mode(State& state, const Instruction& mode);

/// Takes the cell of each declared output, and returns those of the outputs that take their place.
std::vector<std::uint32_t> make_room_to_emit(State& state, std::vector<std::uint32_t> declared);

void emit_vertex(State& state);
void end_primitive(State& state);

}  // namespace touchstone::program::spirv
