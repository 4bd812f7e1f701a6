// Textures in the formats that a GPU stores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/export.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

enum class BlockFormat : std::uint8_t {
  rg16,        ///< Not compressed: a block is one texel, of two 16-bit samples.
  bc1,         ///< With transparent black.
  bc1_opaque,  ///< With opaque black in its place.
  bc2,
  bc3,
  bc5,  ///< Red and green; blue is 0 and alpha 255, as for rg16.
  bc7,
};

/// In texels.
constexpr int block_side(BlockFormat format) { return format == BlockFormat::rg16 ? 1 : 4; }

constexpr std::size_t block_bytes(BlockFormat format) {
  if (format == BlockFormat::rg16) return 4;
  return format == BlockFormat::bc1 || format == BlockFormat::bc1_opaque ? 8 : 16;
}

/// The blocks across and down a level; those at the right and bottom may be partly used.
constexpr Size block_count(BlockFormat format, Size size) {
  const int side = block_side(format);
  return {(size.width + side - 1) / side, (size.height + side - 1) / side};
}

constexpr std::size_t level_bytes(BlockFormat format, Size size) {
  return block_count(format, size).area() * block_bytes(format);
}

/// A mip chain, which may stop short of 1x1. A level is rows of blocks, the top one first.
struct BlockChain {
  BlockFormat format = BlockFormat::bc7;
  Size size{};  ///< Of level 0, in texels.
  std::vector<Buffer<std::uint8_t>> levels{};
};

/// BC7 is exact; the others mix 8-bit endpoints and round to the nearest step.
/// Throws Error if `blocks` has the wrong length.
TOUCHSTONE_API Image decode_blocks(BlockFormat format, Size size,
                                   std::span<const std::uint8_t> blocks);

/// A texture of the decoded levels, which keeps the blocks for the GPU.
TOUCHSTONE_API TextureRef decode_texture(BlockChain chain);

}  // namespace touchstone
