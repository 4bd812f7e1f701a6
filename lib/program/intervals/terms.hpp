// Which errors each value keeps apart from the rest of its range, so that they can cancel later.
#pragma once

#include <vector>

#include "program/intervals/nodes.hpp"

namespace touchstone::intervals {

/// Sources of error, in order. Each is named by the node at which it enters: an `input`, whose
/// error is the same in a whole quad, or a value that carries the error of a texture's filter.
using Sources = std::vector<NodeId>;

struct Terms {
  Sources kept;          ///< Those for which the node has a term.
  bool cancels = false;  ///< Whether terms of its operands meet in it.
};

/// One for each node. A term is kept only on its way to where it may cancel.
std::vector<Terms> find_terms(const Nodes& nodes);

/// Whether `operand` comes with its terms. Loops neither carry them nor give them out.
inline bool passes_terms(const Nodes& nodes, NodeId operand, NodeId user) {
  return nodes[operand].loop_end == 0 || nodes[operand].loop_end > user;
}

}  // namespace touchstone::intervals
