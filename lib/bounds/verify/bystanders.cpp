#include "bounds/verify/bystanders.hpp"

#include <algorithm>
#include <array>

namespace touchstone::bounds {
namespace {

// A pixel's ring is the first of these squares that it shares with a stray, or else the last.
constexpr std::array square_sides{block_side, 4 * block_side, tile_side};
constexpr std::size_t ring_count = square_sides.size() + 1;
constexpr std::uint64_t most_in_ring = 64;

using Rings = std::array<PixelSet, ring_count>;

PixelSet squares_with(const PixelSet& strays, const Box& tile, int side) {
  PixelSet squares;
  strays.for_each_slot([&](int slot) {
    if (squares.contains(slot)) return;
    const auto [x, y] = pixel_at(tile, slot);
    for (int row = y & -side; row < (y & -side) + side; row += block_side) {
      for (int column = x & -side; column < (x & -side) + side; column += block_side) {
        squares.add(slot_of(column, row), (1U << block_pixels) - 1);
      }
    }
  });
  return squares;
}

Rings rings_of(const Box& box, const Shot& shot, const TileSurvey& tile) {
  PixelSet left = shot.judged(box) & ~tile.outside & ~tile.unproven;
  Rings rings;
  for (std::size_t ring = 0; ring < square_sides.size(); ++ring) {
    rings[ring] = left & squares_with(tile.outside, box, square_sides[ring]);
    left = left & ~rings[ring];
  }
  rings.back() = left;
  return rings;
}

}  // namespace

std::vector<Bystander> choose_bystanders(const Plan& plan, const Shot& shot, const Survey& survey) {
  std::vector<Rings> tiles;
  for (std::size_t index = 0; index < survey.tiles.size(); ++index) {
    tiles.push_back(rings_of(plan.tile_box(index), shot, survey.tiles[index]));
  }
  std::vector<Bystander> chosen;
  for (std::size_t ring = 0; ring < ring_count; ++ring) {
    const PixelSample sample = sample_pixels(
        plan, [&](std::size_t index) { return tiles[index][ring]; }, most_in_ring);
    for (const Pixel pixel : sample.pixels) {
      chosen.push_back(
          {pixel, static_cast<double>(sample.total) / static_cast<double>(sample.pixels.size())});
    }
  }
  return chosen;
}

}  // namespace touchstone::bounds
