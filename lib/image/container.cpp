#include "image/container.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

#include "core/files.hpp"
#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

Buffer<std::uint8_t> inflate(const Buffer<std::uint8_t>& packed, std::size_t size,
                             std::size_t level) {
  const WritableBytes bytes(size);
  const std::size_t found = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
  if (found != size) {
    throw Error(fmt::format("corrupt KTX2: level {} does not inflate to its {} bytes: {}", level,
                            size,
                            ZSTD_isError(found) != 0 ? ZSTD_getErrorName(found) : "it ends early"));
  }
  return bytes.share();
}

Image unpack(const MaskedFormat& format, Size size, std::span<const std::uint8_t> bytes) {
  Image image = Image::uninitialized(size);
  if (format == MaskedFormat{}) {
    std::memcpy(image.pixels().data(), bytes.data(), bytes.size());
    return image;
  }
  const std::uint8_t* next = bytes.data();
  for (Rgba8& pixel : image.pixels()) {
    std::uint32_t texel = 0;
    for (std::size_t i = 0; i < format.bytes; ++i) texel |= std::uint32_t{*next++} << 8 * i;
    const auto channel = [&](std::uint32_t mask, std::uint8_t absent) {
      if (mask == 0) return absent;
      const std::uint64_t value = (texel & mask) >> std::countr_zero(mask);
      const std::uint64_t most = mask >> std::countr_zero(mask);
      return static_cast<std::uint8_t>(most == 255 ? value : (value * 255 + most / 2) / most);
    };
    pixel = {channel(format.masks[0], 0), channel(format.masks[1], 0), channel(format.masks[2], 0),
             channel(format.masks[3], 255)};
  }
  return image;
}

Image rearranged(Image stored, const Arrangement& arrangement) {
  if (arrangement == Arrangement{}) return stored;
  std::array<std::size_t, 4> sources{};
  std::ranges::transform(arrangement.swizzle, sources.begin(),
                         [](char letter) { return std::string_view("rgba01").find(letter); });
  Image image = Image::uninitialized(stored.size());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Rgba8 p = stored.at(arrangement.right_to_left ? image.width() - 1 - x : x,
                                arrangement.bottom_up ? image.height() - 1 - y : y);
      const std::array<std::uint8_t, 6> values{p.r, p.g, p.b, p.a, 0, 255};
      image.at(x, y) = {values[sources[0]], values[sources[1]], values[sources[2]],
                        values[sources[3]]};
    }
  }
  return image;
}

}  // namespace

std::vector<Size> level_sizes(std::string_view kind, std::uint32_t width, std::uint32_t height,
                              std::uint32_t count) {
  const auto side = [](std::uint32_t n) {
    return static_cast<int>(std::min<unsigned>(n, INT_MAX));
  };
  std::vector<Size> sizes{{side(width), side(height)}};
  check_size("picture size", sizes.front());
  const std::uint32_t most = std::bit_width(std::max(width, height));
  if (count > most) {
    throw Error(fmt::format("corrupt {}: expected at most {} levels for {}x{}, found {}", kind,
                            most, width, height, count));
  }
  while (sizes.size() < count) sizes.push_back(halved(sizes.back()));
  return sizes;
}

std::size_t stored_bytes(const StoredFormat& format, Size size) {
  if (const auto* masked = std::get_if<MaskedFormat>(&format)) return size.area() * masked->bytes;
  return level_bytes(std::get<BlockFormat>(format), size);
}

Buffer<std::uint8_t> file_part(std::string_view kind, const Buffer<std::uint8_t>& file,
                               std::string_view part, std::uint64_t offset, std::uint64_t length) {
  if (offset > file.size() || length > file.size() - offset) {
    throw Error(fmt::format("truncated {}: expected {} bytes of {} at offset {}, in a file of {}",
                            kind, length, part, offset, file.size()));
  }
  return file.slice(offset, length);
}

StoredChain read_levels(const Container& container) {
  const auto* block_format = std::get_if<BlockFormat>(&container.format);
  const bool keep_blocks = block_format != nullptr && container.arrangement == Arrangement{};
  std::vector<Buffer<std::uint8_t>> blocks;
  std::vector<Image> images;
  Size size = container.size;
  for (std::size_t i = 0; i < container.levels.size(); ++i, size = halved(size)) {
    Buffer<std::uint8_t> bytes = container.levels[i];
    if (container.zstd) bytes = inflate(bytes, stored_bytes(container.format, size), i);
    if (keep_blocks) {
      blocks.push_back(std::move(bytes));
      continue;
    }
    images.push_back(
        rearranged(block_format != nullptr
                       ? decode_blocks(*block_format, size, bytes.span())
                       : unpack(std::get<MaskedFormat>(container.format), size, bytes.span()),
                   container.arrangement));
  }
  if (keep_blocks) return BlockChain{*block_format, container.size, std::move(blocks)};
  return images;
}

}  // namespace touchstone
