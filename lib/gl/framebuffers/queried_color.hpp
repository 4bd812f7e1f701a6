// Colors of the state, which are kept as they were given.
#pragma once

#include "gl/context/numbers.hpp"
#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

/// What a query gives for one: it is clamped while fragments' colors are.
Values queried_color(Context& c, Pixel color);

}  // namespace touchstone::gl
