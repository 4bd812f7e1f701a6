// The vector code: carries bounds through a shape's fragments, and compares pictures with them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/simd.hpp"
#include "software/bounds/shape.hpp"
#include "software/bounds/tile.hpp"

namespace touchstone::bounds {

/// What stays the same throughout a draw.
struct DrawSetup {
  const State& state;
  const Profile& profile;
  std::span<const Image> block_errors;   ///< Of the first stage's texture.
  std::span<const Image> block_errors2;  ///< Of the second's.
};

/// How many pixels have bounds of each width, in their widest channel.
using WidthCounts = std::array<std::uint64_t, 256>;

/// The results are the same on every SIMD target.
struct Kernel {
  void (*draw)(const Shape& shape, const DrawSetup& setup, Tile& tile);
  /// Replaces each sample of `shot` by how far it lies outside its bounds, adds to `widths`, and
  /// returns how many pixels are outside. Alpha is left out unless `with_alpha`.
  int (*compare)(const Tile& tile, bool with_alpha, TilePlane<Rgba8>& shot, WidthCounts& widths);
};

Kernel kernel_for(SimdTarget target);

}  // namespace touchstone::bounds
