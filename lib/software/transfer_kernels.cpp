// Moves texels into and out of a tile: clears, copies, loads and stores, and resolving samples.
#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/transfer_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>
// Must come after highway.h.
#include <hwy/cache_control.h>

#include "software/kernels/entry_points-inl.hpp"
#include "software/kernels/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {
namespace {

using TexelRow = std::array<Word, std::size_t{4} * tile_width>;

// `count` texels of `words` words each, but at most a vector of them.
HWY_INLINE Four load_texels(const std::byte* from, std::size_t words, int count) {
  std::array<Word, std::size_t{4} * lanes> part;
  const auto* first = reinterpret_cast<const Word*>(from);
  if (count < lanes) {
    part = {};
    std::memcpy(part.data(), from, count * words * sizeof(Word));
    first = part.data();
  }
  Four texels{hn::LoadU(du, first), hn::Zero(du), hn::Zero(du), hn::Zero(du)};
  if (words == 2) hn::LoadInterleaved2(du, first, texels[0], texels[1]);
  if (words == 4) hn::LoadInterleaved4(du, first, texels[0], texels[1], texels[2], texels[3]);
  return texels;
}

HWY_INLINE void store_texels(Four texels, std::size_t words, int count, std::byte* to) {
  std::array<Word, std::size_t{4} * lanes> part;
  Word* first = count < lanes ? part.data() : reinterpret_cast<Word*>(to);
  if (words == 1) hn::StoreU(texels[0], du, first);
  if (words == 2) hn::StoreInterleaved2(texels[0], texels[1], du, first);
  if (words == 4) hn::StoreInterleaved4(texels[0], texels[1], texels[2], texels[3], du, first);
  if (count < lanes) std::memcpy(to, first, count * words * sizeof(Word));
}

// The mean of each pixel's samples. `format` is that of `from`.
HWY_INLINE void average_row(TexelFormat format, const TexelView from, int x, int y, int count,
                            std::byte* to) {
  const TexelLayout& layout = from.layout;
  const std::size_t words = texel_words(format);
  const float* light = light_table(format);
  const Floats share = splat(1 / static_cast<float>(layout.samples));
  for (int at = 0; at < count; at += lanes) {
    const auto texels = [&](int sample) TOUCHSTONE_INLINED {
      return load_texels(from.at(x + at, y, sample), words, count - at);
    };
    // Most pixels have one value in all their samples, and keep it.
    Four first = texels(0);
    Words differences = hn::Zero(du);
    for (int sample = 1; sample < layout.samples; ++sample) {
      Four other = texels(sample);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) differences = differences | (first[i] ^ other[i]);
    }
    const auto same = differences == hn::Zero(du);
    if (!hn::AllTrue(du, same)) {
      Four sum{hn::Zero(du), hn::Zero(du), hn::Zero(du), hn::Zero(du)};
      for (int sample = 0; sample < layout.samples; ++sample) {
        Four channels = Codec::decode(format, texels(sample), light);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          sum[i] = as_words(as_float(sum[i]) + as_float(channels[i]) * share);
        }
      }
      Four mean = Codec::encode(format, sum);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) first[i] = hn::IfThenElse(same, first[i], mean[i]);
    }
    store_texels(first, words, count - at, to + at * layout.texel_bytes);
  }
}

// Resolves `count` pixels from (x, y) on.
HWY_NOINLINE void resolve_row(const TexelView& from, int x, int y, int count, std::byte* to) {
  const TexelLayout& layout = from.layout;
  if (layout.samples == 1 || !is_color(layout.format) || is_integer(layout.format)) {
    std::memcpy(to, from.at(x, y, 0), count * layout.texel_bytes);
    return;
  }
  with_format(layout.format, [&](TexelFormat format) TOUCHSTONE_INLINED {
    average_row(format, from, x, y, count, to);
  });
}

void fill(Tile& tile, std::size_t attachment, const Texel& texel, const Box& box) {
  const auto [planes, format] = tile.attachments[attachment];
  const std::size_t words = texel_words(format);
  const int width = box.width();
  for (std::size_t plane = 0; plane < words * tile.samples; ++plane) {
    const auto value = static_cast<std::int32_t>(texel[plane % words]);
    std::int32_t* row = &planes[plane][tile.index(box.left, box.top)];
    for (int rows = box.height(); rows > 0; --rows, row += tile_pitch) {
      int x = 0;
      for (; x + lanes <= width; x += lanes) store(splat(value), row[x]);
      std::fill(row + x, row + width, value);
    }
  }
}

HWY_INLINE void copy_words(const void* from, int count, void* to) {
  if (count != tile_width) {
    std::memcpy(to, from, count * sizeof(Word));
    return;
  }
#pragma GCC unroll 8
  for (int at = 0; at < tile_width; at += lanes) {
    store(load(static_cast<const Word*>(from)[at]), static_cast<Word*>(to)[at]);
  }
}

// Spreads `count` texels over one plane for each of their words, from `pixel` on.
void spread_row(const std::byte* from, std::size_t texel_bytes, int count, Tile::Plane* planes,
                int pixel) {
  if (texel_bytes == 1) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(from);
    int at = 0;
    for (; at + lanes <= count; at += lanes) {
      store(hn::PromoteTo(di, hn::LoadU(byte_lanes, bytes + at)), (*planes)[pixel + at]);
    }
    std::copy(bytes + at, bytes + count, &(*planes)[pixel + at]);
  } else if (texel_bytes == sizeof(Word)) {
    copy_words(from, count, &(*planes)[pixel]);
  } else {
    const std::size_t words = texel_bytes / sizeof(Word);
    for (int at = 0; at < count; at += lanes) {
      Four texels = load_texels(from + at * texel_bytes, words, count - at);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        if (i >= words) break;
        std::int32_t& first = planes[i][pixel + at];
        store(select(hn::FirstN(di, count - at), as_ints(texels[i]), load(first)), first);
      }
    }
  }
}

// The reverse.
void gather_row(const Tile::Plane* planes, int pixel, int count, std::size_t texel_bytes,
                std::byte* to) {
  const std::int32_t* from = &(*planes)[pixel];
  if (texel_bytes == 1) {
    int at = 0;
    for (; at + lanes <= count; at += lanes) {
      hn::StoreU(hn::DemoteTo(byte_lanes, load(from[at])), byte_lanes,
                 reinterpret_cast<std::uint8_t*>(to + at));
    }
    for (; at < count; ++at) to[at] = static_cast<std::byte>(from[at]);
  } else if (texel_bytes == sizeof(Word)) {
    copy_words(from, count, to);
  } else {
    const std::size_t words = texel_bytes / sizeof(Word);
    for (int at = 0; at < count; at += lanes) {
      const auto word = [&](std::size_t i) TOUCHSTONE_INLINED {
        return as_words(load(planes[i & (words - 1)][pixel + at]));
      };
      store_texels({word(0), word(1), word(2), word(3)}, words, count - at, to + at * texel_bytes);
    }
  }
}

// A tile's rows are too short for the processor to fetch them ahead by itself.
HWY_INLINE void fetch_row(const std::byte* first, std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t at = 0; at < bytes; at += cache_line) hwy::Prefetch(first + at);
}

// Brings depths or stencil values within what a target of `format` holds.
void encode_row(TexelFormat format, const std::byte* from, int count, std::byte* to) {
  for (int at = 0; at < count; at += lanes) {
    const std::size_t offset = at * sizeof(Word);
    Four given = load_texels(from + offset, 1, count - at);
    // With the formats named, no other's code is compiled here.
    Four texels = format == TexelFormat::stencil8  ? Codec::encode(TexelFormat::stencil8, given)
                  : format == TexelFormat::depth16 ? Codec::encode(TexelFormat::depth16, given)
                                                   : Codec::encode(TexelFormat::depth32f, given);
    store_texels(texels, 1, count - at, to + offset);
  }
}

}  // namespace

void load_tile(Tile& tile, AttachmentSet needed) {
  for (std::size_t i = 0; i < attachment_count; ++i) {
    if (needed[i] && tile.is_put_off[i]) paste_tile(tile, *tile.pastes[i], tile.part);
  }
  tile.is_put_off &= ~needed;
}

void paste_tile(Tile& tile, const Paste& what, const Box& pixels) {
  if (what.attachment == depth_attachment) {
    const auto depth = std::bit_cast<float>(what.fill.value_or(Texel{})[0]);
    tile.depths = what.fill && pixels == tile.part ? DepthRange{depth, depth} : DepthRange{};
  }
  if (what.fill) return fill(tile, what.attachment, *what.fill, pixels);
  const auto [planes, format] = tile.attachments[what.attachment];
  const TexelView& source = what.source;
  const bool resolves = source.layout.samples != tile.samples;
  const int x = pixels.left + what.dx;
  const int width = pixels.width();
  TexelRow row;
  auto* prepared = reinterpret_cast<std::byte*>(row.data());
  for (int y = pixels.top; y < pixels.bottom; ++y) {
    for (int sample = 0; sample < source.layout.samples && y + 4 < pixels.bottom; ++sample) {
      fetch_row(source.at(x, y + 4 + what.dy, sample), width * source.layout.texel_bytes);
    }
    if (what.is_raw) {
      encode_row(format, source.at(x, y + what.dy, 0), width, prepared);
    } else if (resolves) {
      resolve_row(source, x, y + what.dy, width, prepared);
    }
    for (int sample = 0; sample < tile.samples; ++sample) {
      spread_row(what.is_raw || resolves ? prepared : source.at(x, y + what.dy, sample),
                 source.layout.texel_bytes, width, planes + sample * texel_words(format),
                 tile.index(pixels.left, y));
    }
  }
}

void store_tile(Tile& tile, std::size_t attachment, HeldPlane& to) {
  const TexelLayout layout = to.layout;
  const Box pixels = tile.part;
  const int number =
      tile.box.top / tile_height * tile_columns(layout.size) + tile.box.left / tile_width;
  const auto fill = tile.is_put_off[attachment] ? tile.pastes[attachment]->fill : std::nullopt;
  if (fill && fill == to.fills[number]) return;
  to.fills[number] = pixels == tile.box ? fill : std::nullopt;
  load_tile(tile, AttachmentSet().set(attachment));

  auto* texels = static_cast<std::byte*>(to.room());
  const int width = pixels.width();
  const std::size_t row_bytes = width * layout.texel_bytes;
  // A large target would only push the frame's vertices and texels out of the cache.
  const bool streams = is_color(layout.format) && layout.texel_bytes == sizeof(Word) &&
                       (layout.size.width | pixels.left | width) % widest_vector == 0 &&
                       layout.size.area() > 1 << 19 && pixels == tile.box;
  for (int sample = 0; sample < layout.samples; ++sample) {
    const Tile::Plane* planes =
        tile.attachments[attachment].first + sample * texel_words(layout.format);
    for (int y = pixels.top; y < pixels.bottom; ++y) {
      const int pixel = tile.index(pixels.left, y);
      std::byte* row = texels + layout.offset(pixels.left, y, sample);
      if (!streams && y + 4 < pixels.bottom) fetch_row(row + layout.offset(0, 4, 0), row_bytes);
      if (!streams) gather_row(planes, pixel, width, layout.texel_bytes, row);
      for (int x = 0; streams && x < width; x += lanes) {
        hn::Stream(load((*planes)[pixel + x]), di, reinterpret_cast<std::int32_t*>(row) + x);
      }
    }
  }
  if (streams) hwy::FlushStream();
}

void read_texels(const TexelView& from, const Box& pixels, void* to) {
  const std::size_t each = from.layout.texel_bytes;
  auto* next = static_cast<std::byte*>(to);
  if (from.texels == nullptr) {
    const Texel texel = starting_texel(from.layout.format);
    for (std::size_t i = 0; i < Size{pixels.width(), pixels.height()}.area(); ++i) {
      std::memcpy(next + i * each, texel.data(), each);
    }
    return;
  }
  for (int y = pixels.top; y < pixels.bottom; ++y, next += pixels.width() * each) {
    resolve_row(from, pixels.left, y, pixels.width(), next);
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
