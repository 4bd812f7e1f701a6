#include "gl/pixels/texel_errors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/box.hpp"
#include "core/mip_filters.hpp"

namespace touchstone::gl {
namespace {

using Channels = std::array<std::uint8_t, 4>;

Channels texel_at(const TexelRows& texels, int x, int y) {
  Channels texel;
  std::memcpy(texel.data(), texels.row(y) + sizeof texel * x, sizeof texel);
  return texel;
}

// Calls `error_of` with each channel that the format has, and adds what it gives to `error`.
template <typename ErrorOf>
void add_error(Rgba8& error, const InternalFormat& format, const ErrorOf& error_of) {
  auto channels = std::bit_cast<Channels>(error);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (format.base.stored[i] > Swizzle::a) continue;
    channels[i] = static_cast<std::uint8_t>(std::min(channels[i] + error_of(i), 255));
  }
  error = std::bit_cast<Rgba8>(channels);
}

// A driver takes either of the two nearest coarse steps, or those of a format with a bit more.
int rounding_error(int value, int bits) {
  if (bits == 0 || value % 255 == 0) return 0;
  const int most = (1 << bits) - 1;
  const int below = value * most / 255 * 255 / most;
  const int above = ((value * most + 254) / 255 * 255 + most - 1) / most;
  return std::max({value - below, above - value, 255 / (2 * most + 1) + 1});
}

// A decoder may be off by 3% of the distance between a block's two ends, which is up to three times
// that between its texels. An encoder may choose any color among them, or a little beyond, and
// rounds its ends to 5 bits.
void add_block_errors(Image& errors, const Box& block, const TexelRows& texels,
                      const InternalFormat& format, Compressor compressor) {
  Channels least{255, 255, 255, 255};
  Channels most{};
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; ++x) {
      std::ranges::transform(least, texel_at(texels, x, y), least.begin(), std::ranges::min);
      std::ranges::transform(most, texel_at(texels, x, y), most.begin(), std::ranges::max);
    }
  }
  const int widest = std::max({most[0] - least[0], most[1] - least[1], most[2] - least[2]});
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; ++x) {
      const Channels own = texel_at(texels, x, y);
      add_error(errors.at(x, y), format, [&](std::size_t i) {
        const int range = most[i] - least[i];
        if (range == 0 && own[i] % 255 == 0) return 0;
        if (compressor == Compressor::program) return 2 + range * 9 / 100;
        return std::max(own[i] - least[i], most[i] - own[i]) + (range + widest) / 4 + 9;
      });
    }
  }
}

// The texels along one side of the level above that a driver may mix for one below.
struct MipTaps {
  int first;
  MipWeights weights;
};

// Where only the other side is odd, NVIDIA's driver takes each pair along this one a texel early.
std::array<MipTaps, 2> mip_taps(int above, int other_side, int i) {
  const bool is_early = above % 2 == 0 && other_side % 2 == 1 && other_side > 1;
  return {
      {{2 * i, bilinear_weights(above, i)}, {2 * i - (is_early ? 1 : 0), area_weights(above, i)}}};
}

// The least and the most that a filter gives, and whether its texels may differ at all.
struct Mixture {
  std::array<float, 4> low{};
  std::array<float, 4> high{};
  std::array<bool, 4> varies{};
};

Mixture mixed(const TexelRows& above, const Image& errors, const MipTaps& across,
              const MipTaps& down, const Channels& ours) {
  Mixture mixture;
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      const float weight = across.weights[i] * down.weights[j];
      if (weight == 0) continue;
      const int x = std::clamp(across.first + i, 0, above.size.width - 1);
      const int y = std::clamp(down.first + j, 0, above.size.height - 1);
      const Channels texel = texel_at(above, x, y);
      const auto error = errors.empty() ? Channels{} : std::bit_cast<Channels>(errors.at(x, y));
      for (std::size_t k = 0; k < texel.size(); ++k) {
        mixture.low[k] += weight * static_cast<float>(std::max(texel[k] - error[k], 0));
        mixture.high[k] += weight * static_cast<float>(std::min(texel[k] + error[k], 255));
        mixture.varies[k] |= texel[k] != ours[k] || error[k] != 0;
      }
    }
  }
  return mixture;
}

}  // namespace

std::array<std::uint8_t, 4> least_bits(const InternalFormat& format) {
  // clang-format off
  static constexpr std::pair<GLenum, Channels> coarse_formats[]{
      {GL_RGBA2, {2, 2, 2, 2}}, {GL_RGBA4, {4, 4, 4, 4}}, {GL_RGB5_A1, {5, 5, 5, 1}},
      {GL_R3_G3_B2, {3, 3, 2}}, {GL_RGB4, {4, 4, 4}}, {GL_RGB5, {5, 5, 5}}, {GL_RGB565, {5, 6, 5}},
      {GL_RGB10, {10, 10, 10}}, {GL_RGB10_A2, {10, 10, 10, 2}}, {GL_RGB12, {12, 12, 12}},
      {GL_RGBA12, {12, 12, 12, 12}}, {GL_ALPHA4, {0, 0, 0, 4}}, {GL_LUMINANCE4, {4}},
      {GL_LUMINANCE4_ALPHA4, {4, 0, 0, 4}}, {GL_LUMINANCE6_ALPHA2, {6, 0, 0, 2}},
      {GL_INTENSITY4, {4}}, {GL_DEPTH_COMPONENT16, {16}}};
  // clang-format on
  const auto* found =
      std::ranges::find(coarse_formats, format.name, &std::pair<GLenum, Channels>::first);
  Channels bits{};
  for (std::size_t i = 0; found != std::end(coarse_formats) && i < bits.size(); ++i) {
    const Swizzle source = format.base.stored[i];
    if (source <= Swizzle::a) bits[i] = found->second[static_cast<std::size_t>(source)];
  }
  return bits;
}

Image undefined_errors(const InternalFormat& format, Size size) {
  Rgba8 error{0, 0, 0, 0};
  add_error(error, format, [](std::size_t) { return 255; });
  return Image(size, error);
}

Image with_format_errors(Image errors, const TexelRows& texels, const InternalFormat& format,
                         Compressor compressor) {
  const Size size = texels.size;
  const Channels bits = least_bits(format);
  if (format.leaves_compression_open()) compressor = Compressor::driver;
  // ETC2's decoding is exact, and only a program makes its blocks.
  const bool is_etc2 =
      format.name >= GL_COMPRESSED_R11_EAC && format.name <= GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC;
  const bool has_blocks =
      (format.blocks != nullptr && !is_etc2) || format.leaves_compression_open();
  if (errors.empty() && (has_blocks || bits != Channels{})) errors = Image(size, {0, 0, 0, 0});
  for (int y = 0; has_blocks && y < size.height; y += 4) {
    for (int x = 0; x < size.width; x += 4) {
      add_block_errors(errors, clip_box(size, Rect{x, y, 4, 4}), texels, format, compressor);
    }
  }
  for (int y = 0; bits != Channels{} && y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      add_error(errors.at(x, y), format,
                [&](std::size_t i) { return rounding_error(texel_at(texels, x, y)[i], bits[i]); });
    }
  }
  const auto is_zero = [](Rgba8 error) { return std::bit_cast<std::uint32_t>(error) == 0; };
  return std::ranges::all_of(errors.pixels(), is_zero) ? Image() : errors;
}

Image generated_errors(const TexelRows& level, const TexelRows& above, const Image& above_errors) {
  const auto [width, height] = above.size;
  const std::size_t filters = width % 2 == 0 && height % 2 == 0 ? 1 : 2;
  Image errors = Image::uninitialized(level.size);
  for (int y = 0; y < level.size.height; ++y) {
    const std::array down = mip_taps(height, width, y);
    for (int x = 0; x < level.size.width; ++x) {
      const std::array across = mip_taps(width, height, x);
      const Channels ours = texel_at(level, x, y);
      Channels error{};
      for (std::size_t filter = 0; filter < filters; ++filter) {
        const Mixture mixture = mixed(above, above_errors, across[filter], down[filter], ours);
        for (std::size_t k = 0; k < error.size(); ++k) {
          const auto own = static_cast<float>(ours[k]);
          // A filter of 8 bits rounds twice, by up to half a step each time.
          const float most = std::max(own - mixture.low[k], mixture.high[k] - own) + 1;
          if (mixture.varies[k]) {
            error[k] = std::max(error[k], static_cast<std::uint8_t>(std::min(most, 255.0F)));
          }
        }
      }
      errors.at(x, y) = std::bit_cast<Rgba8>(error);
    }
  }
  return errors;
}

}  // namespace touchstone::gl
