// The evaluator's inner part, which is compiled for each instruction set.
#pragma once

#include <span>

#include "core/simd.hpp"
#include "program/schedule.hpp"

namespace touchstone::program {

struct BlockRun {
  const Schedule& schedule;
  Word* words;  ///< What slots point into.
  /// For each slot's group: 0 while its value is even, and otherwise lane_group.
  std::uint32_t* strides;
  std::size_t used;   ///< The lanes that have inputs.
  std::size_t count;  ///< Of lanes to run: the next multiple of lane_group.
  std::span<const Word> uniforms;
  Sampler& sampler;
};

/// Leaves each output in the whole block of its register. Returns false if a lane has passed
/// limits::turns.
using Kernel = bool(const BlockRun&);

Kernel* kernel_for(SimdTarget target);

inline Word uniform_at(std::span<const Word> uniforms, Word index) {
  return index < uniforms.size() ? uniforms[index] : 0;
}

}  // namespace touchstone::program
