#include "bounds/programs/color_writer.hpp"

#include <algorithm>
#include <bit>

namespace touchstone::bounds {

ColorWriter::ColorWriter(const PassContext& context, const State& state) : context_(context) {
  const std::vector<ColorSource>& colors = context.sources.colors;
  if (state.targets != TargetBits{}) narrowed_.assign(colors.size(), state);
  for (std::size_t i = 0; i < colors.size(); ++i) {
    if (!narrowed_.empty()) narrow_to_target(narrowed_[i], colors[i].location);
    setups_.push_back(DrawSetup::untextured(narrowed_.empty() ? state : narrowed_[i], true,
                                            context.gpu.tolerances));
  }
}

bool ColorWriter::write(const FragmentOutputs& outputs, const WaitingBlock& block) const {
  const PassSources& sources = context_.sources;
  bool has_written = false;
  BlockColor color;
  BlockColor second;
  for (std::size_t i = 0; i < setups_.size(); ++i) {
    const auto& [location, target, start] = sources.colors[i];
    if (setups_[i].resolved.write_mask == 0 || !outputs.has_color(location)) continue;
    has_written = true;
    outputs.color(location, target->format(), block, color);
    if (block.shape->fades) {
      for_each_bit(~block.samples[0].sure & whole_block, [&](int at) { color[3].low[at] = 0; });
    }
    const bool has_second = outputs.has_color(FragmentOutputs::second_color);
    if (has_second) outputs.color(FragmentOutputs::second_color, target->format(), block, second);
    if (!sources.is_own_color(i)) {
      context_.gpu.texels.write(setups_[i], color, has_second ? &second : nullptr,
                                block.samples.data(), context_.tile.texels[i], block.slot);
    } else if (has_second) {
      write_own(setups_[i], color, second, block);
    } else {
      context_.gpu.blocks.write(setups_[i], color, block.samples[0], context_.tile, block.slot);
    }
  }
  return has_written;
}

// Only the texels' blender takes a second color. It is given the hull of each pixel's alternatives,
// and its results are then written as they are.
void ColorWriter::write_own(const DrawSetup& setup, BlockColor& color, const BlockColor& second,
                            const WaitingBlock& block) const {
  Tile& tile = context_.tile;
  TexelPlanes& texels = tile.texels[0];
  texels.reshape(TexelFormat::rgba8, 1);
  for (int slot = block.slot; slot < block.slot + block_pixels; ++slot) {
    texels.set(0, slot,
               {{std::bit_cast<Word>(tile.low[slot])}, {std::bit_cast<Word>(tile.high[slot])}});
  }
  const BlockChance all{whole_block, whole_block};
  context_.gpu.texels.write(setup, color, &second, &all, texels, block.slot);
  for (int i = 0; i < block_pixels; ++i) {
    const TexelRange blended = texels.at(0, block.slot + i);
    const FourWords low = program::decode_texel(TexelFormat::rgba8, blended.low);
    const FourWords high = program::decode_texel(TexelFormat::rgba8, blended.high);
    for (std::size_t channel = 0; channel < color.size(); ++channel) {
      color[channel].low[i] = low[channel];
      color[channel].high[i] = high[channel];
    }
  }
  const State replacing{.color_mask = setup.state.color_mask};
  context_.gpu.blocks.write(DrawSetup::untextured(replacing, true, setup.tolerances), color,
                            block.samples[0], tile, block.slot);
}

}  // namespace touchstone::bounds
