#include "bounds/textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "bounds/alternatives.hpp"
#include "bounds/block_errors.hpp"
#include "core/commands.hpp"
#include "core/mip_filters.hpp"
#include "core/mips.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone::bounds {
namespace {

Rgba8 reduced_texel(const Image& above, MipReduction filter, int x, int y) {
  const auto weights = filter == MipReduction::bilinear ? bilinear_weights : area_weights;
  const MipWeights across = weights(above.width(), x);
  const MipWeights down = weights(above.height(), y);
  Rgba<float> sum{0.5F, 0.5F, 0.5F, 0.5F};
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      const float weight = across[i] * down[j];
      if (weight == 0) continue;
      const Rgba8 texel =
          above.at(std::min(2 * x + i, above.width() - 1), std::min(2 * y + j, above.height() - 1));
      const auto add = [&](float& total, float level) { total += weight * level; };
      add(sum.r, texel.r);
      add(sum.g, texel.g);
      add(sum.b, texel.b);
      add(sum.a, texel.a);
    }
  }
  const auto level = [](float total) { return static_cast<std::uint8_t>(total); };
  return {level(sum.r), level(sum.g), level(sum.b), level(sum.a)};
}

Image reduced(const Image& above, MipReduction filter) {
  Image level = Image::uninitialized(halved(above.size()));
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) level.at(x, y) = reduced_texel(above, filter, x, y);
  }
  return level;
}

// How far each block of 4x4 texels may be from a driver's: `rounding`, and what the level changes
// over `shift` texels.
Image mip_errors(const Image& level, int rounding, float shift) {
  Image errors(block_count(BlockFormat::bc1, level.size()));
  for (int y = 0; shift > 0 && y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      const Rgba8 own = level.at(x, y);
      const Rgba8 left = level.at(std::max(x - 1, 0), y);
      const Rgba8 above = level.at(x, std::max(y - 1, 0));
      const int change =
          std::max(most_of(excess_of(own, {left, left})), most_of(excess_of(own, {above, above})));
      std::uint8_t& most = errors.at(x / 4, y / 4).r;
      most = std::max(most, static_cast<std::uint8_t>(static_cast<float>(change) * shift));
    }
  }
  for (Rgba8& block : errors.pixels()) {
    const auto error = static_cast<std::uint8_t>(std::min(block.r + rounding, 255));
    block = {error, error, error, error};
  }
  return errors;
}

// `sign` is -1 for the least that each texel may be, and 1 for the most. There is an error for each
// texel, or for each block of 4x4.
Image with_errors(Image level, const Image& errors, int sign) {
  const int shift = errors.size() == level.size() ? 0 : 2;
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a}) {
        std::uint8_t& value = level.at(x, y).*channel;
        const int error = errors.at(x >> shift, y >> shift).*channel;
        value = static_cast<std::uint8_t>(std::clamp(value + sign * error, 0, 255));
      }
    }
  }
  return level;
}

}  // namespace

Textures::Textures(const Frame& frame, Profile profile, const TextureDeviation& deviation)
    : profile_(std::move(profile)), deviation_(deviation) {
  for (const Command& command : frame.commands()) {
    for_each_texture(command, [&](const TextureRef& texture) {
      if (!is_as_given(*texture)) prepared_.try_emplace(texture.get());
    });
  }
}

PictureLevels Textures::levels_of(const Texture& picture) const {
  if (is_as_given(picture)) return {picture.levels()};
  Prepared& prepared = prepared_.at(&picture);
  std::call_once(prepared.once, [&] { prepare(picture, prepared); });
  return {prepared.levels.empty() ? picture.levels() : prepared.levels, prepared.block_errors,
          prepared.high_levels};
}

intervals::LevelRanges Textures::ranges_of(const Texture& picture, int level) const {
  if (is_as_given(picture)) return {};
  const PictureLevels held = levels_of(picture);
  const bool has_high = !held.high_levels.empty() && !held.high_levels[level].empty();
  const std::span<const Image> high = has_high ? held.high_levels : held.levels;
  if (held.block_errors.empty()) return {words_of(held.levels[level]), words_of(high[level])};
  Prepared& prepared = prepared_.at(&picture);
  std::call_once(prepared.widened_once, [&] {
    for (std::size_t i = 0; i < held.levels.size(); ++i) {
      prepared.low.push_back(with_errors(held.levels[i], held.block_errors[i], -1));
      const bool is_range = !held.high_levels.empty() && !held.high_levels[i].empty();
      prepared.high.push_back(
          with_errors((is_range ? held.high_levels : held.levels)[i], held.block_errors[i], 1));
    }
  });
  return {words_of(prepared.low[level]), words_of(prepared.high[level])};
}

void Textures::prepare(const Texture& texture, Prepared& prepared) const {
  prepared.block_errors = block_errors(texture, profile_);
  deviate(texture, prepared);
  const std::vector<Image>& errors = texture.marks().errors;
  if (errors.empty()) return;
  std::vector<Image>& levels = prepared.levels;
  if (levels.empty()) levels.assign(texture.levels().begin(), texture.levels().end());
  prepared.high_levels.resize(levels.size());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (errors[i].empty()) continue;
    prepared.high_levels[i] = with_errors(levels[i], errors[i], 1);
    levels[i] = with_errors(std::move(levels[i]), errors[i], -1);
  }
}

void Textures::deviate(const Texture& texture, Prepared& prepared) const {
  const bool remade =
      deviation_.mips != MipReduction::none && texture.levels().size() > 1 && !texture.blocks();
  if (!remade && deviation_.curve == nullptr) return;
  std::vector<Image>& levels = prepared.levels;
  levels.assign(texture.levels().begin(), texture.levels().end());
  float shift = 0;  // In texels. NVIDIA's driver was seen to need over a half.
  for (std::size_t i = 0; remade && i < levels.size(); ++i) {
    if (i > 0) levels[i] = reduced(levels[i - 1], deviation_.mips);
    // Each reduction may round the other way, and over many that evens out.
    prepared.block_errors.push_back(mip_errors(levels[i], std::min(static_cast<int>(i), 3), shift));
    const auto is_uneven = [](int side) { return side > 1 && side % 2 == 1; };
    if (deviation_.mips == MipReduction::other &&
        (is_uneven(levels[i].width()) || is_uneven(levels[i].height()))) {
      shift = 0.75F;
    }
  }
  if (deviation_.curve == nullptr) return;
  for (Image& level : levels) {
    for (Rgba8& texel : level.pixels()) texel = Curve::map(deviation_.curve->nearest, texel);
  }
}

}  // namespace touchstone::bounds
