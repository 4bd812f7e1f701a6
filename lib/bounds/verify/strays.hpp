// The pixels of a shot that lie outside their bounds, and the commands to blame.
#pragma once

#include "bounds/verify/survey.hpp"

namespace touchstone::bounds {

struct Findings {
  Strays strays;
  Image excess;  ///< As in Verdict.
};

/// Whether each pixel is blamed by itself, or the commands are sought that account for them all.
enum class Blaming : bool { by_pixel, by_fault };

/// The pixels that `survey` found outside, and those at which a point or line is absent.
Findings find_strays(const Plan& plan, const Shot& shot, const Survey& survey, Blaming blaming,
                     TileWorkers& workers);

}  // namespace touchstone::bounds
