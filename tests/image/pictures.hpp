// Pictures for the tests of this folder.
#pragma once

#include <random>

#include "touchstone/image.hpp"

namespace touchstone {

/// Every sample is random.
inline Image noise(Size size, unsigned seed = 1) {
  std::mt19937 random(seed);
  Image image(size);
  for (Rgba8& pixel : image.pixels()) pixel = from_argb(static_cast<std::uint32_t>(random()));
  return image;
}

inline Image opaque(Image image) {
  for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  return image;
}

}  // namespace touchstone
