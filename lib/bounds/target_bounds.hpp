// The bounds of a target as one pass leaves it, for later passes to start from and to read.
#pragma once

#include <memory>
#include <vector>

#include "bounds/tile.hpp"
#include "touchstone/profile.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::bounds {

/// A target's tiles, row by row. Those that a pass does not reach are shared with the pass before.
/// A tile that is null, or a list that is empty, holds the target's starting values.
template <typename Planes>
using StoredTiles = std::vector<std::shared_ptr<const Planes>>;

/// Widens `planes` to hold `other` too.
void include(ColorPlanes& planes, const ColorPlanes& other);
void include(DepthPlanes& planes, const DepthPlanes& other);

/// A color target as a texture: each texel of each level lies between these two.
struct TexelRanges {
  TexelRanges(const StoredTiles<ColorPlanes>& tiles, const Texture& target, const Profile& profile);

  std::vector<Image> low;
  std::vector<Image> high;
};

}  // namespace touchstone::bounds
