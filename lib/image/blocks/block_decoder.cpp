// Decodes levels of blocks: BC1, BC2, BC3 and BC5 here, and BC7 through bc7.hpp.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "image/blocks/blocks.hpp"
#include "image/bytes.hpp"

namespace touchstone {
namespace {

using ByteSpan = std::span<const std::uint8_t>;
using Texel = BlockTexels::value_type;

// Two 5-6-5 colors, then a 2-bit index for each texel.
BlockTexels decode_colors(ByteSpan block, BlockFormat format) {
  const auto first = number_at<std::uint16_t>(block, 0);
  const auto second = number_at<std::uint16_t>(block, 2);
  const bool thirds = first > second || format == BlockFormat::bc2 || format == BlockFormat::bc3;
  std::array<Texel, 4> palette{};
  for (int channel = 0; channel < 3; ++channel) {
    const int bits = channel == 1 ? 6 : 5;
    const int shift = std::array{11, 5, 0}[channel];
    const int a = replicated(first >> shift & ((1 << bits) - 1), bits);
    const int b = replicated(second >> shift & ((1 << bits) - 1), bits);
    const std::array values{a, b, thirds ? (2 * a + b + 1) / 3 : (a + b + 1) / 2,
                            thirds ? (a + 2 * b + 1) / 3 : 0};
    for (int i = 0; i < 4; ++i) palette[i][channel] = static_cast<std::uint8_t>(values[i]);
  }
  for (Texel& color : palette) color[3] = 255;
  if (!thirds && format == BlockFormat::bc1) palette[3][3] = 0;

  BlockTexels texels;
  const auto indices = number_at<std::uint32_t>(block, 4);
  for (int i = 0; i < 16; ++i) texels[i] = palette[indices >> 2 * i & 3];
  return texels;
}

// Two 8-bit values, then a 3-bit index for each texel.
void decode_ramp(ByteSpan block, int channel, BlockTexels& texels) {
  const int first = block[0];
  const int second = block[1];
  std::array<int, 8> palette{first, second, 0, 0, 0, 0, 0, 255};
  if (first > second) {
    for (int i = 2; i < 8; ++i) palette[i] = (ramp_sevenths(first, second, i) + 3) / 7;
  } else {
    for (int i = 2; i < 6; ++i) palette[i] = (first * (6 - i) + second * (i - 1) + 2) / 5;
  }
  const std::uint64_t indices = number_at<std::uint64_t>(block, 0) >> 16;
  for (int i = 0; i < 16; ++i) {
    texels[i][channel] = static_cast<std::uint8_t>(palette[indices >> 3 * i & 7]);
  }
}

BlockTexels decode_block(BlockFormat format, ByteSpan block) {
  if (format == BlockFormat::bc7) return bc7::decode(number_at<bc7::Bytes>(block, 0));
  BlockTexels texels;
  if (format == BlockFormat::bc5) {
    texels.fill({0, 0, 0, 255});
    decode_ramp(block, 0, texels);
    decode_ramp(block.subspan(8), 1, texels);
    return texels;
  }
  texels = decode_colors(block.last(8), format);
  if (format == BlockFormat::bc3) decode_ramp(block, 3, texels);
  if (format == BlockFormat::bc2) {
    const auto alphas = number_at<std::uint64_t>(block, 0);
    for (int i = 0; i < 16; ++i)
      texels[i][3] = static_cast<std::uint8_t>((alphas >> 4 * i & 15) * 17);
  }
  return texels;
}

void decode_row(BlockFormat format, ByteSpan blocks, Image& image, int row) {
  if (format == BlockFormat::rg16) {
    for (int x = 0; x < image.width(); ++x) {
      const auto pair = number_at<std::array<std::uint16_t, 2>>(blocks, x * block_bytes(format));
      image.at(x, row) = {narrowed(pair[0]), narrowed(pair[1]), 0, 255};
    }
    return;
  }
  const int rows = std::min(4, image.height() - 4 * row);
  for (int x = 0; x < image.width(); x += 4, blocks = blocks.subspan(block_bytes(format))) {
    const BlockTexels texels = decode_block(format, blocks.first(block_bytes(format)));
    const std::size_t columns = std::min(4, image.width() - x);
    for (int y = 0; y < rows; ++y) {
      std::memcpy(&image.at(x, 4 * row + y), &texels[std::size_t{4} * y], columns * sizeof(Texel));
    }
  }
}

Image decode_level(BlockFormat format, Size size, ByteSpan blocks, ThreadPool* pool) {
  check_size("texture size", size);
  if (blocks.size() != level_bytes(format, size)) {
    throw Error(fmt::format("texture blocks: expected {} bytes for {}x{}, found {}",
                            level_bytes(format, size), size.width, size.height, blocks.size()));
  }
  constexpr int band_blocks = 8192;
  Image image = Image::uninitialized(size);
  const std::size_t pitch = level_bytes(format, {size.width, 1});
  for_each_row(pool, block_count(format, size), band_blocks, [&](int row) {
    decode_row(format, blocks.subspan(row * pitch, pitch), image, row);
  });
  return image;
}

}  // namespace

Image decode_blocks(BlockFormat format, Size size, ByteSpan blocks) {
  return decode_level(format, size, blocks, nullptr);
}

std::vector<Image> decode_levels(const BlockChain& chain, ThreadPool* pool) {
  std::vector<Image> levels;
  for (const Buffer<std::uint8_t>& blocks : chain.levels) {
    const Size size = levels.empty() ? chain.size : halved(levels.back().size());
    levels.push_back(decode_level(chain.format, size, blocks.span(), pool));
  }
  return levels;
}

TextureRef decode_texture(BlockChain chain) {
  std::vector<Image> levels = decode_levels(chain);
  return Texture::from_levels(std::move(levels), std::make_shared<BlockChain>(std::move(chain)));
}

}  // namespace touchstone
