// The bounds of one square of the target, while they are being worked out.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <vector>

#include "bounds/alternatives.hpp"
#include "bounds/pixel_set.hpp"
#include "bounds/texel_planes.hpp"
#include "touchstone/image.hpp"

namespace touchstone::bounds {

template <typename T>
struct alignas(64) TilePlane : std::array<T, tile_pixels> {};

/// Two depths with the same key, other than this one, are equal on any GPU.
inline constexpr std::uint32_t no_depth_key = 0;
/// No depth has this one.
inline constexpr std::uint32_t unused_depth_key = 2;

/// The range of a depth that has been written.
struct StoredDepth {
  float low;
  float high;
  std::uint32_t key;
};

/// The tiles of a target, row by row.
class TileGrid {
 public:
  explicit TileGrid(Size target) : target_(target), columns_(tiles_along(target.width)) {}

  [[nodiscard]] std::size_t count() const {
    return Size{columns_, tiles_along(target_.height)}.area();
  }
  [[nodiscard]] std::size_t index_at(int x, int y) const {
    return Size{columns_, y / tile_side}.area() + x / tile_side;
  }
  [[nodiscard]] Box box(std::size_t index) const {
    const int x = static_cast<int>(index) % columns_ * tile_side;
    const int y = static_cast<int>(index) / columns_ * tile_side;
    return clip_box(target_, Rect{x, y, tile_side, tile_side});
  }

 private:
  static int tiles_along(int side) { return (side + tile_side - 1) / tile_side; }

  Size target_;
  int columns_;
};

/// The hull of each pixel's alternatives. Most pixels have only one, and so need nothing more.
struct ColorPlanes {
  TilePlane<Rgba8> low;
  TilePlane<Rgba8> high;
};

/// With the alternatives of the pixels that have several.
struct SplitPlanes : ColorPlanes {
  PixelSet split;                              ///< Those pixels.
  TilePlane<Alternatives> split_alternatives;  ///< Set for them only.

  [[nodiscard]] PixelBounds hull(int slot) const { return {low[slot], high[slot]}; }
  [[nodiscard]] Alternatives alternatives(int slot) const {
    return split.contains(slot) ? split_alternatives[slot] : Alternatives(hull(slot));
  }
  void set(int slot, const Alternatives& alternatives);
};

struct DepthPlanes {
  TilePlane<float> depth_low;
  TilePlane<float> depth_high;
  TilePlane<std::uint32_t> depth_key;
  TilePlane<std::int32_t> stencil_low;   ///< The bits that are sure to be set.
  TilePlane<std::int32_t> stencil_high;  ///< Those that may be.
};

struct ProgramWorkspace;

/// Whether a Tile holds such a target in its own ColorPlanes, with alternatives.
inline bool is_like_picture(const Texture& target) {
  return target.format() == TexelFormat::rgba8 && target.samples() == 1;
}

/// Its own DepthPlanes are those of the first sample.
struct Tile : SplitPlanes, DepthPlanes {
  Tile();
  ~Tile();

  Box box;  ///< Its pixels, within the target.
  /// The blocks that are drawn to; the others hold nothing of use.
  std::bitset<tile_pixels / block_pixels> wanted;
  bool has_witnesses;
  bool depends_on_fill_rule;  ///< False if its bounds are sure to be the same by either rule.

  /// Where the latest command may have written a color, and where it must have.
  PixelSet touched;
  PixelSet covered;

  /// The number of a primitive that is taken to cover the pixel if it may.
  TilePlane<std::uint32_t> witness;

  int sample_count = 1;
  std::vector<DepthPlanes> later_samples;  ///< At least as many as it needs.
  /// For each of PassSources::colors, unless the tile's own colors hold it.
  std::array<TexelPlanes, max_color_targets> texels;
  std::unique_ptr<ProgramWorkspace> workspace;  ///< Null until it is needed.
  std::unique_ptr<SplitPlanes> kept;            ///< Likewise.

  [[nodiscard]] int samples() const { return sample_count; }
  void set_samples(int count);
  [[nodiscard]] DepthPlanes& depths(int sample) {
    return sample == 0 ? *this : later_samples[sample - 1];
  }

  /// Makes it the tile of `pixels`, all wanted and with no witnesses.
  void place(const Box& pixels);
  /// Wants only the blocks that later calls of `want` name.
  void want_nothing() { wanted.reset(); }
  void want(int x, int y) { wanted.set(slot_of(x, y) / block_pixels); }
  /// Wants only the blocks that hold `pixels`.
  void want_only(const PixelSet& pixels);
  [[nodiscard]] bool wants_any(const Box& pixels) const;

  void fill_color(const Box& pixels, const PixelBounds& color);
  /// Says that the latest command has set the color of just these pixels.
  void mark_replaced(const Box& pixels);
  /// These two set every sample.
  void fill_depth(const Box& pixels, const StoredDepth& depth);
  void fill_stencil(const Box& pixels, std::int32_t sure_bits, std::int32_t possible_bits);

  /// Keeps a copy of its colors, and later adds those to what it holds by then as alternatives.
  void keep_colors();
  void include_kept();
};

/// Copies the pixels of `box`, which lies in one tile and starts at its corner. If `flipped`, the
/// image is read from its bottom row up.
void copy_from_image(const Image& image, const Box& box, bool flipped, TilePlane<Rgba8>& plane);

}  // namespace touchstone::bounds
