// Follows one lane through a run: what it reads, and where its ranges blow up.
#pragma once

#include "program/intervals/registers.hpp"

namespace touchstone::intervals {

/// Runs the lane's quad of `block` again, in `spare`.
LaneTrace trace_lane(Registers& block, std::size_t lane, Registers& spare);

}  // namespace touchstone::intervals
