// Checks the data that other looks add to a frame, before the GPU can be given any of it.
#pragma once

#include "touchstone/enhancements.hpp"

namespace touchstone::vulkan {

/// The frame's enhancements, or empty ones.
const FrameEnhancements& enhancements_of(const Frame& frame);

/// Throws Error, naming the place, for a count or index that does not fit.
void check_enhancements(const Frame& frame);

}  // namespace touchstone::vulkan
