// Makes nodes of a program's operations: gives each value a type, and finds the idioms.
#pragma once

#include "program/intervals/nodes.hpp"

namespace touchstone::intervals {

/// The first step of to_nodes(). Most of what it gives is dead, and knows nothing of its uses.
Nodes translate(const Program& program, bool relaxes);

}  // namespace touchstone::intervals
