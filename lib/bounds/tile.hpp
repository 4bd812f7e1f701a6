// The bounds of one square of the target, while they are being worked out.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "core/box.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/verify.hpp"

namespace touchstone::bounds {

inline constexpr int tile_side = 64;
inline constexpr int tile_pixels = tile_side * tile_side;
/// A tile is stored as rows of square blocks, so that a vector suits a small triangle.
inline constexpr int block_side = 4;
inline constexpr int block_pixels = block_side * block_side;

/// Where a tile keeps the pixel at (x, y) of the target.
constexpr int slot_of(int x, int y) {
  x &= tile_side - 1;
  y &= tile_side - 1;
  return y / block_side * block_side * tile_side + x / block_side * block_pixels +
         y % block_side * block_side + x % block_side;
}

template <typename T>
struct alignas(64) TilePlane : std::array<T, tile_pixels> {};

/// Two depths with the same key, other than this one, are equal on any GPU.
inline constexpr std::uint32_t no_depth_key = 0;

/// The range of a depth that has been written.
struct StoredDepth {
  float low;
  float high;
  std::uint32_t key;
};

struct Tile {
  Box box;  ///< Its pixels, within the target.
  /// The blocks that are drawn to; the others hold nothing of use.
  std::bitset<tile_pixels / block_pixels> wanted;
  bool has_witnesses;

  TilePlane<Rgba8> low;
  TilePlane<Rgba8> high;
  TilePlane<float> depth_low;
  TilePlane<float> depth_high;
  TilePlane<std::uint32_t> depth_key;
  /// The number of a primitive that is taken to cover the pixel if it may.
  TilePlane<std::uint32_t> witness;

  /// Makes it the tile of `pixels`, all wanted and with no witnesses.
  void place(const Box& pixels);
  /// Wants only the blocks that later calls of `want` name.
  void want_nothing() { wanted.reset(); }
  void want(int x, int y) { wanted.set(slot_of(x, y) / block_pixels); }
  [[nodiscard]] bool wants_any(const Box& pixels) const;

  void fill_color(const Box& pixels, Rgba8 color);
  void fill_depth(const Box& pixels, const StoredDepth& depth);

  [[nodiscard]] PixelBounds at(int x, int y) const {
    return {low[slot_of(x, y)], high[slot_of(x, y)]};
  }
};

/// Copy the pixels of `box`, which lies in one tile and starts at its corner.
void copy_to_image(const TilePlane<Rgba8>& plane, const Box& box, Image& image);
void copy_from_image(const Image& image, const Box& box, TilePlane<Rgba8>& plane);

}  // namespace touchstone::bounds
