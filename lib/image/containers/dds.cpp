// The header of a DDS file, and where its levels lie.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <string>

#include "image/bytes.hpp"
#include "image/containers/container.hpp"
#include "image/containers/dds_format.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

struct DdsHeader {
  std::uint32_t signature;
  std::uint32_t size;
  std::uint32_t flags;
  std::uint32_t height;
  std::uint32_t width;
  std::uint32_t pitch;  // Or the bytes of level 0, as `flags` say.
  std::uint32_t depth;
  std::uint32_t levels;
  std::array<std::uint32_t, 11> reserved;
  dds::PixelFormat format;
  std::array<std::uint32_t, 5> caps;
};
static_assert(sizeof(DdsHeader) == 128);

// Follows the header if the format's code is DX10.
struct Extension {
  std::uint32_t format;
  std::uint32_t dimension;
  std::uint32_t flags;
  std::uint32_t layers;
  std::uint32_t alpha_mode;
};

[[noreturn]] void refuse_shape(std::string_view found) {
  throw Error(fmt::format("unsupported DDS: expected a single 2D picture, found {}", found));
}

Encoding extended_encoding(const Extension& extension) {
  constexpr std::uint32_t texture_2d = 3;
  constexpr std::uint32_t cube_flag = 0x4;
  constexpr std::uint32_t premultiplied_mode = 2;
  if ((extension.flags & cube_flag) != 0) refuse_shape("a cube map");
  if (extension.layers > 1) refuse_shape(fmt::format("an array of {}", extension.layers));
  if (extension.dimension != texture_2d) {
    refuse_shape(extension.dimension > texture_2d ? "a volume" : "a 1D texture");
  }
  Encoding encoding = dds::dxgi_encoding(extension.format);
  encoding.arrangement.premultiplied = (extension.alpha_mode & 7) == premultiplied_mode;
  return encoding;
}

// The bytes from one row of level 0 to the next, or 0 if the header does not say.
std::size_t stated_pitch(const DdsHeader& header) {
  constexpr std::uint32_t has_pitch = 0x8;
  constexpr std::uint32_t has_level_size = 0x80000;
  if ((header.flags & has_pitch) != 0) return header.pitch;
  const bool whole_rows = (header.flags & has_level_size) != 0 && header.pitch % header.height == 0;
  return whole_rows ? header.pitch / header.height : 0;
}

// Where the levels lie, if every row is padded to a multiple of `alignment` bytes.
struct Layout {
  StoredFormat format;
  std::size_t alignment = 1;

  [[nodiscard]] std::size_t bytes(Size level) const {
    if (alignment == 1) return stored_bytes(format, level);
    const std::size_t row = stored_bytes(format, {level.width, 1});
    return (row + alignment - 1) / alignment * alignment * level.height;
  }

  // How many of `levels` take exactly `total` bytes, or 0 if no number of them does.
  [[nodiscard]] std::size_t levels_in(std::size_t total, std::span<const Size> levels) const {
    std::size_t count = 0;
    std::size_t sum = 0;
    while (count < levels.size() && sum < total) sum += bytes(levels[count++]);
    return sum == total ? count : 0;
  }
};

// Rows are meant to be packed, but old tools padded them, most often to 4 bytes. Since a header's
// pitch may be absent or wrong, the file's length has the last word.
Layout find_layout(const DdsHeader& header, const StoredFormat& format,
                   std::span<const Size> levels, std::size_t total) {
  const Layout packed{format};
  if (!std::holds_alternative<MaskedFormat>(format)) return packed;
  const Size top{levels[0].width, 1};
  const std::size_t pitch = stated_pitch(header);
  const bool padded = pitch > packed.bytes(top);
  const std::array<std::size_t, 9> alignments{4, 2, 8, 16, 32, 64, 128, 256, pitch};
  std::vector<Layout> possible{packed};
  for (const std::size_t alignment : std::span(alignments).first(padded ? alignments.size() : 1)) {
    const Layout layout{format, alignment};
    if (pitch < packed.bytes(top) || layout.bytes(top) == pitch) possible.push_back(layout);
  }
  const auto whole_levels = [&](const Layout& layout) { return layout.levels_in(total, levels); };
  const Layout best = *std::ranges::max_element(possible, {}, whole_levels);
  if (whole_levels(best) > 0) return best;
  // The file is cut short or has more at its end. A pitch that only explains itself is a mistake.
  return possible.size() > 2 ? possible[1] : packed;
}

std::vector<Buffer<std::uint8_t>> find_levels(const Buffer<std::uint8_t>& file, std::size_t offset,
                                              const Layout& layout, std::span<const Size> sizes) {
  std::vector<Buffer<std::uint8_t>> levels;
  for (const Size size : sizes) {
    // Headers count levels that were never written, and some tools cut short those under 4x4.
    const std::size_t left = file.size() - offset;
    const bool tiny = std::min(size.width, size.height) < 4;
    if (!levels.empty() && (left == 0 || (tiny && left < layout.bytes(size)))) break;
    levels.push_back(
        file_part("DDS", file, fmt::format("level {}", levels.size()), offset, layout.bytes(size)));
    offset += levels.back().size();
  }
  return levels;
}

}  // namespace

Container parse_dds(const Buffer<std::uint8_t>& file) {
  std::size_t offset = 0;
  const auto take = [&](std::string_view part, std::size_t length) {
    offset += length;
    return file_part("DDS", file, part, offset - length, length).span();
  };
  const auto header = number_at<DdsHeader>(take("header", sizeof(DdsHeader)), 0);
  if (header.size != sizeof header - sizeof header.signature) {
    throw Error(fmt::format("corrupt DDS: expected a header of 124 bytes, found {}", header.size));
  }
  constexpr std::uint32_t cube_cap = 0x200;
  constexpr std::uint32_t volume_cap = 0x200000;
  if ((header.caps[1] & cube_cap) != 0) refuse_shape("a cube map");
  if ((header.caps[1] & volume_cap) != 0) refuse_shape("a volume");

  const std::uint32_t most_levels = std::bit_width(std::max(header.width, header.height));
  const std::vector<Size> sizes =
      level_sizes("DDS", header.width, header.height, std::min(header.levels, most_levels));

  Encoding encoding;
  if (header.format.four_cc() == "DX10") {
    encoding = extended_encoding(number_at<Extension>(take("header", sizeof(Extension)), 0));
  } else if (header.format.has_palette()) {
    encoding = dds::palette_encoding(header.format, take("palette", 256 * sizeof(Rgba8)));
  } else {
    encoding = dds::legacy_encoding(header.format, (file.size() - offset) / sizes[0].area());
  }

  const Layout layout = find_layout(header, encoding.format, sizes, file.size() - offset);
  return {encoding, sizes.front(), find_levels(file, offset, layout, sizes)};
}

}  // namespace touchstone
