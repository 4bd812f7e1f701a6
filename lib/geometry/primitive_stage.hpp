// Turns a draw into one that devices take as it is: in screen space, and with its flat values,
// depth bias and polygon mode worked into its vertices. docs/guides/geometry.md has the rules.
//
// Each draw has been checked. For one in clip space, the caller holds a FloatEnvironment.
#pragma once

#include "geometry/given_draw.hpp"
#include "geometry/stage_memory.hpp"

namespace touchstone::geometry {

/// Whether the corners of a primitive get values of that primitive's own, and so are not shared.
bool changes_primitives(const State& state, const BoundProgram& program);

/// Most screen-space draws have nothing to be done, and are left as they are.
void run_primitive_stage(Draw& draw, const Destination& destination, StageMemory& memory);
Draw run_primitive_stage(const ClipDraw& draw, const ViewVolume& volume,
                         const Destination& destination, StageMemory& memory);
/// `memory` has been cleared for this draw, and may hold its arrays.
Draw run_primitive_stage(const GivenDraw& draw, const Destination& destination,
                         StageMemory& memory);

}  // namespace touchstone::geometry
