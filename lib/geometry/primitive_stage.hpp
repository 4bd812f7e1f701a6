// Turns a draw into one that devices take as it is: in screen space, and with its flat shading,
// depth bias and polygon mode worked into its vertices. docs/geometry.md has the rules.
#pragma once

#include "touchstone/frame.hpp"

namespace touchstone::geometry {

/// Whether a screen-space draw has any of those three states.
bool needs_primitive_stage(const State& state);

/// The draw has been checked, and the caller holds a FloatEnvironment.
Draw run_primitive_stage(const Draw& draw);
/// The same. Throws Error if `space` is not valid.
Draw run_primitive_stage(const ClipDraw& draw, const ClipSpace& space, Size target);

}  // namespace touchstone::geometry
