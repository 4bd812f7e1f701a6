// DDS and KTX2: files that hold a mip chain as a GPU stores it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "image/containers/masked_texels.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {

inline constexpr std::string_view dds_signature = "DDS ";
inline constexpr std::string_view ktx2_signature = "\xABKTX 20\xBB\r\n\x1A\n";

inline constexpr MaskedFormat bgra_format{4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
inline constexpr MaskedFormat rgba16_format{
    8, {0xFFFF, 0xFFFF0000, 0xFFFF'00000000, 0xFFFF0000'00000000}};

/// Blocks of red alone. They are decoded as they are read, so no device meets them.
struct Bc4Format {};

using StoredFormat = std::variant<MaskedFormat, BlockFormat, Bc4Format>;

/// How texels are stored, where that is not how they are to be seen.
struct Arrangement {
  bool right_to_left = false;
  bool bottom_up = false;
  std::array<char, 4> swizzle{'r', 'g', 'b', 'a'};  ///< Each is one of these, '0' or '1'.
  bool premultiplied = false;  ///< Whether the colors have been multiplied by alpha.

  friend bool operator==(const Arrangement&, const Arrangement&) = default;
};

/// The two values that each channel of a BC4 or BC5 block mixes.
enum class Endpoints : std::uint8_t { unsigned_bytes, signed_bytes };

/// What the bytes of a level mean.
struct Encoding {
  StoredFormat format{};
  Arrangement arrangement{};
  Endpoints endpoints = Endpoints::unsigned_bytes;
};

/// How each level is packed, on top of its format.
enum class Supercompression : std::uint8_t { none, zstd, zlib };

/// What a header says, checked against its file.
struct Container : Encoding {
  Size size{};
  /// Parts of the file, the finest first. Rows of masked texels may be padded.
  std::vector<Buffer<std::uint8_t>> levels{};
  Supercompression supercompression = Supercompression::none;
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
/// One level, with 16 bits a sample if a channel has over 8.
Picture read_picture(const Container& container, std::size_t level = 0);

}  // namespace touchstone
