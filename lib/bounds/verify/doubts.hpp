// Why one pixel is unproven, in the terms of whoever wrote the program.
#pragma once

#include <optional>

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// All but its `pixels`. None if nothing reaches the pixel.
std::optional<UnprovenCause> cause_at(const Plan& plan, FillRule rule, Pixel pixel, Tile& tile);

}  // namespace touchstone::bounds
