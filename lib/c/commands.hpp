// Turns the C structs for draws and clears into a frame's commands.
#pragma once

#include "touchstone/frame.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

Rect to_rect(const TouchstoneRect& rect);
/// Copies the arrays. Of indexed vertices it takes only the range in use, since engines draw many
/// small parts of one large buffer.
Draw to_draw(const TouchstoneDraw& draw);
Clear to_clear(const TouchstoneClear& clear);

}  // namespace touchstone::c
