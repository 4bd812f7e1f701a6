// Targets that a GPU may hold with fewer bits than we do, as TextureMarks::bits says.
#pragma once

#include "bounds/pass_context.hpp"

namespace touchstone::bounds {

bool has_coarse_target(const PassSources& sources);

/// Widens the pixels that have just been touched to the coarse steps on either side, between which
/// a GPU may dither.
void coarsen(const PassContext& context);

}  // namespace touchstone::bounds
