// Turns the members of a C draw into its State.
#pragma once

#include "touchstone/program.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

/// FrameBuilder checks the ranges of its floats.
State to_state(const TouchstoneDraw& draw);
Sampling to_sampling(const TouchstoneSampling& sampling);

}  // namespace touchstone::c
