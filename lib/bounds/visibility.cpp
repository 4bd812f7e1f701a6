#include "bounds/visibility.hpp"

#include <bit>

#include "core/state_tables.hpp"

namespace touchstone::bounds {

Visibility::Visibility(const Plan& plan, Tile& tile, FillRule rule) {
  const auto record = [&](std::size_t index) {
    const Command& command = plan.frame().commands()[index];
    if (written_channels(command) == 0) return;
    const bool replaces = (written_bits(ColorMask()) & ~replaced_channels(command)) == 0;
    for (int word = 0; word < PixelSet::word_count; ++word) {
      if (tile.touched.words[word] == 0) continue;
      writes_.push_back({static_cast<std::uint32_t>(index), word, tile.touched.words[word],
                         replaces ? tile.covered.words[word] : 0});
    }
  };
  plan.work_out(tile, rule, {.after_command = record});
}

std::vector<Showing> Visibility::count(const PixelSet& within, const PixelSet& marked) const {
  std::vector<Showing> counts;
  PixelSet open = within;
  for (std::size_t i = writes_.size(); i-- > 0;) {
    const Write& write = writes_[i];
    const std::uint64_t shown = write.touched & open.words[write.word];
    open.words[write.word] &= ~write.replaced;
    if (shown == 0) continue;
    if (counts.empty() || counts.back().command != write.command) counts.push_back({write.command});
    counts.back().pixels += std::popcount(shown);
    if (const std::uint64_t both = shown & marked.words[write.word]; both != 0) {
      counts.back().marked += std::popcount(both);
    }
  }
  return counts;
}

}  // namespace touchstone::bounds
