// The header of a DDS file.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/files.hpp"
#include "image/bytes.hpp"
#include "image/container.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

struct PixelFormat {
  std::uint32_t size;
  std::uint32_t flags;
  std::array<char, 4> code;
  std::uint32_t bits;
  std::array<std::uint32_t, 4> masks;
};

struct Header {
  std::uint32_t signature;
  std::uint32_t size;
  std::uint32_t flags;
  std::uint32_t height;
  std::uint32_t width;
  std::uint32_t pitch;
  std::uint32_t depth;
  std::uint32_t levels;
  std::array<std::uint32_t, 11> reserved;
  PixelFormat format;
  std::array<std::uint32_t, 5> caps;
};
static_assert(sizeof(Header) == 128);

// Follows the header if the format's code is DX10.
struct Extension {
  std::uint32_t format;
  std::uint32_t dimension;
  std::uint32_t flags;
  std::uint32_t layers;
  std::uint32_t alpha_mode;
};

// PixelFormat::flags.
constexpr std::uint32_t has_alpha = 0x1;
constexpr std::uint32_t only_alpha = 0x2;
constexpr std::uint32_t has_code = 0x4;
constexpr std::uint32_t has_rgb = 0x40;
constexpr std::uint32_t has_luminance = 0x20000;

[[noreturn]] void refuse(std::string_view found) {
  throw Error(fmt::format("unsupported DDS: expected a single 2D picture, found {}", found));
}

[[noreturn]] void refuse_format(std::string_view found) {
  throw Error(fmt::format(
      "unsupported DDS: expected BC1, BC2, BC3, BC5, BC7 or up to 8 bits a channel, found {}",
      found));
}

StoredFormat extended_format(const Extension& extension) {
  constexpr std::uint32_t texture_2d = 3;
  constexpr std::uint32_t cube_flag = 0x4;
  if ((extension.flags & cube_flag) != 0) refuse("a cube map");
  if (extension.layers > 1) refuse(fmt::format("an array of {}", extension.layers));
  if (extension.dimension != texture_2d) {
    refuse(extension.dimension > texture_2d ? "a volume" : "a 1D texture");
  }
  const std::uint32_t format = extension.format;
  // Each range is typeless, UNORM, then sRGB if there is one.
  const auto among = [format](std::uint32_t first, std::uint32_t last) {
    return format >= first && format <= last;
  };
  if (among(27, 29)) return MaskedFormat{};
  if (format == 87 || among(90, 91)) return bgra_format;
  if (format == 88 || among(92, 93)) return MaskedFormat{4, {0xFF0000, 0xFF00, 0xFF, 0}};
  if (among(60, 61)) return MaskedFormat{1, {0xFF, 0, 0, 0}};
  if (among(48, 49)) return MaskedFormat{2, {0xFF, 0xFF00, 0, 0}};
  if (format == 85) return MaskedFormat{2, {0xF800, 0x7E0, 0x1F, 0}};
  if (format == 86) return MaskedFormat{2, {0x7C00, 0x3E0, 0x1F, 0x8000}};
  if (format == 115) return MaskedFormat{2, {0xF00, 0xF0, 0xF, 0xF000}};
  if (among(70, 72)) return BlockFormat::bc1;
  if (among(73, 75)) return BlockFormat::bc2;
  if (among(76, 78)) return BlockFormat::bc3;
  if (among(82, 83)) return BlockFormat::bc5;
  if (among(97, 99)) return BlockFormat::bc7;
  refuse_format(fmt::format("DXGI format {}", format));
}

StoredFormat coded_format(std::string_view code) {
  if (code == "DXT1") return BlockFormat::bc1;
  if (code == "DXT3") return BlockFormat::bc2;
  if (code == "DXT5") return BlockFormat::bc3;
  if (code == "ATI2" || code == "BC5U") return BlockFormat::bc5;
  const bool legible = std::ranges::all_of(code, [](char c) { return c >= ' ' && c <= '~'; });
  refuse_format(legible ? fmt::format("the FourCC {}", code)
                        : fmt::format("format {}", number_at<std::uint32_t>(bytes_of(code), 0)));
}

StoredFormat masked_format(const PixelFormat& format) {
  if ((format.flags & (has_rgb | has_luminance | only_alpha)) == 0) {
    refuse_format(fmt::format("the format flags {:#x}", format.flags));
  }
  if (format.bits % 8 != 0 || format.bits == 0 || format.bits > 32) {
    refuse_format(fmt::format("{} bits a texel", format.bits));
  }
  MaskedFormat masked{format.bits / 8, format.masks};
  const std::uint32_t all = ~0U >> (32 - format.bits);
  if ((format.flags & (has_alpha | only_alpha)) == 0) masked.masks[3] = 0;
  if ((format.flags & has_luminance) != 0) {
    // Some writers give gray masks that lie outside the texel; gray always comes first.
    if (std::ranges::max(masked.masks) > all) masked.masks = {0xFF, 0, 0, all & 0xFF00};
    masked.masks[1] = masked.masks[2] = masked.masks[0];
  }
  const std::uint32_t highest = std::ranges::max(masked.masks);
  if (highest == 0 || highest > all) {
    throw Error(fmt::format("corrupt DDS: its channel masks do not fit {} bits", format.bits));
  }
  return masked;
}

}  // namespace

Container parse_dds(const Buffer<std::uint8_t>& file) {
  std::size_t offset = 0;
  const auto take = [&](std::string_view part, std::size_t length) {
    offset += length;
    return file_part("DDS", file, part, offset - length, length);
  };
  const auto header = number_at<Header>(take("header", sizeof(Header)).span(), 0);
  if (header.size != sizeof header - sizeof header.signature) {
    throw Error(fmt::format("corrupt DDS: expected a header of 124 bytes, found {}", header.size));
  }
  constexpr std::uint32_t cube_cap = 0x200;
  constexpr std::uint32_t volume_cap = 0x200000;
  if ((header.caps[1] & cube_cap) != 0) refuse("a cube map");
  if ((header.caps[1] & volume_cap) != 0) refuse("a volume");

  Container container;
  const std::string_view code(header.format.code.data(), header.format.code.size());
  if ((header.format.flags & has_code) == 0) {
    container.format = masked_format(header.format);
  } else if (code == "DX10") {
    container.format =
        extended_format(number_at<Extension>(take("header", sizeof(Extension)).span(), 0));
  } else {
    container.format = coded_format(code);
  }

  const std::vector<Size> sizes = level_sizes("DDS", header.width, header.height, header.levels);
  container.size = sizes.front();
  for (const Size size : sizes) {
    container.levels.push_back(take(fmt::format("level {}", container.levels.size()),
                                    stored_bytes(container.format, size)));
  }
  return container;
}

}  // namespace touchstone
