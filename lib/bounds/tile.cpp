#include "bounds/tile.hpp"

#include <algorithm>
#include <cstring>

namespace touchstone::bounds {
namespace {

template <typename T>
void fill(TilePlane<T>& plane, const Box& tile, const Box& pixels, T value) {
  if (pixels == tile) {
    // Copying a block at a time is much quicker than a loop that the compiler leaves scalar.
    std::array<T, block_pixels> block;
    block.fill(value);
    for (int slot = 0; slot < tile_pixels; slot += block_pixels) {
      std::memcpy(&plane[slot], block.data(), sizeof block);
    }
    return;
  }
  for (int y = pixels.top; y < pixels.bottom; ++y) {
    for (int x = pixels.left; x < pixels.right; ++x) plane[slot_of(x, y)] = value;
  }
}

}  // namespace

void Tile::place(const Box& pixels) {
  box = pixels;
  wanted.set();
  has_witnesses = false;
}

void Tile::want_only(const PixelSet& pixels) {
  want_nothing();
  pixels.for_each_slot([&](int slot) { wanted.set(slot / block_pixels); });
}

bool Tile::wants_any(const Box& pixels) const {
  const Box own = intersect(box, pixels);
  if (own.empty()) return false;
  for (int y = own.top & -block_side; y < own.bottom; y += block_side) {
    for (int x = own.left & -block_side; x < own.right; x += block_side) {
      if (wanted[slot_of(x, y) / block_pixels]) return true;
    }
  }
  return false;
}

void Tile::fill_color(const Box& pixels, Rgba8 color) {
  fill(low, box, pixels, color);
  fill(high, box, pixels, color);
  touched = covered = pixels == box ? ~PixelSet() : PixelSet::of(pixels);
  split = split & ~covered;
}

void Tile::set(int slot, const Alternatives& alternatives) {
  const PixelBounds whole = alternatives.hull();
  low[slot] = whole.low;
  high[slot] = whole.high;
  split.remove(slot);
  if (alternatives.size() == 1) return;
  split.add(slot);
  split_alternatives[slot] = alternatives;
}

void Tile::fill_depth(const Box& pixels, const StoredDepth& depth) {
  fill(depth_low, box, pixels, depth.low);
  fill(depth_high, box, pixels, depth.high);
  fill(depth_key, box, pixels, depth.key);
}

void Tile::fill_stencil(const Box& pixels, std::uint8_t value) {
  fill(stencil_low, box, pixels, std::int32_t{value});
  fill(stencil_high, box, pixels, std::int32_t{value});
}

void copy_from_image(const Image& image, const Box& box, bool flipped, TilePlane<Rgba8>& plane) {
  for (int y = box.top; y < box.bottom; ++y) {
    const Rgba8* row = image.row(flipped ? image.height() - 1 - y : y).data();
    int slot = slot_of(box.left, y);
    int x = box.left;
    for (; x + block_side <= box.right; x += block_side, slot += block_pixels) {
      std::memcpy(&plane[slot], row + x, block_side * sizeof(Rgba8));
    }
    if (x < box.right) std::memcpy(&plane[slot], row + x, (box.right - x) * sizeof(Rgba8));
  }
}

}  // namespace touchstone::bounds
