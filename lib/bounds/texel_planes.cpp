#include "bounds/texel_planes.hpp"

#include <algorithm>
#include <bit>

namespace touchstone::bounds {
namespace {

std::array<double, 4> numbers_of(TexelFormat format, const FourWords& texel) {
  std::array<double, 4> numbers{};
  std::ranges::transform(program::decode_texel(format, texel), numbers.begin(),
                         [&](Word bits) -> double {
                           if (format == TexelFormat::rgba32u) return bits;
                           if (is_integer(format)) return std::bit_cast<std::int32_t>(bits);
                           return std::bit_cast<float>(bits);
                         });
  return numbers;
}

}  // namespace

ValueRange::ValueRange(TexelFormat format, const TexelRange& texels)
    : low(numbers_of(format, texels.low)), high(numbers_of(format, texels.high)) {}

double ValueRange::width() const {
  double widest = 0;
  for (std::size_t i = 0; i < low.size(); ++i) {
    if (high[i] > low[i]) widest = std::max(widest, high[i] - low[i]);
  }
  return widest;
}

TexelRange starting_texel(TexelFormat format) {
  const FourWords texel = program::encode_texel(format, program::to_channels(format, {0, 0, 0, 1}));
  return {texel, texel};
}

void TexelPlanes::reshape(TexelFormat format, int samples) {
  format_ = format;
  samples_ = samples;
  words_.resize(start(2 * samples));
}

void TexelPlanes::fill(const Box& tile, const Box& pixels, const TexelRange& range) {
  for (int sample = 0; sample < samples_; ++sample) {
    for (std::size_t i = 0; i < texel_words(format_); ++i) {
      fill_plane(low(sample) + i * tile_pixels, tile, pixels, range.low[i]);
      fill_plane(high(sample) + i * tile_pixels, tile, pixels, range.high[i]);
    }
  }
}

}  // namespace touchstone::bounds
