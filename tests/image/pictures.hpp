// Pictures for the tests of this folder.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "touchstone/image.hpp"

namespace touchstone {

/// Every sample is random.
inline Image noise(Size size, unsigned seed = 1) {
  std::mt19937 random(seed);
  Image image(size);
  for (Rgba8& pixel : image.pixels()) pixel = from_argb(static_cast<std::uint32_t>(random()));
  return image;
}

inline std::vector<std::uint8_t> random_bytes(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

/// An image of one row.
template <typename Pixel = Rgba8>
BasicImage<Pixel> row_of(std::initializer_list<Pixel> pixels) {
  BasicImage<Pixel> image({static_cast<int>(pixels.size()), 1});
  std::ranges::copy(pixels, image.pixels().begin());
  return image;
}

inline Image opaque(Image image) {
  for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  return image;
}

}  // namespace touchstone
