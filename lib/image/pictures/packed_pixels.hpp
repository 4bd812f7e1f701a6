// What BMP and TGA share: a pixel is a little-endian number, which holds its channels under masks
// or is an index into a palette.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "image/pictures/codec.hpp"

namespace touchstone {

/// Of red, green, blue and alpha. Each is one run of at most 16 bits, or 0 for a missing channel.
using ChannelMasks = std::array<std::uint32_t, 4>;

inline constexpr ChannelMasks bgr555_masks{0x7C00, 0x3E0, 0x1F, 0};
inline constexpr ChannelMasks bgr_masks{0xFF0000, 0xFF00, 0xFF, 0};
inline constexpr ChannelMasks bgra_masks{0xFF0000, 0xFF00, 0xFF, 0xFF000000};

/// A file in memory, whose every read is checked.
struct FileBytes {
  std::string_view format;  ///< For messages.
  std::span<const std::uint8_t> bytes;

  /// Throws Error, naming `what`, unless the range lies in the file.
  [[nodiscard]] std::span<const std::uint8_t> range(std::string_view what, std::size_t offset,
                                                    std::size_t length) const {
    if (offset > bytes.size() || length > bytes.size() - offset) truncated(what, offset, length);
    return bytes.subspan(offset, length);
  }
  /// A number of up to 4 bytes from the header.
  [[nodiscard]] std::uint32_t number(std::size_t offset, std::size_t length) const;

 private:
  [[noreturn]] void truncated(std::string_view what, std::size_t offset, std::size_t length) const;
};

struct PackedPixels {
  std::string_view format;  ///< For messages.
  Size size{};
  std::span<const std::uint8_t> bytes{};
  unsigned bits = 32;  ///< Of a pixel: 1, 2, 4, 8, 16, 24 or 32. Within a byte, the top ones lead.
  std::size_t pitch = 0;  ///< The bytes from one row to the next.
  bool bottom_up = false;
  bool right_to_left = false;
  ChannelMasks masks{};          ///< For pixels of whole bytes, if there is no palette.
  std::vector<Rgba8> palette{};  ///< The colors of the indices from `first_index` on.
  std::uint32_t first_index = 0;

  /// The fewest bytes that hold a row.
  [[nodiscard]] std::size_t row_bytes() const { return (std::size_t{bits} * size.width + 7) / 8; }
};

/// Fills `pixels`, the top row first. A narrow channel is widened by repeating its bits, unlike a
/// DDS's. Throws Error for an index that the palette lacks.
void unpack(const PackedPixels& packed, std::span<Rgba8> pixels);
void unpack(const PackedPixels& packed, std::span<Rgba16> pixels);

/// The colors of a palette whose entries have `entry_bytes` each.
std::vector<Rgba8> read_palette(std::span<const std::uint8_t> bytes, unsigned entry_bytes,
                                const ChannelMasks& masks);

/// For a file that does not say whether its spare bits are alpha. Screenshots leave them at 0, and
/// other writers of the same header keep alpha in them.
void make_opaque_if_all_clear(std::span<Rgba8> pixels);

/// Appends the rows, the bottom one first, as BGR if the picture is opaque and otherwise as BGRA.
/// Each is padded to a multiple of `alignment` bytes.
void append_rows(std::vector<std::uint8_t>& file, const PixelsToSave& picture,
                 std::size_t alignment);

}  // namespace touchstone
