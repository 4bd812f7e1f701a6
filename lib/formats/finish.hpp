// What is done to a device's images after it has drawn them. finish_image is public.
#pragma once

#include "touchstone/input.hpp"

namespace touchstone {

/// Keeps the greatest, and so nearest, depth of each supersampled square. `depth` may be empty.
DepthImage finish_depth(DepthImage depth, const Finish& finish);

}  // namespace touchstone
