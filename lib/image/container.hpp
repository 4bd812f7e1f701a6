// DDS and KTX2: files that hold a mip chain as a GPU stores it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "touchstone/compressed.hpp"

namespace touchstone {

inline constexpr std::string_view dds_signature = "DDS ";
inline constexpr std::string_view ktx2_signature = "\xABKTX 20\xBB\r\n\x1A\n";

/// Uncompressed texels, each a little-endian number. A channel without a mask is 0, or opaque.
struct MaskedFormat {
  std::size_t bytes = 4;
  std::array<std::uint32_t, 4> masks{0xFF, 0xFF00, 0xFF0000, 0xFF000000};  ///< Of R, G, B and A.

  friend bool operator==(const MaskedFormat&, const MaskedFormat&) = default;
};

inline constexpr MaskedFormat bgra_format{4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};

using StoredFormat = std::variant<MaskedFormat, BlockFormat>;

/// How texels are stored, where that is not how they are to be seen.
struct Arrangement {
  bool right_to_left = false;
  bool bottom_up = false;
  std::array<char, 4> swizzle{'r', 'g', 'b', 'a'};  ///< Each is one of these, '0' or '1'.

  friend bool operator==(const Arrangement&, const Arrangement&) = default;
};

/// What a header says, checked against its file.
struct Container {
  Size size{};
  StoredFormat format{};
  std::vector<Buffer<std::uint8_t>> levels{};  ///< Parts of the file, the finest first.
  bool zstd = false;
  Arrangement arrangement{};
};

/// Each throws Error, starting "truncated", "corrupt" or "unsupported", and takes no memory for
/// texels.
Container parse_dds(const Buffer<std::uint8_t>& file);
Container parse_ktx2(const Buffer<std::uint8_t>& file);

/// The sizes of a header's levels; a count of 0 means 1. Throws Error if there can be no such
/// chain.
std::vector<Size> level_sizes(std::string_view kind, std::uint32_t width, std::uint32_t height,
                              std::uint32_t count);
std::size_t stored_bytes(const StoredFormat& format, Size size);
/// Throws Error, naming `part`, unless it lies in the file.
Buffer<std::uint8_t> file_part(std::string_view kind, const Buffer<std::uint8_t>& file,
                               std::string_view part, std::uint64_t offset, std::uint64_t length);

/// Blocks where they can be used as they are, and otherwise texels.
using StoredChain = std::variant<std::vector<Image>, BlockChain>;

StoredChain read_levels(const Container& container);

}  // namespace touchstone
