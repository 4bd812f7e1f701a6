// Carries bounds from pass to pass, as far as those that draw to one target.
#pragma once

#include <deque>
#include <vector>

#include "bounds/pass_plan.hpp"
#include "core/thread_pool.hpp"

namespace touchstone::bounds {

struct PassPlans {
  /// Those that draw to the target that is shown, to be worked out in order on one tile.
  std::vector<PassPlan> shown;
  /// Those whose results they depend on, in order. Each can be worked out again by itself. In a
  /// frame that makes over a gibibyte of results, the first ones are left out.
  std::deque<PassPlan> earlier;
};

/// The earlier passes are worked out here, whole, and for any fill rule that `gpu` allows. Throws
/// Error if what they leave for the others passes the limit `texel_bytes`.
PassPlans plan_passes(const Frame& frame, const Texture& shown, const GpuModel& gpu,
                      ThreadPool& pool);

}  // namespace touchstone::bounds
