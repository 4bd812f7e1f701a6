#include "bounds/block_errors.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "touchstone/compressed.hpp"

namespace touchstone::bounds {
namespace {

using Bytes = std::span<const std::uint8_t>;

// One level for expanding the end points and rounding, and a share of the distance between them.
std::uint8_t error_over(double range, const Profile& profile) {
  return static_cast<std::uint8_t>(std::min(255.0, 1 + std::round(range * profile.block_error)));
}

// `block` starts with two RGB565 end points.
Rgba8 color_error(Bytes block, std::uint8_t alpha, const Profile& profile) {
  const auto channel = [&](int shift, int most) {
    const auto end = [&](int i) { return (block[i] | block[i + 1] << 8) >> shift & most; };
    return error_over(std::abs(end(0) - end(2)) * 255.0 / most, profile);
  };
  return {channel(11, 31), channel(5, 63), channel(0, 31), alpha};
}

// `block` starts with two 8-bit end points.
std::uint8_t channel_error(Bytes block, const Profile& profile) {
  return block[0] == block[1] ? 0 : error_over(std::abs(block[0] - block[1]), profile);
}

Rgba8 block_error(BlockFormat format, Bytes block, const Profile& profile) {
  switch (format) {
    case BlockFormat::bc2:
      return color_error(block.subspan(8), 0, profile);
    case BlockFormat::bc3:
      return color_error(block.subspan(8), channel_error(block, profile), profile);
    case BlockFormat::bc5:
      return {channel_error(block, profile), channel_error(block.subspan(8), profile), 0, 0};
    case BlockFormat::rg16:
    case BlockFormat::bc1:
    case BlockFormat::bc1_opaque:
    case BlockFormat::bc7:
      break;
  }
  return color_error(block, 0, profile);
}

}  // namespace

std::vector<Image> block_errors(const Texture& texture, const Profile& profile) {
  const BlockChain* chain = texture.blocks().get();
  if (chain == nullptr || chain->format == BlockFormat::bc7) return {};
  std::vector<Image> errors;
  for (const Image& level : texture.levels()) {
    const std::size_t index = errors.size();
    // A GPU keeps the low bits of 16-bit samples, which is worth under a level.
    Image& error =
        errors.emplace_back(block_count(BlockFormat::bc1, level.size()), Rgba8{1, 1, 0, 0});
    if (chain->format == BlockFormat::rg16) continue;
    Bytes rest = chain->levels[index].span();
    for (Rgba8& block : error.pixels()) {
      block = block_error(chain->format, rest, profile);
      rest = rest.subspan(block_bytes(chain->format));
    }
  }
  return errors;
}

}  // namespace touchstone::bounds
