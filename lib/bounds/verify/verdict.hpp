// The verdict on a shot, by a plan that may serve for several.
#pragma once

#include "bounds/plan.hpp"

namespace touchstone::bounds {

/// As verify(), once the shot's size and the options have been checked.
Verdict verdict_on(const Plan& plan, const Image& given, const VerifyOptions& options,
                   TileWorkers& workers);

}  // namespace touchstone::bounds
