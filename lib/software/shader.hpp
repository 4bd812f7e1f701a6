// A draw's fragment program, made ready to run.
#pragma once

#include "program/evaluator.hpp"
#include "program/textures/texture_sampler.hpp"
#include "software/pipeline.hpp"

namespace touchstone::software {

/// How colors reach one target.
struct TargetWrite {
  ColorMask mask;
  Blend color;  ///< As in ResolvedState, like the next.
  Blend alpha;
};

/// Threads share it.
struct Shader {
  /// For a draw without a program, it runs the fixed stages as one.
  Shader(const Draw& draw, const ResolvedState& resolved, const PassInputs& pass);
  Shader(const Shader&) = delete;

  BoundProgram bound;
  SimdTarget simd;
  std::array<TargetWrite, max_color_targets> writes{};
  program::DrawValues values;
  program::TextureSampler textures;
  program::Sampler* sampler = &textures;  ///< A pixel's history listens in here.
};

}  // namespace touchstone::software
