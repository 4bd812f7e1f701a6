// The geometry stage. The vertices that it emits become outputs, as many as it can reach.
#pragma once

#include <vector>

#include "program/spirv/state.hpp"

namespace touchstone::program::spirv {

/// Returns whether the mode is one of this stage's.
bool read_geometry_mode(State& state, const Instruction& mode);

/// Takes the cell of each declared output, before the program runs.
void make_room_to_emit(State& state, std::vector<std::uint32_t> declared);

/// `repeats` is whether it stands in a loop that is not written out.
void emit_vertex(State& state, bool repeats);
void end_primitive(State& state);

/// After the program has run, makes outputs of the vertices that it may have emitted, and returns
/// their cells.
std::vector<std::uint32_t> finish_emitting(State& state);

}  // namespace touchstone::program::spirv
