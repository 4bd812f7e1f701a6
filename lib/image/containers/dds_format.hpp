// What a DDS header says that its texels are.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "image/containers/container.hpp"

namespace touchstone::dds {

/// The description that Direct3D 9 and earlier used.
struct PixelFormat {
  std::uint32_t size;
  std::uint32_t flags;
  std::array<char, 4> code;
  std::uint32_t bits;
  std::array<std::uint32_t, 4> masks;

  /// The FourCC, or nothing if the masks apply.
  [[nodiscard]] std::string_view four_cc() const;
  /// Whether 256 colors follow the header.
  [[nodiscard]] bool has_palette() const;
};

/// These throw Error, naming the format, if it is not supported.
/// `room` is how many bytes the file has for each texel of level 0.
Encoding legacy_encoding(const PixelFormat& format, std::size_t room);
Encoding palette_encoding(const PixelFormat& format, std::span<const std::uint8_t> palette);
Encoding dxgi_encoding(std::uint32_t format);

}  // namespace touchstone::dds
