// Turns the members of a C draw into its State.
#pragma once

#include "touchstone/state.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

/// FrameBuilder checks the ranges of its floats.
State to_state(const TouchstoneDraw& draw);

}  // namespace touchstone::c
