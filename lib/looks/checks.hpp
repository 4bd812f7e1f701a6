// Checks the enhancements of a frame, before any pass is made of them.
#pragma once

#include "touchstone/enhancements.hpp"

namespace touchstone::looks {

/// The frame's or draw's enhancements, or empty ones.
const FrameEnhancements& enhancements_of(const Frame& frame);
const DrawEnhancements& enhancements_of(const Draw& draw);

/// Throws Error, naming the place, for a count or index that does not fit.
void check_enhancements(const Frame& frame);

}  // namespace touchstone::looks
