// How a tile numbers its pixels, and sets of them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/box.hpp"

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

/// A pixel of the target.
struct Pixel {
  int x = 0;
  int y = 0;

  friend bool operator==(const Pixel&, const Pixel&) = default;
};

/// The pixel that the tile of `box` keeps in `slot`.
constexpr Pixel pixel_at(const Box& box, int slot) {
  const int along = slot / block_pixels * block_side;
  return {box.left + along % tile_side + slot % block_side,
          box.top + along / tile_side * block_side + slot % block_pixels / block_side};
}

/// Sets the slots of `pixels` in a plane that has one value for each slot of the tile of `tile`.
template <typename T>
void fill_plane(T* plane, const Box& tile, const Box& pixels, T value) {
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

/// Calls `visit` with the number of each bit that is set, from the lowest.
template <typename Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Some pixels of one tile, with a bit for each slot.
struct PixelSet {
  static constexpr int word_bits = 64;
  static constexpr int word_count = tile_pixels / word_bits;

  std::array<std::uint64_t, word_count> words{};

  /// The pixels of `box`, which lies in one tile.
  static PixelSet of(const Box& box) {
    PixelSet set;
    if (box.width() == tile_side && box.height() == tile_side) return ~set;
    for (int y = box.top; y < box.bottom; ++y) {
      for (int x = box.left; x < box.right; ++x) set.add(slot_of(x, y));
    }
    return set;
  }

  /// Bit i stands for `slot` + i, as far as the end of its block at least.
  [[nodiscard]] unsigned bits_from(int slot) const {
    return static_cast<unsigned>(words[word_of(slot)] >> bit_of(slot));
  }
  [[nodiscard]] bool contains(int slot) const { return (bits_from(slot) & 1) != 0; }
  void add(int slot, std::uint64_t bits = 1) { words[word_of(slot)] |= bits << bit_of(slot); }
  void remove(int slot) { words[word_of(slot)] &= ~(std::uint64_t{1} << bit_of(slot)); }

  [[nodiscard]] int size() const {
    int count = 0;
    for (const std::uint64_t word : words) count += word == 0 ? 0 : std::popcount(word);
    return count;
  }

  template <typename Visit>
  void for_each_slot(Visit visit) const {
    for (int i = 0; i < word_count; ++i) {
      for_each_bit(words[i], [&](int bit) { visit(i * word_bits + bit); });
    }
  }

  friend PixelSet operator~(PixelSet set) {
    for (std::uint64_t& word : set.words) word = ~word;
    return set;
  }

  friend PixelSet operator&(PixelSet a, const PixelSet& b) {
    for (int i = 0; i < word_count; ++i) a.words[i] &= b.words[i];
    return a;
  }

 private:
  static unsigned word_of(unsigned slot) { return slot / word_bits; }
  static unsigned bit_of(unsigned slot) { return slot % word_bits; }
};

}  // namespace touchstone::bounds
