// The pixels whose bounds are too wide to prove anything: whose they are, and why.
#pragma once

#include <vector>

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

/// As in Verdict, like the next. `judged` counts the pixels that are not ignored.
std::vector<UnprovenDraw> unproven_draws(const Plan& plan, const Survey& survey,
                                         std::uint64_t judged, double max_unproven);
std::vector<UnprovenCause> unproven_causes(const Plan& plan, const Survey& survey,
                                           TileWorkers& workers);

/// Those in which the shot is off the software device's picture by more than `threshold`.
std::uint64_t unproven_differing(const Plan& plan, const Survey& survey, const Image& shot,
                                 int threshold, int threads);

}  // namespace touchstone::bounds
