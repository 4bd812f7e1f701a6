// Mip chains.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "touchstone/texture.hpp"

namespace touchstone {

class ThreadPool;

/// The size of the level below one of `size`.
constexpr Size halved(Size size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

/// Calls `work` for each row of a grid, sharing them among `pool`, if there is one, in bands of at
/// least `band_cells`.
void for_each_row(ThreadPool* pool, Size grid, int band_cells,
                  const std::function<void(int y)>& work);

/// The level below `above`. Each texel is `mean` of those at (2x, 2y), its right neighbor and the
/// two below them, with indices clamped.
template <typename Pixel, typename Mean>
BasicImage<Pixel> reduce(const BasicImage<Pixel>& above, Mean mean, ThreadPool* pool = nullptr) {
  constexpr int band_texels = 1 << 16;
  auto level = BasicImage<Pixel>::uninitialized(halved(above.size()));
  for_each_row(pool, level.size(), band_texels, [&](int y) {
    const int right = std::min(1, above.width() - 1);
    const Pixel* top = &above.at(0, 2 * y);
    const Pixel* bottom = &above.at(0, std::min(2 * y + 1, above.height() - 1));
    for (Pixel& texel : level.row(y)) {
      texel = mean(top[0], top[right], bottom[0], bottom[right]);
      top += 1 + right;
      bottom += 1 + right;
    }
  });
  return level;
}

/// `picture` and its reductions by `mean`, down to 1x1.
template <typename Pixel, typename Mean>
std::vector<BasicImage<Pixel>> reductions(BasicImage<Pixel> picture, Mean mean, ThreadPool* pool) {
  std::vector<BasicImage<Pixel>> levels;
  levels.push_back(std::move(picture));
  while (levels.back().size().area() > 1) levels.push_back(reduce(levels.back(), mean, pool));
  return levels;
}

/// `picture` and the levels that `mips` makes of it.
std::vector<Image> mip_chain(Image picture, Mips mips, ThreadPool* pool = nullptr);

}  // namespace touchstone
