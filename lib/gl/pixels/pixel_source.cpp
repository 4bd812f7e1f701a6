#include "gl/pixels/pixel_source.hpp"

#include <algorithm>
#include <cstring>

#include "gl/pixels/transfer.hpp"

namespace touchstone::gl {
namespace {

// Rearranges the bytes of `count` pixels. Each of the new ones is a byte of the old, 0 or 255.
template <std::size_t to_bytes>
void shuffle(const std::byte* from, std::size_t from_bytes, const Swizzles& order, std::byte* to,
             std::size_t count) {
  if (from_bytes == to_bytes &&
      std::equal(order.begin(), order.begin() + to_bytes, unswizzled.begin())) {
    std::memcpy(to, from, count * to_bytes);
    return;
  }
  static constexpr std::byte zero{0};
  static constexpr std::byte one{0xFF};
  const auto sources =
      swizzled<const std::byte*>({from, from + 1, from + 2, from + 3}, order, &zero, &one);
  const auto steps =
      swizzled<std::size_t>({from_bytes, from_bytes, from_bytes, from_bytes}, order, 0, 0);
  for (std::size_t x = 0; x < count; ++x) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < to_bytes; ++i) to[x * to_bytes + i] = sources[i][x * steps[i]];
  }
}

void shuffle_row(const PixelSource& source, int y, const Swizzles& channels, std::byte* to,
                 int to_bytes) {
  constexpr std::array by_size{shuffle<1>, shuffle<2>, shuffle<3>, shuffle<4>};
  const PixelSource::Bytes& bytes = *source.bytes;
  by_size[to_bytes - 1](bytes.row(y), bytes.per_pixel, then(bytes.channels, channels), to,
                        source.size.width);
}

// Returns whether the source has that many floats for each pixel, and so could be copied.
template <typename RowAt>
bool copy_floats(const PixelSource& source, int per_pixel, const RowAt& row_at) {
  if (!source.floats || source.floats->per_pixel != per_pixel) return false;
  for (int y = 0; y < source.size.height; ++y) {
    std::memcpy(row_at(y), source.floats->row(y), sizeof(float) * per_pixel * source.size.width);
  }
  return true;
}

void swizzle_all(std::span<Pixel> pixels, const Swizzles& channels) {
  if (channels == unswizzled) return;
  for (Pixel& pixel : pixels) pixel = swizzled(pixel, channels);
}

bool is_in_order(const std::vector<int>& numbers) {
  return std::ranges::adjacent_find(numbers, [](int a, int b) { return b != a + 1; }) ==
         numbers.end();
}

}  // namespace

PixelSource client_pixels(const ClientImage& image) {
  const ClientFormat& format = image.format();
  PixelSource source{format.kind(), image.size().plane(),
                     [image](int y, std::span<Pixel> row) { image.read(y, row); }};
  if (const std::optional<Swizzles> channels = format.bytes_to_channels()) {
    source.bytes = {[image](int y) { return image.row(y).data(); }, format.pixel_bits() / 8,
                    *channels};
  } else if (const int floats = format.plain_floats()) {
    source.floats = {[image](int y) { return image.row(y).data(); }, floats};
  }
  return source;
}

PixelSource color_pixels(const TexelRows& texels, const Swizzles& channels) {
  const PixelKind kind = is_integer(texels.format) ? PixelKind::integer : PixelKind::color;
  PixelSource source{kind, texels.size, [=](int y, std::span<Pixel> row) {
                       decode_texels(texels.format, texels.row(y), row);
                       swizzle_all(row, channels);
                     }};
  if (is_8_bit(texels.format)) source.bytes = {[=](int y) { return texels.row(y); }, 4, channels};
  if (texels.format == TexelFormat::rgba32f && channels == unswizzled) {
    source.floats = {[=](int y) { return texels.row(y); }, 4};
  }
  return source;
}

PixelSource depth_stencil_pixels(const std::optional<TexelRows>& depths,
                                 const std::optional<TexelRows>& stencil_values) {
  const PixelKind one_kind = depths ? PixelKind::depth : PixelKind::stencil;
  PixelSource source{depths && stencil_values ? PixelKind::depth_stencil : one_kind,
                     (depths ? depths : stencil_values)->size, [=](int y, std::span<Pixel> row) {
                       if (depths) decode_texels(depths->format, depths->row(y), row);
                       if (stencil_values)
                         decode_texels(TexelFormat::stencil8, stencil_values->row(y), row);
                     }};
  if (!stencil_values) source.floats = {[=](int y) { return depths->row(y); }, 1};
  return source;
}

PixelSource changed(PixelSource source, std::function<void(std::span<Pixel>)> change) {
  return {source.kind, source.size,
          [read = std::move(source.read), change = std::move(change)](int y, std::span<Pixel> row) {
            read(y, row);
            change(row);
          }};
}

PixelSource transferred(Context& c, PixelSource source) {
  const PixelKind kind = source.kind;
  if (!transfer_changes(c, kind)) return source;
  if (kind == PixelKind::color_index) source.kind = PixelKind::color;
  return changed(std::move(source),
                 [&c, kind](std::span<Pixel> row) { transfer_pixels(c, kind, row); });
}

PixelSource selected(PixelSource source, std::vector<int> columns, std::vector<int> rows) {
  PixelSource part{source.kind, {static_cast<int>(columns.size()), static_cast<int>(rows.size())}};
  if (source.bytes && is_in_order(columns)) {
    part.bytes = source.bytes;
    part.bytes->row = [whole = *source.bytes, first = columns.front(), rows](int y) {
      return whole.row(rows[y]) + std::ptrdiff_t{first} * whole.per_pixel;
    };
  }
  part.read = [source = std::move(source), columns = std::move(columns), rows = std::move(rows),
               whole = std::vector<Pixel>()](int y, std::span<Pixel> row) mutable {
    whole.resize(source.size.width);
    source.read(rows[y], whole);
    std::ranges::transform(columns, row.begin(), [&](int x) { return whole[x]; });
  };
  return part;
}

TexelBlock to_texels(const PixelSource& source, TexelFormat format, const Swizzles& channels) {
  TexelBlock block(format, source.size);
  const auto [width, height] = source.size;
  if (source.bytes && is_8_bit(format)) {
    for (int y = 0; y < height; ++y) shuffle_row(source, y, channels, block.row(y), 4);
    return block;
  }
  if (format == TexelFormat::rgba32f && channels == unswizzled &&
      copy_floats(source, 4, [&](int y) { return block.row(y); })) {
    return block;
  }
  std::vector<Pixel> row(width);
  for (int y = 0; y < height; ++y) {
    source.read(y, row);
    swizzle_all(row, channels);
    encode_texels(format, row, block.row(y));
  }
  return block;
}

void pack(const PixelSource& source, const ClientImage& image) {
  const auto [width, height] = source.size;
  const std::optional<Swizzles> channels = image.format().channels_to_bytes();
  if (source.bytes && channels) {
    const int each = image.format().pixel_bits() / 8;
    for (int y = 0; y < height; ++y) shuffle_row(source, y, *channels, image.row(y).data(), each);
    return;
  }
  const auto row_at = [&](int y) { return image.row(y).data(); };
  if (copy_floats(source, image.format().plain_floats(), row_at)) return;
  std::vector<Pixel> row(width);
  for (int y = 0; y < height; ++y) {
    source.read(y, row);
    image.write(y, row);
  }
}

}  // namespace touchstone::gl
