// Finds points and lines that a shot lacks, where no single pixel is bound to show them.
#pragma once

#include <vector>

#include "bounds/plan.hpp"
#include "bounds/verify/shot.hpp"

namespace touchstone::bounds {

/// Where a GPU may choose which pixel of a few to light, each pixel's own bounds allow it to be
/// dark, but not all of them can be. Returns the likeliest pixel of each such group that is.
std::vector<StrayPixel> find_absences(const Plan& plan, FillRule rule, const Shot& shot,
                                      TileWorkers& workers);

}  // namespace touchstone::bounds
