// Turns the C structs for draws, clears, copies and passes into a frame's commands.
#pragma once

#include "touchstone/frame.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

/// Copies the arrays. Of indexed vertices it takes only the range in use, since engines draw many
/// small parts of one large buffer.
void add_draw(FrameBuilder& builder, const TouchstoneDraw& draw);
Clear to_clear(const TouchstoneClear& clear);
Copy to_copy(const TouchstoneCopy& copy);
RenderPass to_pass(const TouchstonePass& pass);

}  // namespace touchstone::c
