// The range evaluator's inner part, which is compiled for each instruction set.
#pragma once

#include <functional>
#include <span>

#include "core/simd.hpp"
#include "program/intervals/plan.hpp"

namespace touchstone::intervals {

/// Gets a step that has just run, and what its slots point into.
using StepWatcher = std::function<void(const Step&, const Word*)>;

struct BlockRun {
  std::span<const Step> steps;
  Word* words;        ///< What slots point into.
  std::size_t count;  ///< Of lanes; a multiple of lane_group.
  std::span<const Word> uniforms;
  /// How many of each lane's decisions go the way that slots::decisions says. The rest go both.
  int most_decisions = 0;
  std::function<void(const Step&)> look_up{};
  StepWatcher after_step{};  ///< May be empty.
};

/// Returns false, with no outputs, if loops that may not end are nested too deeply to follow.
using Kernel = bool(const BlockRun&);

Kernel* kernel_for(SimdTarget target);

}  // namespace touchstone::intervals
