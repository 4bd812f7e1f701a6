// S3TC and RGTC, which the library knows as BC1 to BC5.
#include "gl/pixels/codecs.hpp"

#include <algorithm>
#include <cstring>

#include "image/blocks/blocks.hpp"

namespace touchstone::gl {
namespace {

using Bytes = std::span<const std::uint8_t>;

template <BlockFormat format>
PixelSource decode_with_library(Size size, Bytes blocks) {
  const auto image = std::make_shared<const Image>(decode_blocks(format, size, blocks));
  return color_pixels(TexelRows::packed(TexelFormat::rgba8, size, image->pixels().data(), image),
                      unswizzled);
}

template <BlockFormat format>
constexpr Codec s3tc{block_bytes(format), decode_with_library<format>,
                     [](const PixelSource& pixels) {
                       return encode_s3tc(format, to_texels(pixels, TexelFormat::rgba8).image());
                     }};

// An RGTC block has a ramp for each channel. BC5 has two unsigned ones, and a signed ramp is an
// unsigned one whose two ends are 128 less.
constexpr std::size_t ramp_bytes = 8;

std::vector<std::uint8_t> regrouped(Bytes blocks, std::size_t ramps, std::size_t new_ramps,
                                    bool is_signed) {
  std::vector<std::uint8_t> made(blocks.size() / ramps * new_ramps);
  for (std::size_t i = 0; i * ramp_bytes < made.size(); ++i) {
    std::uint8_t* ramp = &made[i * ramp_bytes];
    const std::size_t from = i / new_ramps * ramps + std::min(i % new_ramps, ramps - 1);
    std::memcpy(ramp, &blocks[from * ramp_bytes], ramp_bytes);
    for (int end = 0; end < 2 && is_signed; ++end) ramp[end] ^= 0x80;
  }
  return made;
}

template <std::size_t ramps, bool is_signed>
PixelSource decode_rgtc(Size size, Bytes blocks) {
  PixelSource pixels =
      decode_with_library<BlockFormat::bc5>(size, regrouped(blocks, ramps, 2, is_signed));
  if (!is_signed) return pixels;
  return changed(std::move(pixels), [](std::span<Pixel> row) {
    for (Pixel& pixel : row) {
      for (int i = 0; i < 2; ++i) pixel[i] = (pixel[i] * 255 - 128) / 127;
    }
  });
}

template <std::size_t ramps, bool is_signed>
Buffer<std::uint8_t> encode_rgtc(const PixelSource& pixels) {
  Image16 image = Image16::uninitialized(pixels.size);
  std::vector<Pixel> row(pixels.size.width);
  for (int y = 0; y < pixels.size.height; ++y) {
    pixels.read(y, row);
    for (Pixel& pixel : row) {
      for (int i = 0; i < 2 && is_signed; ++i)
        pixel[i] = (std::max(pixel[i], -1.0) * 127 + 128) / 255;
    }
    encode_texels(TexelFormat::rgba16, row, std::as_writable_bytes(image.row(y)).data());
  }
  return regrouped(encode_bc5({&image, 1}).levels[0].span(), 2, ramps, is_signed);
}

template <std::size_t ramps, bool is_signed>
constexpr Codec rgtc{ramps * ramp_bytes, decode_rgtc<ramps, is_signed>,
                     encode_rgtc<ramps, is_signed>};

}  // namespace

const Codec codec::dxt1 = s3tc<BlockFormat::bc1_opaque>;
const Codec codec::dxt1_with_alpha = s3tc<BlockFormat::bc1>;
const Codec codec::dxt3 = s3tc<BlockFormat::bc2>;
const Codec codec::dxt5 = s3tc<BlockFormat::bc3>;
const Codec codec::rgtc1 = rgtc<1, false>;
const Codec codec::rgtc1_signed = rgtc<1, true>;
const Codec codec::rgtc2 = rgtc<2, false>;
const Codec codec::rgtc2_signed = rgtc<2, true>;

}  // namespace touchstone::gl
