// The header, level index and keys of a KTX2 file.
#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>

#include "core/files.hpp"
#include "image/bytes.hpp"
#include "image/containers/container.hpp"
#include "image/inflate.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

struct Ktx2Header {
  std::array<char, 12> signature;
  std::uint32_t format;
  std::uint32_t type_size;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t depth;
  std::uint32_t layers;
  std::uint32_t faces;
  std::uint32_t levels;
  std::uint32_t supercompression;
  std::uint32_t descriptor_offset;
  std::uint32_t descriptor_length;
  std::uint32_t keys_offset;
  std::uint32_t keys_length;
  std::array<std::uint64_t, 2> global_data;
};
static_assert(sizeof(Ktx2Header) == 80);

struct LevelEntry {
  std::uint64_t offset;
  std::uint64_t length;
  std::uint64_t inflated_length;
};

[[noreturn]] void refuse(std::string_view expected, std::string_view found) {
  throw Error(fmt::format("unsupported KTX2: expected {}, found {}", expected, found));
}

void check_kind(const Ktx2Header& header) {
  constexpr std::string_view single = "a single 2D picture";
  if (header.faces == 6) refuse(single, "a cube map");
  if (header.layers > 0) refuse(single, fmt::format("an array of {}", header.layers));
  if (header.depth > 0) refuse(single, "a volume");
  if (header.height == 0) refuse(single, "a 1D texture");
  if (header.faces != 1) {
    throw Error(fmt::format("corrupt KTX2: expected 1 or 6 faces, found {}", header.faces));
  }
}

Supercompression supercompression_of(std::uint32_t scheme) {
  if (scheme == 0) return Supercompression::none;
  if (scheme == 2) return Supercompression::zstd;
  if (scheme == 3) return Supercompression::zlib;
  refuse("zstd, zlib or no supercompression",
         scheme == 1 ? "Basis Universal" : fmt::format("scheme {}", scheme));
}

// Each pair of Vulkan's formats is UNORM, then sRGB; for BC4 and BC5, then SNORM.
StoredFormat stored_format(std::uint32_t format) {
  if (format == 37 || format == 43) return MaskedFormat{};
  if (format == 44 || format == 50) return bgra_format;
  if (format == 23 || format == 29) return MaskedFormat{3, {0xFF, 0xFF00, 0xFF0000, 0}};
  if (format == 16 || format == 22) return MaskedFormat{2, {0xFF, 0xFF00, 0, 0}};
  if (format == 9 || format == 15) return MaskedFormat{1, {0xFF, 0, 0, 0}};
  if (format == 30 || format == 36) return MaskedFormat{3, {0xFF0000, 0xFF00, 0xFF, 0}};
  if (format == 91) return rgba16_format;
  if (format == 131 || format == 132) return BlockFormat::bc1_opaque;
  if (format == 133 || format == 134) return BlockFormat::bc1;
  if (format == 135 || format == 136) return BlockFormat::bc2;
  if (format == 137 || format == 138) return BlockFormat::bc3;
  if (format == 139 || format == 140) return Bc4Format();
  if (format == 141 || format == 142) return BlockFormat::bc5;
  if (format == 145 || format == 146) return BlockFormat::bc7;
  refuse("BC1 to BC5, BC7, R8, RG8, RGB8, BGR8, RGBA8, BGRA8 or RGBA16",
         format == 0 ? "Basis Universal (vkFormat 0)" : fmt::format("vkFormat {}", format));
}

void apply_key(Arrangement& arrangement, std::string_view key, std::string_view value) {
  if (key == "KTXorientation") {
    if (value.size() < 2 || value.find_first_of("rl") != 0 || value.find_first_of("du") != 1) {
      throw Error("corrupt KTX2: expected KTXorientation to be rd, ru, ld or lu");
    }
    arrangement.right_to_left = value[0] == 'l';
    arrangement.bottom_up = value[1] == 'u';
  } else if (key == "KTXswizzle") {
    if (value.size() != 4 || value.find_first_not_of("rgba01") != std::string_view::npos) {
      throw Error("corrupt KTX2: expected KTXswizzle to be four of r, g, b, a, 0 and 1");
    }
    std::ranges::copy(value, arrangement.swizzle.begin());
  }
}

// An entry is its length, a key and a value that each end in NUL, then padding to four bytes.
Arrangement read_keys(std::span<const std::uint8_t> entries) {
  Arrangement arrangement;
  for (std::size_t offset = 0; offset + 4 <= entries.size();) {
    const std::size_t length = number_at<std::uint32_t>(entries, offset);
    offset += 4;
    if (length > entries.size() - offset) throw Error("corrupt KTX2: a key overruns its section");
    const std::string_view entry = as_text(entries.subspan(offset, length));
    const std::string_view key = entry.substr(0, entry.find('\0'));
    const std::string_view value = entry.substr(std::min(key.size() + 1, length));
    apply_key(arrangement, key, value.substr(0, value.find('\0')));
    offset += (length + 3) / 4 * 4;
  }
  return arrangement;
}

// The data format descriptor's flags follow its length and 11 bytes of its first block.
bool is_premultiplied(std::span<const std::uint8_t> descriptor) {
  constexpr std::size_t flags = 15;
  return descriptor.size() > flags && (descriptor[flags] & 1) != 0;
}

// What a level says that it holds; a compressed stream need not say, and then the index does.
std::uint64_t claimed_bytes(const LevelEntry& entry, const Buffer<std::uint8_t>& stored,
                            Supercompression supercompression, std::size_t level) {
  if (supercompression == Supercompression::none) return entry.length;
  if (supercompression == Supercompression::zlib) {
    if (entry.inflated_length / best_zlib_ratio <= stored.size()) return entry.inflated_length;
    throw Error(fmt::format("corrupt KTX2: level {} is not a zlib stream of {} bytes", level,
                            entry.inflated_length));
  }
  constexpr std::uint64_t best_ratio = 32768;  // Four bytes can fill a block of 128 KiB.
  const std::uint64_t framed = ZSTD_getFrameContentSize(stored.data(), stored.size());
  if (framed == ZSTD_CONTENTSIZE_ERROR || entry.inflated_length / best_ratio > stored.size()) {
    throw Error(fmt::format("corrupt KTX2: level {} is not a zstd stream of {} bytes", level,
                            entry.inflated_length));
  }
  return framed == ZSTD_CONTENTSIZE_UNKNOWN ? entry.inflated_length
                                            : std::max(framed, entry.inflated_length);
}

}  // namespace

Container parse_ktx2(const Buffer<std::uint8_t>& file) {
  const auto part = [&](std::string_view name, std::uint64_t offset, std::uint64_t length) {
    return file_part("KTX2", file, name, offset, length);
  };
  const auto header = number_at<Ktx2Header>(part("header", 0, sizeof(Ktx2Header)).span(), 0);
  check_kind(header);
  const std::vector<Size> sizes = level_sizes("KTX2", header.width, header.height, header.levels);
  Container container;
  container.size = sizes.front();
  container.supercompression = supercompression_of(header.supercompression);
  container.format = stored_format(header.format);
  if (header.format == 140 || header.format == 142) container.endpoints = Endpoints::signed_bytes;
  container.arrangement = read_keys(part("keys", header.keys_offset, header.keys_length).span());
  container.arrangement.premultiplied = is_premultiplied(
      part("format descriptor", header.descriptor_offset, header.descriptor_length).span());

  const auto index = part("level index", sizeof header, sizes.size() * sizeof(LevelEntry));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto entry = number_at<LevelEntry>(index.span(), i * sizeof(LevelEntry));
    container.levels.push_back(part(fmt::format("level {}", i), entry.offset, entry.length));
    const std::uint64_t expected = stored_bytes(container.format, sizes[i]);
    const std::uint64_t found =
        claimed_bytes(entry, container.levels[i], container.supercompression, i);
    if (found != expected) {
      throw Error(fmt::format("corrupt KTX2: expected level {} to {} {} bytes, found {}", i,
                              header.supercompression != 0 ? "inflate to" : "hold", expected,
                              found));
    }
  }
  return container;
}

}  // namespace touchstone
