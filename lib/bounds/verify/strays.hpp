// The pixels of a shot that lie outside their bounds, and the commands to blame.
#pragma once

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

struct Findings {
  Strays strays;
  Image excess;  ///< As in Verdict.
};

/// The pixels that `survey` found outside, and those at which a point or line is absent.
Findings find_strays(const Plan& plan, const Shot& shot, const Survey& survey,
                     TileWorkers& workers);

}  // namespace touchstone::bounds
