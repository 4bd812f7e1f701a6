#include "bounds/coarse_targets.hpp"

#include <algorithm>
#include <bit>

namespace touchstone::bounds {
namespace {

bool is_coarse(const ColorSource& color) {
  const Texture& target = *color.target;
  const bool has_steps = is_8_bit(target.format()) || target.format() == TexelFormat::rgba16;
  return has_steps && target.marks().bits != TextureMarks().bits;
}

TexelRange coarsened(TexelRange range, const Texture& target) {
  const std::size_t width = is_8_bit(target.format()) ? 8 : 16;
  const Word fine = (Word{1} << width) - 1;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const Word coarse = (Word{1} << target.marks().bits[channel]) - 1;
    if (coarse == 0) continue;
    const std::size_t shift = channel * width % 32;
    const auto move = [&](FourWords& texel, bool upward) {
      const auto scaled = [&](Word value, Word by, Word over) {
        return (value * by + (upward ? over - 1 : 0)) / over;
      };
      Word& word = texel[channel * width / 32];
      const Word step = scaled(word >> shift & fine, coarse, fine);
      word = (word & ~(fine << shift)) | scaled(step, fine, coarse) << shift;
    };
    move(range.low, false);
    move(range.high, true);
  }
  return range;
}

void coarsen_own(Tile& tile, int slot, const Texture& target) {
  Alternatives all;
  for (const auto& [low, high] : tile.alternatives(slot)) {
    const TexelRange range =
        coarsened({{std::bit_cast<Word>(low)}, {std::bit_cast<Word>(high)}}, target);
    all.add({std::bit_cast<Rgba8>(range.low[0]), std::bit_cast<Rgba8>(range.high[0])});
  }
  tile.set(slot, all);
}

}  // namespace

bool has_coarse_target(const PassSources& sources) {
  return std::ranges::any_of(sources.colors, is_coarse);
}

void coarsen(const PassContext& context) {
  Tile& tile = context.tile;
  const PassSources& sources = context.sources;
  for (std::size_t i = 0; i < sources.colors.size(); ++i) {
    if (!is_coarse(sources.colors[i])) continue;
    const Texture& target = *sources.colors[i].target;
    tile.touched.for_each_slot([&](int slot) {
      if (sources.is_own_color(i)) return coarsen_own(tile, slot, target);
      TexelPlanes& planes = tile.texels[i];
      for (int sample = 0; sample < planes.samples(); ++sample) {
        planes.set(sample, slot, coarsened(planes.at(sample, slot), target));
      }
    });
  }
  // An observer forgets them itself, once it has seen them.
  if (!context.observer.after_command) tile.touched = {};
}

}  // namespace touchstone::bounds
