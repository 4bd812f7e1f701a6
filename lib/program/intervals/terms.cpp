#include "program/intervals/terms.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace touchstone::intervals {
namespace {

/// Past this many, a value's errors start again as one.
constexpr std::size_t most_terms = 20;

Sources either(const Sources& a, const Sources& b) {
  Sources all;
  std::ranges::set_union(a, b, std::back_inserter(all));
  return all;
}

Sources both(const Sources& a, const Sources& b) {
  Sources common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common;
}

/// The operands whose terms a node reads.
std::vector<NodeId> feeders(const Nodes& nodes, NodeId id) {
  const Node& node = nodes[id];
  const std::size_t count = node.rule == Rule::derivative ? 1 : smooth_operands(node.rule);
  std::vector<NodeId> found;
  for (const NodeId operand : std::span(node.operands).first(count)) {
    if (passes_terms(nodes, operand, id)) found.push_back(operand);
  }
  return found;
}

/// For each node, every source that it could keep.
std::vector<Sources> find_sources(const Nodes& nodes, const std::vector<bool>& is_filtered) {
  std::vector<int> uses(nodes.size());
  std::vector<bool> is_differenced(nodes.size());
  for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
    for (const NodeId operand : feeders(nodes, id)) {
      ++uses[operand];
      if (is_differenced[id] || nodes[id].rule == Rule::derivative) is_differenced[operand] = true;
    }
  }
  std::vector<Sources> sources(nodes.size());
  // Whether it has a filter's error that no source stands for yet.
  std::vector<bool> is_loose(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    if (!node.is_float) continue;
    bool loose = node.rule == Rule::texel || (node.rule == Rule::derivative && is_filtered[id]) ||
                 std::ranges::any_of(node.operands, [&](NodeId from) { return is_loose[from]; });
    if (node.rule != Rule::derivative) {
      for (const NodeId from : feeders(nodes, id)) sources[id] = either(sources[id], sources[from]);
    }
    if (sources[id].size() > most_terms) {
      sources[id].clear();
      loose = true;
    }
    const bool forks = loose && uses[id] > 1 && node.rule != Rule::carry;
    const bool is_source = node.rule == Rule::input ? is_differenced[id] : forks;
    if (is_source) sources[id].push_back(id);
    is_loose[id] = loose && !is_source;
  }
  return sources;
}

/// Marks the floats that `is_root` names, and those that are computed from them.
template <typename IsRoot>
std::vector<bool> descendants(const Nodes& nodes, const IsRoot& is_root) {
  std::vector<bool> marked(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    marked[id] = nodes[id].is_float &&
                 (is_root(id) || std::ranges::any_of(nodes[id].operands,
                                                     [&](NodeId from) { return marked[from]; }));
  }
  return marked;
}

/// Whether an error may come out of it with the other sign.
bool may_reverse(Rule rule) {
  return rule == Rule::subtract || rule == Rule::negate || rule == Rule::reciprocal ||
         rule == Rule::sine || rule == Rule::cosine || rule == Rule::derivative;
}

}  // namespace

std::vector<Terms> find_terms(const Nodes& nodes) {
  const std::vector<bool> is_filtered =
      descendants(nodes, [&](NodeId id) { return nodes[id].rule == Rule::texel; });
  // Colors that are only scaled and added have nothing to cancel.
  const std::vector<bool> is_reversed =
      descendants(nodes, [&](NodeId id) { return is_filtered[id] && may_reverse(nodes[id].rule); });
  const std::vector<Sources> sources = find_sources(nodes, is_filtered);
  std::vector<Terms> terms(nodes.size());
  for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
    const Rule rule = nodes[id].rule;
    const std::vector<NodeId> from = feeders(nodes, id);
    Sources meeting;
    if (rule == Rule::derivative && !from.empty()) meeting = sources[from[0]];
    if (rule <= Rule::multiply && from.size() == 2 && is_reversed[id]) {
      meeting = both(sources[from[0]], sources[from[1]]);
    }
    // An input's error is too small to matter, except in a derivative, where only it cancels.
    std::erase_if(meeting, [&](NodeId source) {
      return (nodes[source].rule == Rule::input) != (rule == Rule::derivative);
    });
    terms[id].cancels = !meeting.empty();
    const Sources needed = either(terms[id].kept, meeting);
    for (const NodeId operand : from) {
      terms[operand].kept = either(terms[operand].kept, both(needed, sources[operand]));
    }
  }
  return terms;
}

}  // namespace touchstone::intervals
