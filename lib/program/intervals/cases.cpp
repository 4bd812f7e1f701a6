#include "program/intervals/cases.hpp"

#include <algorithm>
#include <bit>

#include "program/intervals/port_range.hpp"

namespace touchstone::intervals {
namespace {

/// A lane has at most two cases to the power of this.
constexpr int decisions_tried = 5;
/// A narrower fragment is not worth it. A vertex always is.
constexpr double least_fragment_width = 1.0 / 16;
/// A lane is left as it is once its cases together have this share of its width.
constexpr double least_gain = 0.75;

using Outputs = std::vector<PortRange>;

void read_outputs(Registers& registers, std::size_t lane, Outputs& outputs) {
  outputs.clear();
  for (const auto& [first, type] : registers.draw()->plan->outputs) {
    outputs.push_back({type, registers.row(first)[lane], registers.row(first + block_lanes)[lane]});
  }
}

/// Masks aside.
double widest(const Outputs& outputs) {
  double most = 0;
  for (const PortRange& output : outputs) {
    if (output.type != program::Scalar::boolean) most = std::max(most, output.width());
  }
  return most;
}

/// One lane of the block, and the cases that it has run so far.
struct Search {
  std::size_t lane;
  double width;  ///< With no decision made.
  Word ways = 0;
  Outputs joined{};
  bool is_kept = false;  ///< Whether any of them may escape `discard`.

  /// Goes on to the next case, depth first. False if there is none.
  bool advance(Word decisions) {
    const Word untried = ~ways & ((1U << std::min<Word>(decisions, decisions_tried)) - 1);
    const Word last = std::bit_floor(untried);
    ways = (ways & (last - 1)) | last;
    return untried != 0;
  }

  /// What a discarded case gives does not matter.
  void add(const Outputs& outputs, bool is_discarded) {
    if (joined.empty()) joined = outputs;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].type == program::Scalar::boolean || (is_kept && !is_discarded)) {
        joined[i] = joined[i].hull(outputs[i]);
      } else if (!is_kept) {
        joined[i] = outputs[i];
      }
    }
    is_kept = is_kept || !is_discarded;
  }
};

class CaseRunner {
 public:
  CaseRunner(Registers& block, Registers& spare)
      : block_(block),
        spare_(spare),
        ports_(block.draw()->bound.program()->interface.outputs),
        // A lane's neighbors make no decisions, so that its derivatives hold for all of theirs.
        stride_(block.draw()->plan->has_derivatives ? 4 : 1) {
    spare.start(*block.draw());
  }

  void run(std::vector<Search> searches) {
    while (!searches.empty()) run_some(searches);
  }

 private:
  /// Runs the next case of as many as fit, and drops those that are finished.
  void run_some(std::vector<Search>& searches) {
    const std::size_t count = std::min(searches.size(), block_lanes / stride_);
    const std::span<Search> some = std::span(searches).last(count);
    for (std::size_t lane = 0; lane < count * stride_; ++lane) {
      const Search& search = some[lane / stride_];
      const std::size_t source = search.lane / stride_ * stride_ + lane % stride_;
      spare_.copy_inputs(block_, source, lane);
      spare_.row(slots::wanted)[lane] = source == search.lane ? ~0U : 0;
      spare_.ways(lane) = search.ways;
    }
    spare_.run(count * stride_, decisions_tried);
    std::size_t unfinished = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (goes_on(some[i], i * stride_ + some[i].lane % stride_)) {
        std::swap(some[unfinished++], some[i]);
      }
    }
    searches.resize(searches.size() - count + unfinished);
  }

  bool goes_on(Search& search, std::size_t lane) {
    read_outputs(spare_, lane, outputs_);
    if (outputs_.back().low != 0)
      return false;  // Its loop never ends, so the case may not be real.
    search.add(outputs_, discarded_ < ports_.size() && outputs_[discarded_].low != 0);
    if (search.is_kept && widest(search.joined) >= search.width * least_gain) return false;
    if (search.advance(spare_.decisions(lane))) return true;
    read_outputs(block_, search.lane, outputs_);
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const PortRange narrower = outputs_[i].within(search.joined[i]);
      const std::uint32_t first = block_.draw()->plan->outputs[i].first;
      block_.row(first)[search.lane] = narrower.low;
      block_.row(first + block_lanes)[search.lane] = narrower.high;
    }
    return false;
  }

  Registers& block_;
  Registers& spare_;
  const std::vector<program::Port>& ports_;
  std::size_t discarded_ =
      std::ranges::find(ports_, program::BuiltIn::discarded, &program::Port::built_in) -
      ports_.begin();
  std::size_t stride_;
  Outputs outputs_;
};

}  // namespace

void narrow_by_cases(Registers& block, std::size_t count, Registers& spare) {
  const bool is_vertex = block.draw()->bound.program()->interface.stage == ShaderStage::vertex;
  std::vector<Search> searches;
  Outputs outputs;
  for (std::size_t lane = 0; lane < count; ++lane) {
    if (block.decisions(lane) == 0) continue;
    read_outputs(block, lane, outputs);
    const double width = widest(outputs);
    if (width > (is_vertex ? 0 : least_fragment_width)) searches.push_back({lane, width});
  }
  if (searches.empty()) return;
  CaseRunner runner(block, spare);
  runner.run(std::move(searches));
}

}  // namespace touchstone::intervals
