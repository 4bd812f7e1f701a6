// Uncompressed texels whose channels are fields of bits.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "touchstone/image.hpp"

namespace touchstone {

/// Each texel is a little-endian number. A channel without a mask is 0, or opaque.
struct MaskedFormat {
  std::size_t bytes = 4;
  std::array<std::uint64_t, 4> masks{0xFF, 0xFF00, 0xFF0000, 0xFF000000};  ///< Of R, G, B and A.
  /// So many channels, from the first, are signed. Their -1 to 1 becomes 0 to 1.
  std::size_t signed_channels = 0;
  /// So many channels, from the first, are 8-bit indices into `palette`.
  std::size_t indexed_channels = 0;
  std::span<const std::uint8_t> palette{};  ///< 256 colors as RGBA, in the file.

  /// Whether a channel has over 8 bits.
  [[nodiscard]] bool is_deep() const;
};

/// A two's complement field whose mask, shifted down, is `most`, as a sample from 0 to `full`.
/// The two lowest values both stand for -1.
constexpr std::uint64_t from_signed(std::uint64_t field, std::uint64_t most, std::uint64_t full) {
  const std::uint64_t biased = field ^ (most / 2 + 1);
  return biased == 0 || most < 2 ? 0 : ((biased - 1) * full + most / 2) / (most - 1);
}

/// Scales each channel to the nearest step. `rows` holds equally long rows, which may be padded.
Image unpack_8_bits(const MaskedFormat& format, Size size, std::span<const std::uint8_t> rows);
Image16 unpack_16_bits(const MaskedFormat& format, Size size, std::span<const std::uint8_t> rows);

}  // namespace touchstone
