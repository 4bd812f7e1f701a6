// A picture as a window shows it.
#pragma once

#include "touchstone/image.hpp"

namespace touchstone {

inline Image made_opaque(Image image) {
  for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  return image;
}

}  // namespace touchstone
