#include "image/pictures/packed_pixels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "image/channel_field.hpp"

namespace touchstone {
namespace {

// Copies of the field fill the sample from its top bit down.
template <typename Sample>
std::uint64_t repeated_bits(std::uint64_t field, std::uint64_t most) {
  const int bits = std::popcount(most);
  std::uint64_t copies = 0;
  for (int at = 32 - bits; at >= 0; at -= bits) copies |= field << at;
  return copies >> (32 - 8 * sizeof(Sample));
}

template <std::size_t bytes>
void read_whole_bytes(const std::uint8_t* row, std::span<std::uint32_t> numbers) {
  for (std::uint32_t& number : numbers) {
    number = 0;
    for (std::size_t i = 0; i < bytes; ++i) number |= std::uint32_t{*row++} << 8 * i;
  }
}

void read_numbers(const std::uint8_t* row, unsigned bits, std::span<std::uint32_t> numbers) {
  if (bits == 32) return read_whole_bytes<4>(row, numbers);
  if (bits == 24) return read_whole_bytes<3>(row, numbers);
  if (bits == 16) return read_whole_bytes<2>(row, numbers);
  for (std::size_t x = 0; x < numbers.size(); ++x) {
    numbers[x] = row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
  }
}

template <typename Pixel, typename ColorOf>
void unpack_with(const PackedPixels& packed, std::span<Pixel> pixels, ColorOf color_of) {
  const auto [width, height] = packed.size;
  std::vector<std::uint32_t> numbers(width);
  for (int y = 0; y < height; ++y) {
    const int stored = packed.bottom_up ? height - 1 - y : y;
    read_numbers(&packed.bytes[stored * packed.pitch], packed.bits, numbers);
    if (packed.right_to_left) std::ranges::reverse(numbers);
    std::ranges::transform(numbers, &pixels[y * numbers.size()], color_of);
  }
}

template <typename Sample>
void unpack_masked(const PackedPixels& packed, std::span<Rgba<Sample>> pixels) {
  const ChannelField<Sample> r(packed.masks[0], 0, repeated_bits<Sample>);
  const ChannelField<Sample> g(packed.masks[1], 0, repeated_bits<Sample>);
  const ChannelField<Sample> b(packed.masks[2], 0, repeated_bits<Sample>);
  const ChannelField<Sample> a(packed.masks[3], full_value<Sample>, repeated_bits<Sample>);
  unpack_with(packed, pixels, [&](std::uint32_t n) {
    return Rgba<Sample>{r(n), g(n), b(n), a(n)};
  });
}

}  // namespace

std::uint32_t FileBytes::number(std::size_t offset, std::size_t length) const {
  std::uint32_t value = 0;
  std::memcpy(&value, range("header", offset, length).data(), length);
  return value;
}

void FileBytes::truncated(std::string_view what, std::size_t offset, std::size_t length) const {
  throw Error(fmt::format("truncated {}: expected {} bytes of {} at offset {}, in a file of {}",
                          format, length, what, offset, bytes.size()));
}

void unpack(const PackedPixels& packed, std::span<Rgba8> pixels) {
  if (packed.palette.empty()) return unpack_masked(packed, pixels);
  unpack_with(packed, pixels, [&](std::uint32_t index) {
    if (index - packed.first_index >= packed.palette.size()) {
      throw Error(fmt::format("corrupt {}: expected a palette index from {} to {}, found {}",
                              packed.format, packed.first_index,
                              packed.first_index + packed.palette.size() - 1, index));
    }
    return packed.palette[index - packed.first_index];
  });
}

void unpack(const PackedPixels& packed, std::span<Rgba16> pixels) { unpack_masked(packed, pixels); }

std::vector<Rgba8> read_palette(std::span<const std::uint8_t> bytes, unsigned entry_bytes,
                                const ChannelMasks& masks) {
  std::vector<Rgba8> colors(bytes.size() / entry_bytes);
  const Size size{static_cast<int>(colors.size()), 1};
  unpack({.format = {}, .size = size, .bytes = bytes, .bits = 8 * entry_bytes, .masks = masks},
         colors);
  return colors;
}

void make_opaque_if_all_clear(std::span<Rgba8> pixels) {
  if (std::ranges::any_of(pixels, [](Rgba8 pixel) { return pixel.a != 0; })) return;
  for (Rgba8& pixel : pixels) pixel.a = 255;
}

void append_rows(std::vector<std::uint8_t>& file, const PixelsToSave& picture,
                 std::size_t alignment) {
  const std::size_t width = picture.size.width;
  const std::size_t pixel_bytes = picture.opaque ? 3 : 4;
  const std::size_t pitch = (width * pixel_bytes + alignment - 1) / alignment * alignment;
  file.resize(file.size() + pitch * picture.size.height);
  for (int y = 0; y < picture.size.height; ++y) {
    std::uint8_t* next = &file[file.size() - (y + 1) * pitch];
    for (const Rgba8 pixel : picture.pixels.subspan(y * width, width)) {
      *next++ = pixel.b;
      *next++ = pixel.g;
      *next++ = pixel.r;
      if (!picture.opaque) *next++ = pixel.a;
    }
  }
}

}  // namespace touchstone
