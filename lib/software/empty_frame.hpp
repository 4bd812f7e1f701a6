// Says why a frame's draws wrote no pixel.
#pragma once

#include <optional>
#include <string>

#include "software/workspace.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::software {

/// None if a pixel was written, or if the frame has no draws.
std::optional<std::string> empty_frame_warning(const Frame& frame, const FragmentFates& fates);

}  // namespace touchstone::software
