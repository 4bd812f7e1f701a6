#include "bounds/fills.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/commands.hpp"

namespace touchstone::bounds {
namespace {

// Calls visit(slot, x, y) with each pixel's place in the tile, and in the source.
template <typename Visit>
void for_each_pixel(const CopiedPixels& pixels, Visit visit) {
  for (int y = pixels.box.top; y < pixels.box.bottom; ++y) {
    for (int x = pixels.box.left; x < pixels.box.right; ++x) {
      visit(slot_of(x, y), x + pixels.dx, y + pixels.dy);
    }
  }
}

// One of the color targets of a pass, wherever the tile holds it.
class ColorHolder {
 public:
  ColorHolder(const PassContext& context, std::size_t index)
      : tile_(context.tile),
        target_(*context.sources.colors[index].target),
        texels_(context.sources.is_own_color(index) ? nullptr : &tile_.texels[index]) {}

  // `stored` may be null.
  void start(const TexelPlanes* stored) {
    if (stored == nullptr) {
      if (texels_ != nullptr) texels_->reshape(target_.format(), target_.samples());
      fill(tile_.box, starting_texel(target_.format()));
    } else if (texels_ != nullptr) {
      *texels_ = *stored;
    } else {
      std::memcpy(static_cast<void*>(tile_.low.data()), stored->low(0), sizeof tile_.low);
      std::memcpy(static_cast<void*>(tile_.high.data()), stored->high(0), sizeof tile_.high);
      tile_.split = {};
    }
    tile_.mark_replaced(tile_.box);
  }

  void fill(const Box& pixels, const TexelRange& range) {
    if (texels_ == nullptr) return tile_.fill_color(pixels, as_pixel(range));
    texels_->fill(tile_.box, pixels, range);
    tile_.mark_replaced(pixels);
  }

  // The pixel has just been filled.
  void set(int sample, int slot, const TexelRange& range) {
    if (texels_ != nullptr) return texels_->set(sample, slot, range);
    tile_.low[slot] = as_pixel(range).low;
    tile_.high[slot] = as_pixel(range).high;
  }

 private:
  static PixelBounds as_pixel(const TexelRange& range) {
    return {std::bit_cast<Rgba8>(range.low[0]), std::bit_cast<Rgba8>(range.high[0])};
  }

  Tile& tile_;
  const Texture& target_;
  TexelPlanes* texels_;
};

TexelRange cleared_texel(const GpuModel& gpu, const Clear& clear, TexelFormat format) {
  if (clear.undefined) {
    const auto end = [&](double value) {
      return program::encode_texel(format,
                                   program::to_channels(format, {value, value, value, value}));
    };
    return {end(-HUGE_VAL), end(HUGE_VAL)};
  }
  if (!clear.value && is_8_bit(format)) {
    const FourWords texel = program::clear_texel(clear, format);
    return {texel, texel};
  }
  const auto [r, g, b, a] = clear.color.value_or(opaque_black);
  const std::array value =
      clear.value.value_or(std::array{r / 255.0, g / 255.0, b / 255.0, a / 255.0});
  return gpu.texels.stored(format, gpu.tolerances, program::to_channels(format, value));
}

TexelRange picture_texel(const GpuModel& gpu, const Texture& picture, std::span<const Word> words,
                         int x, int y) {
  const TexelFormat format = picture.format();
  const std::size_t each = texel_words(format);
  FourWords texel{};
  std::copy_n(&words[(Size{picture.size().width, y}.area() + x) * each], each, texel.begin());
  if (!is_float(format)) return {texel, texel};
  const FourWords channels = program::decode_texel(format, texel);
  const auto is_nan = [](Word bits) { return std::isnan(std::bit_cast<float>(bits)); };
  if (std::ranges::none_of(channels, is_nan)) return {texel, texel};
  return gpu.texels.stored(format, gpu.tolerances, channels);
}

void copy_colors(const PassContext& context, const Texture& source, const CopiedPixels& pixels) {
  ColorHolder holder(context, 0);
  const int samples = context.tile.samples();
  if (!source.is_target()) {
    holder.fill(pixels.box, {});
    const std::span<const Word> words = source.words(0);
    const bool is_marked = !source.marks().errors.empty();
    const intervals::LevelRanges ends =
        is_marked ? context.gpu.textures->ranges_of(source, 0) : intervals::LevelRanges{};
    return for_each_pixel(pixels, [&](int slot, int x, int y) {
      const std::size_t at = Size{source.size().width, y}.area() + x;
      const TexelRange range = is_marked ? TexelRange{{ends.low[at]}, {ends.high[at]}}
                                         : picture_texel(context.gpu, source, words, x, y);
      for (int sample = 0; sample < samples; ++sample) holder.set(sample, slot, range);
    });
  }
  const StoredTiles<TexelPlanes>& tiles = context.sources.copied_colors.at(&source);
  const TileGrid grid(source.size());
  if (pixels.box == context.tile.box && pixels.dx == 0 && pixels.dy == 0) {
    const TexelPlanes* stored = tile_of(tiles, grid.index_at(pixels.box.left, pixels.box.top));
    if (stored != nullptr && stored->samples() == samples &&
        stored->format() == context.sources.colors[0].target->format()) {
      return holder.start(stored);
    }
  }
  holder.fill(pixels.box, starting_texel(source.format()));
  for_each_pixel(pixels, [&](int slot, int x, int y) {
    const TexelPlanes* stored = tile_of(tiles, grid.index_at(x, y));
    for (int sample = 0; stored != nullptr && sample < samples; ++sample) {
      holder.set(sample, slot, stored->at(sample % stored->samples(), slot_of(x, y)));
    }
  });
}

void set_depth(DepthPlanes& planes, int slot, const StoredDepth& depth) {
  planes.depth_low[slot] = depth.low;
  planes.depth_high[slot] = depth.high;
  planes.depth_key[slot] = depth.key;
}

void copy_picture_depths(const PassContext& context, const Texture& source,
                         const CopiedPixels& pixels, PlaneSet planes) {
  const std::span<const Word> words = source.words(0);
  for_each_pixel(pixels, [&](int slot, int x, int y) {
    const Word word = words[Size{source.size().width, y}.area() + x];
    for (int sample = 0; sample < context.tile.samples(); ++sample) {
      DepthPlanes& to = context.tile.depths(sample);
      if (planes.stencil)
        to.stencil_low[slot] = to.stencil_high[slot] = static_cast<int>(word & 255);
      if (planes.depth)
        set_depth(to, slot, cleared_depth(std::bit_cast<float>(word), context.profile));
    }
  });
}

void copy_target_depths(const PassContext& context, const Texture& source,
                        const CopiedPixels& pixels, PlaneSet planes) {
  Tile& tile = context.tile;
  const StoredTiles<SampleDepths>& tiles = context.sources.copied_depths.at(&source);
  const TileGrid grid(source.size());
  const bool by_sample = source.samples() == tile.samples();
  // Depths tie only with those drawn at the same sample of the same viewport.
  const bool keeps_keys =
      by_sample && pixels.dx == 0 && pixels.dy == 0 && source.size() == context.pass.size;
  if (planes.depth) tile.fill_depth(pixels.box, cleared_depth(0, context.profile));
  if (planes.stencil) tile.fill_stencil(pixels.box, 0, 0);
  for_each_pixel(pixels, [&](int slot, int x, int y) {
    const SampleDepths* stored = tile_of(tiles, grid.index_at(x, y));
    const int at = slot_of(x, y);
    for (int sample = 0; stored != nullptr && sample < tile.samples(); ++sample) {
      const DepthPlanes& from = (*stored)[by_sample ? sample : 0];
      DepthPlanes& to = tile.depths(sample);
      if (planes.depth) {
        set_depth(to, slot,
                  {from.depth_low[at], from.depth_high[at],
                   keeps_keys ? from.depth_key[at] : no_depth_key});
      }
      if (!planes.stencil) continue;
      to.stencil_low[slot] = from.stencil_low[at];
      to.stencil_high[slot] = from.stencil_high[at];
    }
  });
}

}  // namespace

void start_pass(const PassContext& context) {
  Tile& tile = context.tile;
  const PassSources& sources = context.sources;
  const std::size_t index = TileGrid(context.pass.size).index_at(tile.box.left, tile.box.top);
  for (std::size_t i = 0; i < sources.colors.size(); ++i) {
    if (const auto& start = sources.colors[i].start) {
      ColorHolder(context, i).start(tile_of(*start, index));
    }
  }
  if (!sources.depth) return;
  tile.set_samples(first_target(context.pass.pass)->samples());
  if (const SampleDepths* stored = tile_of(*sources.depth, index)) {
    for (int sample = 0; sample < tile.samples(); ++sample) tile.depths(sample) = (*stored)[sample];
  } else {
    tile.fill_depth(tile.box, cleared_depth(0, context.profile));
    tile.fill_stencil(tile.box, 0, 0);
  }
}

void clear_tile(const PassContext& context, const Clear& clear) {
  Tile& tile = context.tile;
  const Box box = intersect(tile.box, clip_box(context.pass.size, clear.rect));
  for (std::size_t i = 0; clear.color && i < context.sources.colors.size(); ++i) {
    const TexelFormat format = context.sources.colors[i].target->format();
    ColorHolder(context, i).fill(box, cleared_texel(context.gpu, clear, format));
  }
  if (clear.undefined) {
    if (clear.depth) tile.fill_depth(box, {0, 1, no_depth_key});
    if (clear.stencil) tile.fill_stencil(box, 0, 255);
    return;
  }
  if (clear.depth) tile.fill_depth(box, cleared_depth(*clear.depth, context.profile));
  if (clear.stencil) tile.fill_stencil(box, *clear.stencil, *clear.stencil);
}

void copy_to_tile(const PassContext& context, const Copy& copy) {
  CopiedPixels pixels = copied_pixels(copy, context.pass.size);
  pixels.box = intersect(pixels.box, context.tile.box);
  const Texture& source = *copy.source;
  const PlaneSet planes = copied_planes(copy);
  if (!planes.color) {
    (source.is_target() ? copy_target_depths : copy_picture_depths)(context, source, pixels,
                                                                    planes);
  } else if (context.sources.has_first_color()) {
    copy_colors(context, source, pixels);
  }
  const Observer& observer = context.observer;
  const auto [x, y] = observer.probed;
  if (!observer.on_fragment || !source.is_target() || !pixels.box.contains(x, y)) return;
  const Box read{x + pixels.dx, y + pixels.dy, x + pixels.dx + 1, y + pixels.dy + 1};
  observer.on_fragment(
      {.reads = {{&source, read}}, .blow_up = intervals::BlowUp{"a copy", 0, std::size_t{0}}});
}

}  // namespace touchstone::bounds
