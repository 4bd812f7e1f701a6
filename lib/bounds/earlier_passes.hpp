// Carries bounds from pass to pass, as far as those that draw to one target.
#pragma once

#include <vector>

#include "bounds/pass_plan.hpp"
#include "core/thread_pool.hpp"

namespace touchstone::bounds {

/// The plans of the passes that draw to `shown`, to be worked out in order on one tile. The other
/// passes that they depend on are worked out here, whole, and for any fill rule that `gpu` allows.
/// `slack` is as for Bins. Throws Error if what those leave passes the limit `texel_bytes`.
std::vector<PassPlan> plan_passes(const Frame& frame, const TextureRef& shown, const GpuModel& gpu,
                                  double slack, ThreadPool& pool);

}  // namespace touchstone::bounds
