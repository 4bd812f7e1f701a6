#include "gl/pixels/texel_block.hpp"

#include <bit>
#include <cstring>
#include <functional>

#include "gl/draw/stream.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::gl {
namespace {

constexpr std::array<double, 256> byte_values = [] {
  std::array<double, 256> values{};
  for (int byte = 0; byte < 256; ++byte) values[byte] = byte / 255.0;
  return values;
}();

// For texels that are `count` numbers of one type, which go to the channels from `first` on.
template <typename Number, int count, int first = 0, typename Value = std::identity>
void decode_plain(const std::byte* texels, std::span<Pixel> pixels, Value value = {}) {
  for (Pixel& pixel : pixels) {
    std::array<Number, count> numbers;
    std::memcpy(numbers.data(), texels, sizeof numbers);
    texels += sizeof numbers;
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) pixel[first + i] = value(numbers[i]);
  }
}

}  // namespace

TexelRows TexelRows::packed(TexelFormat format, Size size, const void* texels,
                            std::shared_ptr<const void> owner) {
  return {format, size, static_cast<const std::byte*>(texels),
          static_cast<std::ptrdiff_t>(size.width * texel_bytes(format)), std::move(owner)};
}

TexelRows TexelRows::part(const Rect& rect) const {
  return {
      format, {rect.width, rect.height}, row(rect.y) + rect.x * texel_bytes(format), stride, owner};
}

TexelRows TexelRows::turned_over() const {
  return {format, size, row(size.height - 1), -stride, owner};
}

TexelBlock::TexelBlock(TexelFormat format, Size size) : format_(format), size_(size) {
  if (is_8_bit(format)) {
    image_ = Image::uninitialized(size);
  } else {
    words_.resize(size.area() * texel_words(format));
  }
}

TexelBlock::TexelBlock(TexelFormat format, Size size, const Pixel& fill)
    : TexelBlock(format, size) {
  encode_texels(format, std::vector(size.width, fill), row(0));
  for (int y = 1; y < size.height; ++y)
    std::memcpy(row(y), row(0), size.width * texel_bytes(format));
}

TexelBlock::TexelBlock(const TexelRows& rows) : TexelBlock(rows.format, rows.size) {
  put(rows, {});
}

TexelBlock::TexelBlock(TexelFormat format, Image image)
    : format_(format), size_(image.size()), image_(std::move(image)) {}

std::byte* TexelBlock::row(int y) { return const_cast<std::byte*>(rows().row(y)); }

TexelRows TexelBlock::rows() const {
  if (is_8_bit(format_)) return TexelRows::packed(format_, size_, image_.pixels().data());
  return TexelRows::packed(format_, size_, words_.data());
}

void TexelBlock::put(const TexelRows& rows, PixelPosition to) {
  const std::size_t each = texel_bytes(format_);
  for (int y = 0; y < rows.size.height; ++y) {
    std::memcpy(row(to.y + y) + to.x * each, rows.row(y), rows.size.width * each);
  }
}

TextureRef TexelBlock::chain(std::vector<TexelBlock> levels) {
  if (levels.front().format_ == TexelFormat::rgba8) {
    std::vector<Image> images;
    for (TexelBlock& level : levels) images.push_back(std::move(level.image_));
    return counted(Texture::from_levels(std::move(images)));
  }
  std::vector<Texels> texels;
  for (TexelBlock& level : levels) {
    if (is_8_bit(level.format_)) {
      level.words_.resize(level.size_.area());
      std::memcpy(level.words_.data(), level.row(0), level.image_.pixels().size_bytes());
    }
    texels.push_back({level.format_, level.size_, std::move(level.words_)});
  }
  return counted(Texture::from_texels(std::move(texels)));
}

TextureRef TexelBlock::picture() && {
  std::vector<TexelBlock> levels;
  levels.push_back(std::move(*this));
  return chain(std::move(levels));
}

void decode_texels(TexelFormat format, const std::byte* texels, std::span<Pixel> pixels) {
  if (is_8_bit(format)) {
    decode_plain<std::uint8_t, 4>(texels, pixels,
                                  [](std::uint8_t byte) { return byte_values[byte]; });
  } else if (format == TexelFormat::rgba32f) {
    decode_plain<float, 4>(texels, pixels);
  } else if (format == TexelFormat::rgba32i) {
    decode_plain<std::int32_t, 4>(texels, pixels);
  } else if (format == TexelFormat::rgba32u) {
    decode_plain<std::uint32_t, 4>(texels, pixels);
  } else if (format == TexelFormat::stencil8) {
    decode_plain<std::uint32_t, 1, stencil_channel>(texels, pixels);
  } else if (!is_color(format)) {
    decode_plain<float, 1, depth_channel>(texels, pixels);
  } else {
    for (Pixel& pixel : pixels) {
      program::FourWords texel{};
      std::memcpy(texel.data(), texels, texel_bytes(format));
      texels += texel_bytes(format);
      texel = program::decode_texel(format, texel);
      for (int i = 0; i < 4; ++i) pixel[i] = std::bit_cast<float>(texel[i]);
    }
  }
}

void encode_texels(TexelFormat format, std::span<const Pixel> pixels, std::byte* texels) {
  if (is_8_bit(format)) format = TexelFormat::rgba8;
  const std::size_t each = texel_bytes(format);
  for (const Pixel& pixel : pixels) {
    auto words = std::bit_cast<program::FourWords>(to_vec4(pixel));
    if (is_integer(format)) words = program::to_channels(format, pixel);
    if (format == TexelFormat::stencil8) words = {index_bits(pixel[stencil_channel])};
    if (each == sizeof words) {
      std::memcpy(texels, words.data(), sizeof words);
    } else {
      std::memcpy(texels, program::encode_texel(format, words).data(), each);
    }
    texels += each;
  }
}

}  // namespace touchstone::gl
