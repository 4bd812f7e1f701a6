// Branches, loops and calls, as masks.
//
// Blocks are read once each, in order, under the mask of the lanes that branched to them. Calls are
// written out in place. A loop is written out too for as long as its lanes provably stay together.
#pragma once

#include "program/spirv/state.hpp"

namespace touchstone::program::spirv {

struct Ending {
  Value discarded;
  Value overrun;
  Scalars result;
};

Ending run_function(State& state, Id function);

}  // namespace touchstone::program::spirv
