#include "image/containers/container.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <limits>

#include "core/files.hpp"
#include "core/mips.hpp"
#include "core/size_check.hpp"
#include "image/inflate.hpp"
#include "image/samples.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

Size size_of(const Container& container, std::size_t level) {
  Size size = container.size;
  for (; level > 0; --level) size = halved(size);
  return size;
}

Buffer<std::uint8_t> inflated(const Container& container, std::size_t level) {
  const Buffer<std::uint8_t>& packed = container.levels[level];
  if (container.supercompression == Supercompression::none) return packed;
  const std::size_t size = stored_bytes(container.format, size_of(container, level));
  const WritableBytes bytes(size);
  const bool whole =
      container.supercompression == Supercompression::zlib
          ? inflate_zlib(packed.span(), bytes.span())
          : ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size;
  if (!whole) {
    throw Error(
        fmt::format("corrupt KTX2: level {} does not inflate to its {} bytes", level, size));
  }
  return bytes.share();
}

constexpr std::size_t ramp_bytes = 8;  // One channel's part of a BC4 or BC5 block.

// Moves the endpoints from -1..1 to 0..1. Their order says how the others are mixed, so it is kept.
void unsign_ramp(std::uint8_t* ramp) {
  const bool descending = static_cast<std::int8_t>(ramp[0]) > static_cast<std::int8_t>(ramp[1]);
  for (const int i : {0, 1}) ramp[i] = static_cast<std::uint8_t>(from_signed(ramp[i], 255, 255));
  if (descending && ramp[0] == ramp[1]) ++ramp[0];
}

// A level in a format that devices know. BC4 becomes BC5 with no green, and signed blocks unsigned.
Buffer<std::uint8_t> level_blocks(const Container& container, std::size_t level) {
  Buffer<std::uint8_t> stored = inflated(container, level);
  const std::size_t spread = std::holds_alternative<Bc4Format>(container.format) ? 2 : 1;
  const bool is_signed = container.endpoints == Endpoints::signed_bytes;
  if (spread == 1 && !is_signed) return stored;
  std::vector<std::uint8_t> blocks(stored.size() * spread);
  for (std::size_t at = 0; at < stored.size(); at += ramp_bytes) {
    std::copy_n(&stored[at], ramp_bytes, &blocks[at * spread]);
    if (is_signed) unsign_ramp(&blocks[at * spread]);
  }
  return blocks;
}

template <typename Sample>
BasicImage<Rgba<Sample>> rearranged(BasicImage<Rgba<Sample>> stored,
                                    const Arrangement& arrangement) {
  if (arrangement == Arrangement{}) return stored;
  std::array<std::size_t, 4> sources{};
  std::ranges::transform(arrangement.swizzle, sources.begin(),
                         [](char letter) { return std::string_view("rgba01").find(letter); });
  auto image = BasicImage<Rgba<Sample>>::uninitialized(stored.size());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      Rgba<Sample> p = stored.at(arrangement.right_to_left ? image.width() - 1 - x : x,
                                 arrangement.bottom_up ? image.height() - 1 - y : y);
      if (arrangement.premultiplied) p = unpremultiplied(p);
      const std::array<Sample, 6> values{p.r, p.g, p.b, p.a, 0, std::numeric_limits<Sample>::max()};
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
  const std::uint32_t most = full_level_count(sizes.front());
  if (count > most) {
    throw Error(fmt::format("corrupt {}: expected at most {} levels for {}x{}, found {}", kind,
                            most, width, height, count));
  }
  while (sizes.size() < count) sizes.push_back(halved(sizes.back()));
  return sizes;
}

std::size_t stored_bytes(const StoredFormat& format, Size size) {
  if (const auto* masked = std::get_if<MaskedFormat>(&format)) return size.area() * masked->bytes;
  if (std::holds_alternative<Bc4Format>(format)) return level_bytes(BlockFormat::bc5, size) / 2;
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
  if (block_format != nullptr && container.arrangement == Arrangement{}) {
    BlockChain chain{*block_format, container.size};
    for (std::size_t level = 0; level < container.levels.size(); ++level) {
      chain.levels.push_back(level_blocks(container, level));
    }
    return chain;
  }
  std::vector<Image> images;
  for (std::size_t level = 0; level < container.levels.size(); ++level) {
    images.push_back(to_8_bits(read_picture(container, level)));
  }
  return images;
}

Picture read_picture(const Container& container, std::size_t level) {
  const Size size = size_of(container, level);
  const auto seen = [&](auto stored) {
    return Picture{rearranged(std::move(stored), container.arrangement)};
  };
  if (const auto* masked = std::get_if<MaskedFormat>(&container.format)) {
    const Buffer<std::uint8_t> rows = inflated(container, level);
    return masked->is_deep() ? seen(unpack_16_bits(*masked, size, rows.span()))
                             : seen(unpack_8_bits(*masked, size, rows.span()));
  }
  const auto* format = std::get_if<BlockFormat>(&container.format);
  return seen(decode_blocks(format != nullptr ? *format : BlockFormat::bc5, size,
                            level_blocks(container, level).span()));
}

}  // namespace touchstone
