// The ranges of a fragment program's outputs, once it has run.
#pragma once

#include <array>
#include <optional>

#include "bounds/observer.hpp"
#include "bounds/programs/workspace.hpp"
#include "program/program.hpp"

namespace touchstone::bounds {

class FragmentOutputs {
 public:
  /// Stands for the second output at location 0, which only blending reads.
  static constexpr std::size_t second_color = max_color_targets;

  /// Both must outlive it.
  FragmentOutputs(const BoundProgram& bound, intervals::RangeEvaluator& evaluator);

  [[nodiscard]] bool has_color(std::size_t location) const;
  [[nodiscard]] bool may_discard() const { return discard_.has_value(); }
  [[nodiscard]] bool has_depth() const { return depth_.has_value(); }

  /// Channels that the program lacks are those of (0, 0, 0, 1).
  void color(std::size_t location, TexelFormat format, const WaitingBlock& block,
             BlockColor& color) const;
  /// The first color's, as a float.
  void alpha(const WaitingBlock& block, BlockRange& alpha) const;
  /// It needs has_depth(). They lie from 0 to 1, and are widened by `error`.
  void depths(const WaitingBlock& block, float error, BlockRange& depths) const;
  /// Those that are not discarded.
  [[nodiscard]] BlockChance kept(const WaitingBlock& block) const;

  [[nodiscard]] FragmentReport report(std::size_t lane) const;

 private:
  using Output = std::optional<std::size_t>;  ///< A place in Interface::outputs.

  void take(Output output, Word missing, const WaitingBlock& block, BlockRange& range) const;

  const BoundProgram& bound_;
  intervals::RangeEvaluator& evaluator_;
  std::array<std::array<Output, 4>, second_color + 1> colors_{};
  Output discard_;
  Output depth_;
};

}  // namespace touchstone::bounds
