// Mip chains.
#pragma once

#include <algorithm>
#include <vector>

#include "touchstone/texture.hpp"

namespace touchstone {

/// The size of the level below one of `size`.
constexpr Size halved(Size size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

/// The level below `above`. Each texel is `mean` of those at (2x, 2y), its right neighbour and the
/// two below them, with indices clamped.
template <typename Pixel, typename Mean>
BasicImage<Pixel> reduce(const BasicImage<Pixel>& above, Mean mean) {
  auto level = BasicImage<Pixel>::uninitialized(halved(above.size()));
  const int right = std::min(1, above.width() - 1);
  const int below = std::min(1, above.height() - 1);
  for (int y = 0; y < level.height(); ++y) {
    const Pixel* top = &above.at(0, 2 * y);
    const Pixel* bottom = &above.at(0, 2 * y + below);
    for (Pixel& texel : level.row(y)) {
      texel = mean(top[0], top[right], bottom[0], bottom[right]);
      top += 1 + right;
      bottom += 1 + right;
    }
  }
  return level;
}

/// `picture` and the levels that `mips` makes of it.
std::vector<Image> mip_chain(Image picture, Mips mips);

}  // namespace touchstone
