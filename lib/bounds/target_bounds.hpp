// The bounds of a target as one pass leaves it, for later passes to start from and to read.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "bounds/tile.hpp"
#include "core/large_memory.hpp"
#include "core/thread_pool.hpp"
#include "program/intervals/range_evaluator.hpp"
#include "touchstone/profile.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::bounds {

/// A target's tiles, row by row. Those that a pass does not reach are shared with the pass before.
/// A tile that is null, or a list that is empty, holds the target's starting values.
template <typename Planes>
using StoredTiles = std::vector<std::shared_ptr<const Planes>>;

template <typename Planes>
const Planes* tile_of(const StoredTiles<Planes>& tiles, std::size_t index) {
  return tiles.empty() ? nullptr : tiles[index].get();
}

/// One tile of a depth target, for each of its samples.
using SampleDepths = std::vector<DepthPlanes>;

/// Widens `planes` to hold `other` too.
void include(DepthPlanes& planes, const DepthPlanes& other);

/// A target as a texture, row by row: each texel of each level lies between two ends.
class TexelRanges {
 public:
  /// The tiles of a depth target hold just its depths.
  TexelRanges(const StoredTiles<TexelPlanes>& tiles, const Texture& target, const Profile& profile,
              ThreadPool& pool);

  /// Empty unless the target is like the picture.
  [[nodiscard]] std::span<const Image> low() const { return low_; }
  [[nodiscard]] std::span<const Image> high() const { return high_; }
  [[nodiscard]] intervals::LevelRanges level(int index) const;
  /// The memory that it has written to, roughly.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// Of the first sample in level 0.
  [[nodiscard]] ValueRange at(Pixel texel) const;

 private:
  const Texture& target_;
  std::vector<Image> low_;
  std::vector<Image> high_;
  std::array<std::shared_ptr<Word[]>, 2> other_ends_;
  std::uint64_t bytes_ = 0;
  std::array<Word*, 2> ends_{};  ///< Of level 0, in either of those.
};

}  // namespace touchstone::bounds
