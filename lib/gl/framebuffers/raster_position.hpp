// The current raster position, where bitmaps and pixel rectangles are drawn.
#pragma once

#include "gl/draw/draw.hpp"

namespace touchstone::gl {

struct RasterPosition {
  RasterPosition() { vertex.texture_coordinates.fill({0, 0, 0, 1}); }

  WindowVertex vertex;
  bool is_valid = true;
};

}  // namespace touchstone::gl
