#include "gl/pixels/pixel_source.hpp"

#include <algorithm>
#include <cstring>

#include "gl/pixels/transfer.hpp"

namespace touchstone::gl {
namespace {

// Rearranges the bytes of pixels of up to four, with shifts and masks that are the same for all.
class ByteShuffle {
 public:
  ByteShuffle(int from_bytes, const Swizzles& order, int to_bytes)
      : from_bytes_(from_bytes), to_bytes_(to_bytes), is_copy_(from_bytes == to_bytes) {
    for (int i = 0; i < to_bytes; ++i) {
      const int source = static_cast<int>(order[i]);
      if (source != i) is_copy_ = false;
      if (order[i] == Swizzle::one) ones_ |= 0xFFU << 8 * i;
      if (order[i] > Swizzle::a) continue;
      shifts_[i] = 8 * source;
      masks_[i] = 0xFF;
    }
  }

  void operator()(const std::byte* from, std::byte* to, int count) const {
    if (is_copy_) {
      std::memcpy(to, from, std::size_t{1} * count * to_bytes_);
      return;
    }
    // One side is always a texel.
    constexpr std::array widening{&run<1, 4>, &run<2, 4>, &run<3, 4>, &run<4, 4>};
    constexpr std::array narrowing{&run<4, 1>, &run<4, 2>, &run<4, 3>};
    (to_bytes_ == 4 ? widening[from_bytes_ - 1] : narrowing[to_bytes_ - 1])(*this, from, to, count);
  }

 private:
  template <std::size_t from_bytes, std::size_t to_bytes>
  static void run(ByteShuffle shuffle, const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t x = 0; x < count; ++x) {
      std::uint32_t given = 0;
      for (std::size_t i = 0; i < from_bytes; ++i) {
        given |= std::to_integer<std::uint32_t>(from[x * from_bytes + i]) << 8 * i;
      }
      std::uint32_t made = shuffle.ones_;
      for (std::size_t i = 0; i < to_bytes; ++i) {
        made |= (given >> shuffle.shifts_[i] & shuffle.masks_[i]) << 8 * i;
      }
      std::memcpy(to + x * to_bytes, &made, to_bytes);
    }
  }

  int from_bytes_;
  int to_bytes_;
  bool is_copy_;
  std::uint32_t ones_ = 0;
  std::array<int, 4> shifts_{};
  std::array<std::uint32_t, 4> masks_{};
};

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
  return source;
}

PixelSource depth_stencil_pixels(const std::optional<TexelRows>& depths,
                                 const std::optional<TexelRows>& stencil_values) {
  const PixelKind one_kind = depths ? PixelKind::depth : PixelKind::stencil;
  return {depths && stencil_values ? PixelKind::depth_stencil : one_kind,
          (depths ? depths : stencil_values)->size, [=](int y, std::span<Pixel> row) {
            if (depths) decode_texels(depths->format, depths->row(y), row);
            if (stencil_values) decode_texels(TexelFormat::stencil8, stencil_values->row(y), row);
          }};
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
    const ByteShuffle shuffle(source.bytes->per_pixel, then(source.bytes->channels, channels), 4);
    for (int y = 0; y < height; ++y) shuffle(source.bytes->row(y), block.row(y), width);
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
  if (source.bytes && source.bytes->per_pixel == 4 && channels) {
    const ByteShuffle shuffle(4, then(source.bytes->channels, *channels),
                              image.format().pixel_bits() / 8);
    for (int y = 0; y < height; ++y) shuffle(source.bytes->row(y), image.row(y).data(), width);
    return;
  }
  std::vector<Pixel> row(width);
  for (int y = 0; y < height; ++y) {
    source.read(y, row);
    image.write(y, row);
  }
}

}  // namespace touchstone::gl
