// The bounds of one square of the target, while they are being worked out.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "bounds/alternatives.hpp"
#include "bounds/pixel_set.hpp"
#include "touchstone/image.hpp"

namespace touchstone::bounds {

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
  bool depends_on_fill_rule;  ///< False if its bounds are sure to be the same by either rule.

  /// The hull of each pixel's alternatives. Most pixels have only one, and so need nothing more.
  TilePlane<Rgba8> low;
  TilePlane<Rgba8> high;
  PixelSet split;                              ///< The pixels that have several.
  TilePlane<Alternatives> split_alternatives;  ///< Set for those pixels only.

  /// Where the latest command may have written a color, and where it must have.
  PixelSet touched;
  PixelSet covered;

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
  /// Wants only the blocks that hold `pixels`.
  void want_only(const PixelSet& pixels);
  [[nodiscard]] bool wants_any(const Box& pixels) const;

  void fill_color(const Box& pixels, Rgba8 color);
  void fill_depth(const Box& pixels, const StoredDepth& depth);

  [[nodiscard]] PixelBounds hull(int slot) const { return {low[slot], high[slot]}; }
  [[nodiscard]] Alternatives alternatives(int slot) const {
    return split.contains(slot) ? split_alternatives[slot] : Alternatives(hull(slot));
  }
  void set(int slot, const Alternatives& alternatives);
};

/// Copies the pixels of `box`, which lies in one tile and starts at its corner. If `flipped`, the
/// image is read from its bottom row up.
void copy_from_image(const Image& image, const Box& box, bool flipped, TilePlane<Rgba8>& plane);

}  // namespace touchstone::bounds
