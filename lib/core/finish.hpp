// What is done to a rendering after the device has drawn it. render and finish_image are public.
#pragma once

#include "touchstone/input.hpp"

namespace touchstone {

/// The size of a frame's picture. Throws Error if no frame of that size can be so supersampled.
Size finished_size(Size frame, int supersample);

/// Keeps the greatest, and so nearest, depth of each supersampled square. `depth` may be empty.
DepthImage finish_depth(DepthImage depth, const Finish& finish);

/// All that a user should hear of `input` and a device's `rendering` of it.
std::vector<std::string> gather_warnings(const Input& input, const Rendering& rendering);

}  // namespace touchstone
