// A draw's fragment program, made ready to run.
#pragma once

#include "program/evaluator.hpp"
#include "program/textures/texture_sampler.hpp"
#include "software/plan.hpp"

namespace touchstone::software {

enum class Blending : std::uint8_t {
  none,
  by_alpha,  ///< A sum in RGBA8, whose factors are 0, 1, the source's alpha or 1 less that.
  general,
};

/// How colors reach one target.
struct TargetWrite {
  ColorMask mask;
  Blend color;  ///< As in ResolvedState, like the next.
  Blend alpha;
  Blending blending = Blending::none;
};

/// Threads share it.
struct Shader {
  /// For a draw without a program, it runs the fixed stages as one.
  Shader(const Draw& draw, const ResolvedState& resolved, const PassInputs& pass);
  Shader(const Shader&) = delete;

  BoundProgram bound;
  SimdTarget simd;
  Plan plan;  ///< Its pipeline sets this.
  std::array<TargetWrite, max_color_targets> writes{};
  program::DrawValues values;
  program::TextureSampler textures;
  program::Sampler* sampler = &textures;  ///< A pixel's history listens in here.
};

}  // namespace touchstone::software
