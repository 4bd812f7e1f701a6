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
std::vector<Sources> find_sources(const Nodes& nodes) {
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
    bool loose = node.rule == Rule::texel ||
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

/// For each node, whether a filter's error may have changed sign on its way there. Colors that are
/// only scaled and added have nothing to cancel.
std::vector<bool> find_reversals(const Nodes& nodes) {
  std::vector<bool> is_filtered(nodes.size());
  std::vector<bool> is_reversed(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Rule rule = nodes[id].rule;
    const auto any_is = [&](const std::vector<bool>& marks) {
      return std::ranges::any_of(nodes[id].operands, [&](NodeId from) { return marks[from]; });
    };
    if (!nodes[id].is_float) continue;
    is_filtered[id] = rule == Rule::texel || any_is(is_filtered);
    const bool reverses = rule == Rule::subtract || rule == Rule::negate ||
                          rule == Rule::reciprocal || rule == Rule::sine || rule == Rule::cosine ||
                          rule == Rule::derivative;
    is_reversed[id] = any_is(is_reversed) || (reverses && is_filtered[id]);
  }
  return is_reversed;
}

}  // namespace

std::vector<Terms> find_terms(const Nodes& nodes) {
  const std::vector<Sources> sources = find_sources(nodes);
  const std::vector<bool> is_reversed = find_reversals(nodes);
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
