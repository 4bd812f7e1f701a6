// Takes a program's colors into the targets that a pass works out.
#pragma once

#include <vector>

#include "bounds/pass_context.hpp"
#include "bounds/programs/outputs.hpp"

namespace touchstone::bounds {

class ColorWriter {
 public:
  /// Both must outlive it.
  ColorWriter(const PassContext& context, const State& state);
  ColorWriter(const ColorWriter&) = delete;
  ColorWriter& operator=(const ColorWriter&) = delete;

  /// Writes the block's samples. False if no target takes a color.
  bool write(const FragmentOutputs& outputs, const WaitingBlock& block) const;

 private:
  void write_own(const DrawSetup& setup, BlockColor& color, const BlockColor& second,
                 const WaitingBlock& block) const;

  const PassContext& context_;
  std::vector<State> narrowed_;    ///< For each of PassSources::colors, or none if they are alike.
  std::vector<DrawSetup> setups_;  ///< For each.
};

}  // namespace touchstone::bounds
