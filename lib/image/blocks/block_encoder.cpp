// Encodes levels as blocks: RG16 and BC5 here, and BC7 through bc7.hpp.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/files.hpp"
#include "core/mips.hpp"
#include "image/blocks/blocks.hpp"

namespace touchstone {
namespace {

template <typename Pixel>
std::array<Pixel, 16> block_at(const BasicImage<Pixel>& image, int column, int row) {
  std::array<Pixel, 16> texels;
  for (int i = 0; i < 16; ++i) {
    texels[i] = image.at(std::min(4 * column + i % 4, image.width() - 1),
                         std::min(4 * row + i / 4, image.height() - 1));
  }
  return texels;
}

// encode(image, column, row) gives the bytes of a block.
template <typename Pixel, typename Encode>
BlockChain encode_chain(BlockFormat format, std::span<const BasicImage<Pixel>> levels,
                        ThreadPool* pool, Encode encode) {
  constexpr int band_blocks = 512;
  BlockChain chain{format, levels.front().size()};
  for (const BasicImage<Pixel>& level : levels) {
    const Size count = block_count(format, level.size());
    const WritableBytes bytes(level_bytes(format, level.size()));
    for_each_row(pool, count, band_blocks, [&](int row) {
      std::uint8_t* next = bytes.data() + Size{count.width, row}.area() * block_bytes(format);
      for (int column = 0; column < count.width; ++column) {
        const auto block = encode(level, column, row);
        std::memcpy(next, &block, sizeof block);
        next += sizeof block;
      }
    });
    chain.levels.push_back(bytes.share());
  }
  return chain;
}

// One channel's half of a BC5 block, and its squared error.
struct Ramp {
  std::uint64_t bits = 0;
  std::int64_t error = std::numeric_limits<std::int64_t>::max();
};

// Works in sevenths of a 16-bit level, in which all of a ramp's values are whole.
Ramp fit_ramp(const std::array<int, 16>& samples, int first, int second) {
  constexpr std::array<std::uint64_t, 8> index_of_step{1, 7, 6, 5, 4, 3, 2, 0};
  const int stride = widened(first - second);
  Ramp ramp{static_cast<std::uint64_t>(first | second << 8), 0};
  for (int i = 0; i < 16; ++i) {
    const int above = 7 * (samples[i] - widened(second));
    const int step = std::clamp((above + stride / 2) / stride, 0, 7);
    const std::int64_t miss = above - step * stride;
    ramp.bits |= index_of_step[step] << (16 + 3 * i);
    ramp.error += miss * miss;
  }
  return ramp;
}

// Tries the endpoints within 1 of the highest and lowest sample.
std::uint64_t encode_ramp(const std::array<Rgba16, 16>& texels, std::uint16_t Rgba16::*channel) {
  std::array<int, 16> samples{};
  std::ranges::transform(texels, samples.begin(), channel);
  const int high = narrowed(std::ranges::max(samples));
  const int low = narrowed(std::ranges::min(samples));
  Ramp best;
  for (int first = std::max(high - 1, 1); first <= std::min(high + 1, 255); ++first) {
    for (int second = std::max(low - 1, 0); second <= std::min(low + 1, first - 1); ++second) {
      const Ramp ramp = fit_ramp(samples, first, second);
      if (ramp.error < best.error) best = ramp;
      if (best.error == 0) return best.bits;
    }
  }
  return best.bits;
}

}  // namespace

BlockChain encode_bc7(std::span<const Image> levels, bc7::ErrorMeasure measure, ThreadPool* pool) {
  return encode_chain(BlockFormat::bc7, levels, pool, [&](const Image& level, int column, int row) {
    return bc7::encode(std::bit_cast<BlockTexels>(block_at(level, column, row)), measure);
  });
}

BlockChain encode_bc5(std::span<const Image16> levels, ThreadPool* pool) {
  return encode_chain(
      BlockFormat::bc5, levels, pool, [](const Image16& level, int column, int row) {
        const std::array<Rgba16, 16> texels = block_at(level, column, row);
        return std::array{encode_ramp(texels, &Rgba16::r), encode_ramp(texels, &Rgba16::g)};
      });
}

BlockChain encode_rg16(std::span<const Image16> levels) {
  return encode_chain(BlockFormat::rg16, levels, nullptr, [](const Image16& level, int x, int y) {
    return std::array{level.at(x, y).r, level.at(x, y).g};
  });
}

}  // namespace touchstone
