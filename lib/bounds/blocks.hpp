// The vector code for programs and for every kind of target. Each step takes one block of 4x4
// pixels, and its results are the same on every SIMD target.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "bounds/kernel.hpp"

namespace touchstone::bounds {

inline constexpr unsigned whole_block = 0xFFFF;

/// Where in a block something is sure to happen, and where it may: a bit for each slot.
struct BlockChance {
  unsigned sure = 0;
  unsigned possible = 0;

  BlockChance& operator&=(BlockChance other) {
    sure &= other.sure;
    possible &= other.possible;
    return *this;
  }
};

/// One number for each slot: the bits of floats, or integers.
struct alignas(64) BlockRange {
  std::array<Word, block_pixels> low;
  std::array<Word, block_pixels> high;
};

using BlockColor = std::array<BlockRange, 4>;

/// The fragments of a block at one sample, as the stencil and depth tests see them.
struct BlockDepths {
  BlockRange range;
  std::uint32_t key;
  Facing facing;
};

/// A number that is interpolated across a shape, and where its ranges go.
struct Varying {
  Plane plane;
  float span_error;             ///< As in UvPlanes.
  std::array<float, 3> errors;  ///< Of its values at the corners.
  Word* low;
  Word* high;
  float* step_error;  ///< As in intervals::InputRanges. It may be null.
};

/// Lanes that belong to one shape, in quads. Whole vectors are read and written, from `first` on.
struct LaneRun {
  std::size_t first;
  std::size_t count;
  const float* x;  ///< From the origin of the shape's planes.
  const float* y;
  const float* wander;  ///< How many pixels further away a GPU may take a lane's values from.
};

/// The most that one vector holds.
inline constexpr std::size_t widest_lanes = 16;

/// Places count pixels from the origin of the shape's planes.
struct BlockKernel {
  BlockChance (*cover)(const Cover& cover, int x, int y);
  void (*depths)(const Shape& shape, float x, float y, BlockRange& depths);
  void (*interpolate)(const Shape& shape, std::span<const Varying> varyings, const LaneRun& lanes);
  BlockChance (*test_alpha)(AlphaTest test, const BlockRange& alpha);
  /// Changes nothing.
  BlockChance (*test_depth)(Compare test, const BlockDepths& depths, const DepthPlanes& planes,
                            int slot);
  /// The stencil and depth tests, and their writes. Returns those of `alive` that pass.
  BlockChance (*test)(const DrawSetup& setup, const BlockDepths& depths, BlockChance alive,
                      DepthPlanes& planes, int slot);
  /// Into the tile's own colors.
  void (*write)(const DrawSetup& setup, const BlockColor& color, BlockChance written, Tile& tile,
                int slot);
};

struct TexelKernel {
  /// `second`, unless it is null, is for the blend factors that read it. `written` has an entry for
  /// each sample.
  void (*write)(const DrawSetup& setup, const BlockColor& color, const BlockColor* second,
                const BlockChance* written, TexelPlanes& planes, int slot);
  /// What a GPU may store for these channels.
  TexelRange (*stored)(TexelFormat format, const Tolerances& tolerances, const FourWords& channels);
  /// What it may make of a pixel's samples. `to` has one.
  void (*resolve)(const TexelPlanes& from, Resolve how, const Tolerances& tolerances,
                  TexelPlanes& to, int slot);
  /// Widens a whole tile to hold `other` too.
  void (*include)(TexelPlanes& planes, const TexelPlanes& other);
};

BlockKernel block_kernel_for(SimdTarget target);
TexelKernel texel_kernel_for(SimdTarget target);

}  // namespace touchstone::bounds
