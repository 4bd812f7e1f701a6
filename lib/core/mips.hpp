// Mip chains.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

#include "core/box.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

class ThreadPool;

/// The size of the level below one of `size`.
constexpr Size halved(Size size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

/// The levels of a chain from `size` down to 1x1.
constexpr int full_level_count(Size size) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
}

/// The texels of a level of `size` that come from the `box` of the level above it.
constexpr Box halved(const Box& box, Size size) {
  return intersect({box.left / 2, box.top / 2, (box.right + 1) / 2, (box.bottom + 1) / 2},
                   clip_box(size));
}

/// Calls `work` for each row of a grid, sharing them among `pool`, if there is one, in bands of at
/// least `band_cells`.
void for_each_row(ThreadPool* pool, Size grid, int band_cells,
                  const std::function<void(int y)>& work);

/// Fills the `box` of `level`, which lies below `above`. Each texel is `mean` of those at (2x, 2y),
/// its right neighbor and the two below them, with indices clamped.
template <typename Pixel, typename Mean>
void reduce_into(const BasicImage<Pixel>& above, BasicImage<Pixel>& level, const Box& box,
                 Mean mean, ThreadPool* pool) {
  constexpr int band_texels = 1 << 16;
  if (box.empty()) return;
  for_each_row(pool, {box.width(), box.height()}, band_texels, [&](int row) {
    const int y = box.top + row;
    const int right = std::min(1, above.width() - 1);
    const Pixel* top = &above.at(2 * box.left, 2 * y);
    const Pixel* bottom = &above.at(2 * box.left, std::min(2 * y + 1, above.height() - 1));
    for (Pixel& texel : level.row(y).subspan(box.left, box.width())) {
      texel = mean(top[0], top[right], bottom[0], bottom[right]);
      top += 1 + right;
      bottom += 1 + right;
    }
  });
}

/// The whole level below `above`.
template <typename Pixel, typename Mean>
BasicImage<Pixel> reduce(const BasicImage<Pixel>& above, Mean mean, ThreadPool* pool = nullptr) {
  auto level = BasicImage<Pixel>::uninitialized(halved(above.size()));
  reduce_into(above, level, clip_box(level.size()), mean, pool);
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

/// Fills the `box` of a level of a Mips::box chain, from the level above it.
void update_box_level(const Image& above, Image& level, const Box& box);

}  // namespace touchstone
