// Encodes levels as blocks: RG16, BC1, BC2, BC3 and BC5 here, and BC7 through bc7.hpp.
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

using Rgb = std::array<int, 3>;

int dot(const Rgb& a, const Rgb& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Rgb minus(const Rgb& a, const Rgb& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

std::uint64_t to_565(const Rgb& color) {
  return (color[0] * 31 + 127) / 255 << 11 | (color[1] * 63 + 127) / 255 << 5 |
         (color[2] * 31 + 127) / 255;
}

// Its ends are the two colors that lie farthest apart. If `may_cut`, texels with less than half of
// full alpha become transparent.
std::uint64_t encode_colors(const std::array<Rgba8, 16>& texels, bool may_cut) {
  const auto is_cut = [&](Rgba8 texel) { return may_cut && texel.a < 128; };
  const auto rgb = [](Rgba8 texel) { return Rgb{texel.r, texel.g, texel.b}; };
  std::array<Rgb, 2> ends{};
  int longest = -1;
  for (int i = 0; i < 16; ++i) {
    for (int j = 0; j <= i && !is_cut(texels[i]); ++j) {
      const Rgb line = minus(rgb(texels[i]), rgb(texels[j]));
      if (is_cut(texels[j]) || dot(line, line) <= longest) continue;
      longest = dot(line, line);
      ends = {rgb(texels[i]), rgb(texels[j])};
    }
  }
  // The order of the ends chooses between four colors, and three with transparent black.
  const bool cuts = std::ranges::any_of(texels, is_cut);
  if ((to_565(ends[0]) > to_565(ends[1])) == cuts) std::swap(ends[0], ends[1]);
  const int steps = to_565(ends[0]) == to_565(ends[1]) ? 0 : (cuts ? 2 : 3);
  std::uint64_t bits = to_565(ends[0]) | to_565(ends[1]) << 16;
  for (int i = 0; i < 16; ++i) {
    const int along = dot(minus(rgb(texels[i]), ends[0]), minus(ends[1], ends[0]));
    const int step = std::clamp((2 * steps * along + longest) / std::max(2 * longest, 1), 0, steps);
    const std::uint64_t index = step == 0 ? 0 : (step == steps ? 1 : step + 1);
    bits |= (is_cut(texels[i]) ? 3 : index) << (32 + 2 * i);
  }
  return bits;
}

std::uint64_t encode_alphas(const std::array<Rgba8, 16>& texels, BlockFormat format) {
  std::array<Rgba16, 16> wide{};
  std::uint64_t nibbles = 0;
  for (int i = 0; i < 16; ++i) {
    wide[i].a = widened(texels[i].a);
    nibbles |= std::uint64_t{(texels[i].a + 8U) / 17} << 4 * i;
  }
  return format == BlockFormat::bc2 ? nibbles : encode_ramp(wide, &Rgba16::a);
}

}  // namespace

Buffer<std::uint8_t> encode_s3tc(BlockFormat format, const Image& level) {
  const auto colors = [&](const Image& image, int column, int row) {
    return encode_colors(block_at(image, column, row), format == BlockFormat::bc1);
  };
  const auto with_alphas = [&](const Image& image, int column, int row) {
    return std::array{encode_alphas(block_at(image, column, row), format),
                      colors(image, column, row)};
  };
  const std::span levels(&level, 1);
  return block_bytes(format) == 8 ? encode_chain(format, levels, nullptr, colors).levels[0]
                                  : encode_chain(format, levels, nullptr, with_alphas).levels[0];
}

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
