#include "image/containers/dds_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "image/bytes.hpp"
#include "touchstone/error.hpp"

namespace touchstone::dds {
namespace {

// PixelFormat::flags.
constexpr std::uint32_t has_alpha = 0x1;
constexpr std::uint32_t only_alpha = 0x2;
constexpr std::uint32_t has_code = 0x4;
constexpr std::uint32_t has_indices = 0x20;
constexpr std::uint32_t has_rgb = 0x40;
constexpr std::uint32_t has_luminance = 0x20000;
constexpr std::uint32_t has_bumps_and_luminance = 0x40000;
constexpr std::uint32_t has_bumps = 0x80000;

constexpr Arrangement gray{.swizzle = {'r', 'r', 'r', '1'}};

[[noreturn]] void refuse(std::string_view found) {
  throw Error(fmt::format(
      "unsupported DDS: expected BC1 to BC5, BC7, or integer RGB, gray or palette texels, found {}",
      found));
}

Encoding coded_encoding(std::string_view code) {
  using enum BlockFormat;
  if (code == "DXT1") return {bc1};
  if (code == "DXT2") return {bc2, {.premultiplied = true}};
  if (code == "DXT3") return {bc2};
  if (code == "DXT4") return {bc3, {.premultiplied = true}};
  if (code == "DXT5") return {bc3};
  if (code == "RXGB") return {bc3, {.swizzle = {'a', 'g', 'b', '1'}}};
  if (code == "ATI1" || code == "BC4U") return {Bc4Format(), gray};
  if (code == "BC4S") return {Bc4Format(), gray, Endpoints::signed_bytes};
  if (code == "ATI2" || code == "BC5U") return {bc5};
  if (code == "BC5S") return {bc5, {}, Endpoints::signed_bytes};
  // In place of letters, the code may be a D3DFORMAT number.
  const auto number = number_at<std::uint32_t>(bytes_of(code), 0);
  if (number == 36) return {rgba16_format};
  if (number == 110) return {MaskedFormat{8, rgba16_format.masks, 4}};
  if (number >= 111 && number <= 116) refuse(fmt::format("floats (format {})", number));
  const bool legible = std::ranges::all_of(code, [](char c) { return c >= ' ' && c <= '~'; });
  refuse(legible ? fmt::format("the FourCC {}", code) : fmt::format("format {}", number));
}

// Writers describe gray in many wrong ways, but all store it first, and any alpha after it.
MaskedFormat gray_format(const PixelFormat& format, std::size_t room) {
  const bool with_alpha = (format.flags & has_alpha) != 0;
  const std::uint64_t gray_mask = format.masks[0];
  const std::uint64_t alpha = with_alpha ? format.masks[3] : 0;
  const std::size_t bytes = format.bits / 8;
  const bool counts_no_alpha = bytes == 1 && alpha == 0xFF00;
  const bool counts_as_rgb = gray_mask == 0xFF0000 && bytes > 2 && bytes > room;
  const std::uint64_t all = (std::uint64_t{1} << format.bits) - 1;
  const bool masks_fit = gray_mask != 0 && std::max(gray_mask, alpha) <= all;

  if (masks_fit && !counts_as_rgb) return {bytes, {gray_mask, gray_mask, gray_mask, alpha}};
  if (counts_no_alpha || (with_alpha && bytes > 1)) return {2, {0xFF, 0xFF, 0xFF, 0xFF00}};
  return counts_as_rgb ? MaskedFormat{1, {0xFF, 0xFF, 0xFF, 0}}
                       : MaskedFormat{bytes, {all, all, all, 0}};
}

MaskedFormat masked_format(const PixelFormat& format, std::size_t room) {
  const auto has = [&](std::uint32_t flags) { return (format.flags & flags) != 0; };
  if (!has(has_rgb | has_luminance | only_alpha | has_bumps | has_bumps_and_luminance)) {
    refuse(fmt::format("the format flags {:#x}", format.flags));
  }
  if (format.bits % 8 != 0 || format.bits == 0 || format.bits > 32) {
    refuse(fmt::format("{} bits a texel", format.bits));
  }
  // Direct3D 9 has no red format: a lone mask is gray, whatever the flags say.
  const bool lone_mask = format.masks[0] != 0 && format.masks[1] == 0 && format.masks[2] == 0;
  if (has(has_luminance) || (has(has_rgb) && lone_mask)) return gray_format(format, room);

  MaskedFormat masked{format.bits / 8};
  std::ranges::copy(format.masks, masked.masks.begin());
  const std::uint64_t all = (std::uint64_t{1} << format.bits) - 1;
  if (!has(has_alpha | only_alpha | has_bumps) || (masked.masks[3] & all) == 0) masked.masks[3] = 0;
  if (has(has_bumps)) masked.signed_channels = has(has_alpha) ? 3 : 4;
  if (has(has_bumps_and_luminance)) masked.signed_channels = 2;
  const std::uint64_t highest = std::ranges::max(masked.masks);
  if (highest == 0 || highest > all) {
    throw Error(fmt::format("corrupt DDS: its channel masks do not fit {} bits", format.bits));
  }
  return masked;
}

}  // namespace

std::string_view PixelFormat::four_cc() const {
  if ((flags & has_code) == 0 || code == std::array<char, 4>{}) return {};
  return {code.data(), code.size()};
}

bool PixelFormat::has_palette() const { return four_cc().empty() && (flags & has_indices) != 0; }

Encoding legacy_encoding(const PixelFormat& format, std::size_t room) {
  if (format.four_cc().empty()) return {masked_format(format, room)};
  return coded_encoding(format.four_cc());
}

Encoding palette_encoding(const PixelFormat& format, std::span<const std::uint8_t> palette) {
  if (format.bits == 16) return {MaskedFormat{2, {0xFF, 0xFF, 0xFF, 0xFF00}, 0, 3, palette}};
  if (format.bits != 8) refuse(fmt::format("a palette with {} bits a texel", format.bits));
  // An entry's fourth byte held flags before it held alpha, so some writers leave them all 0.
  bool any_alpha = false;
  for (std::size_t i = 3; i < palette.size(); i += 4) any_alpha = any_alpha || palette[i] != 0;
  return {MaskedFormat{1, {0xFF, 0xFF, 0xFF, any_alpha ? 0xFFU : 0}, 0, 4, palette}};
}

Encoding dxgi_encoding(std::uint32_t format) {
  // Each range is typeless, UNORM, then sRGB if there is one.
  const auto among = [format](std::uint32_t first, std::uint32_t last) {
    return format >= first && format <= last;
  };
  if (among(27, 29)) return {MaskedFormat{}};
  if (format == 87 || among(90, 91)) return {bgra_format};
  if (format == 88 || among(92, 93)) return {MaskedFormat{4, {0xFF0000, 0xFF00, 0xFF, 0}}};
  if (among(60, 61)) return {MaskedFormat{1, {0xFF, 0, 0, 0}}};
  if (among(48, 49)) return {MaskedFormat{2, {0xFF, 0xFF00, 0, 0}}};
  if (format == 65) return {MaskedFormat{1, {0, 0, 0, 0xFF}}};
  if (format == 85) return {MaskedFormat{2, {0xF800, 0x7E0, 0x1F, 0}}};
  if (format == 86) return {MaskedFormat{2, {0x7C00, 0x3E0, 0x1F, 0x8000}}};
  if (format == 115) return {MaskedFormat{2, {0xF00, 0xF0, 0xF, 0xF000}}};
  if (among(23, 24)) return {MaskedFormat{4, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}};
  if (format == 56) return {MaskedFormat{2, {0xFFFF, 0, 0, 0}}};
  if (format == 35) return {MaskedFormat{4, {0xFFFF, 0xFFFF0000, 0, 0}}};
  if (format == 11) return {rgba16_format};
  if (among(70, 72)) return {BlockFormat::bc1};
  if (among(73, 75)) return {BlockFormat::bc2};
  if (among(76, 78)) return {BlockFormat::bc3};
  if (among(79, 80)) return coded_encoding("BC4U");
  if (format == 81) return coded_encoding("BC4S");
  if (among(82, 83)) return {BlockFormat::bc5};
  if (format == 84) return coded_encoding("BC5S");
  if (among(97, 99)) return {BlockFormat::bc7};
  refuse(fmt::format("DXGI format {}{}", format, among(94, 96) ? " (BC6H)" : ""));
}

}  // namespace touchstone::dds
