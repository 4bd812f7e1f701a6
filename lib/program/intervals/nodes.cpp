#include "program/intervals/nodes.hpp"

#include "program/intervals/translate.hpp"

namespace touchstone::intervals {
namespace {

using program::Argument;
using program::LookUp;
using program::Scalar;

/// Marks the nodes that `is_root` names, and all that they depend on.
template <typename IsRoot>
std::vector<bool> ancestors(const Nodes& nodes, const IsRoot& is_root) {
  std::vector<bool> marked(nodes.size());
  std::vector<NodeId> waiting;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (is_root(nodes[id])) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const NodeId id = waiting.back();
    waiting.pop_back();
    if (marked[id]) continue;
    marked[id] = true;
    waiting.push_back(nodes[id].guard);
    waiting.insert(waiting.end(), nodes[id].operands.begin(), nodes[id].operands.end());
  }
  return marked;
}

Nodes without_dead(Nodes nodes) {
  const std::vector<bool> needed = ancestors(nodes, [](const Node& node) {
    return node.rule == Rule::output || node.rule == Rule::loop || node.rule == Rule::repeat;
  });
  std::vector<NodeId> moved(nodes.size());
  Nodes kept;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    moved[id] = static_cast<NodeId>(kept.size());
    if (needed[id]) kept.push_back(std::move(nodes[id]));
  }
  for (Node& node : kept) {
    node.guard = moved[node.guard];
    for (NodeId& operand : node.operands) operand = moved[operand];
  }
  return kept;
}

}  // namespace

Nodes to_nodes(const Program& program, bool relaxes) {
  Nodes nodes = without_dead(translate(program, relaxes));
  const std::vector<bool> feeds =
      ancestors(nodes, [](const Node& node) { return node.rule == Rule::derivative; });
  const std::vector<program::Port>& ports = program.interface.outputs;
  const std::vector<bool> numeric = ancestors(nodes, [&](const Node& node) {
    return node.rule == Rule::repeat ||
           (node.rule == Rule::output && node.immediate < ports.size() &&
            ports[node.immediate].type != Scalar::boolean);
  });
  std::vector<NodeId> ends{0};
  for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
    Node& node = nodes[id];
    if (node.rule == Rule::repeat) ends.push_back(id);
    node.loop_end = ends.back();
    node.feeds_number = numeric[id];
    node.feeds_derivative = feeds[id];
    if (node.rule == Rule::loop) ends.pop_back();
  }
  return nodes;
}

bool gives_floats(const LookUp& what, const program::Interface& interface) {
  if (what.kind == LookUp::Kind::level_of_detail) return true;
  return what.kind <= LookUp::Kind::gather &&
         interface.resources[what.texture].type == Scalar::real;
}

bool is_float(Argument argument, const LookUp& what) {
  return argument != Argument::active && argument < Argument::offset_x &&
         what.kind != LookUp::Kind::fetch && what.kind != LookUp::Kind::size;
}

}  // namespace touchstone::intervals
