#include "bounds/tile.hpp"

#include <algorithm>
#include <cstring>

#include "bounds/programs/workspace.hpp"

namespace touchstone::bounds {
Tile::Tile() = default;
Tile::~Tile() = default;

void Tile::place(const Box& pixels) {
  box = pixels;
  wanted.set();
  has_witnesses = false;
}

void Tile::set_samples(int count) {
  sample_count = count;
  later_samples.resize(std::max<std::size_t>(later_samples.size(), count - 1));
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

void Tile::fill_color(const Box& pixels, const PixelBounds& color) {
  fill_plane(low.data(), box, pixels, color.low);
  fill_plane(high.data(), box, pixels, color.high);
  mark_replaced(pixels);
  split = split & ~covered;
}

void Tile::mark_replaced(const Box& pixels) {
  touched = covered = pixels == box ? ~PixelSet() : PixelSet::of(pixels);
}

void SplitPlanes::set(int slot, const Alternatives& alternatives) {
  const PixelBounds whole = alternatives.hull();
  low[slot] = whole.low;
  high[slot] = whole.high;
  split.remove(slot);
  if (alternatives.size() == 1) return;
  split.add(slot);
  split_alternatives[slot] = alternatives;
}

void Tile::keep_colors() {
  if (!kept) kept = std::make_unique<SplitPlanes>();
  static_cast<ColorPlanes&>(*kept) = *this;
  kept->split = split;
  split.for_each_slot([&](int slot) { kept->split_alternatives[slot] = split_alternatives[slot]; });
}

void Tile::include_kept() {
  for (int slot = 0; slot < tile_pixels; ++slot) {
    const bool is_split = split.contains(slot) || kept->split.contains(slot);
    if ((!is_split && hull(slot) == kept->hull(slot)) || !wanted[slot / block_pixels]) continue;
    Alternatives all = alternatives(slot);
    for (const PixelBounds& range : kept->alternatives(slot)) all.add(range);
    set(slot, all);
  }
}

void Tile::fill_depth(const Box& pixels, const StoredDepth& depth) {
  for (int sample = 0; sample < samples(); ++sample) {
    DepthPlanes& planes = depths(sample);
    fill_plane(planes.depth_low.data(), box, pixels, depth.low);
    fill_plane(planes.depth_high.data(), box, pixels, depth.high);
    fill_plane(planes.depth_key.data(), box, pixels, depth.key);
  }
}

void Tile::fill_stencil(const Box& pixels, std::int32_t sure_bits, std::int32_t possible_bits) {
  for (int sample = 0; sample < samples(); ++sample) {
    fill_plane(depths(sample).stencil_low.data(), box, pixels, sure_bits);
    fill_plane(depths(sample).stencil_high.data(), box, pixels, possible_bits);
  }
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
