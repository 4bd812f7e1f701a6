// Tries the mistakes that renderers commonly make against a shot that has failed.
#pragma once

#include <vector>

#include "bounds/verify/strays.hpp"

namespace touchstone::bounds {

struct Diagnosis {
  std::vector<Cause> causes;  ///< Empty if no mistakes account for most of the stray pixels.
  Findings unexplained;       ///< With them allowed for.
};

/// `failed` is the survey of `shot` by `plan`, and has pixels outside.
Diagnosis find_causes(const Plan& plan, const Shot& shot, const Survey& failed,
                      TileWorkers& workers);

}  // namespace touchstone::bounds
