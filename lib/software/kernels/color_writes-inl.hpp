// Takes a block's colors to one target: blending or the logic operation, and then the mask.
#if defined(TOUCHSTONE_SOFTWARE_COLOR_WRITES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_COLOR_WRITES_INL
#undef TOUCHSTONE_SOFTWARE_COLOR_WRITES_INL
#else
#define TOUCHSTONE_SOFTWARE_COLOR_WRITES_INL
#endif

#include "software/kernels/bit_operations-inl.hpp"
#include "software/kernels/float_blending-inl.hpp"
#include "software/kernels/stamps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// The bits of each of a texel's words that hold the channels of `mask`.
inline program::FourWords written_words(TexelFormat format, ColorMask mask) {
  const std::array written{mask.r, mask.g, mask.b, mask.a};
  const auto packed = [&](const std::array<Word, 4>& fields) {
    Word bits = 0;
    for (std::size_t i = 0; i < 4; ++i) bits |= written[i] ? fields[i] : 0;
    return bits;
  };
  if (texel_words(format) == 4) {
    return each_channel([&](int i) { return written[i] ? ~Word{0} : 0; });
  }
  if (texel_words(format) == 2) {
    return {packed({0xFFFF, 0xFFFF0000, 0, 0}), packed({0, 0, 0xFFFF, 0xFFFF0000})};
  }
  if (format == TexelFormat::rgb565) return {packed({0xF800, 0x07E0, 0x001F, 0})};
  if (format == TexelFormat::rg11b10f) return {packed({0x7FF, 0x3FF800, 0xFFC00000, 0})};
  return {static_cast<Word>(written_bits(mask))};
}

HWY_INLINE Four load_output(const Ports::Color& color, std::ptrdiff_t at) {
  return each_channel([&](int i) TOUCHSTONE_INLINED { return hn::LoadU(du, color[i] + at); });
}

/// Fills block.outputs with the words of texels.
HWY_NOINLINE inline void encode_output(Block& block, const Ports::Color color, TexelFormat given) {
  with_format(given, [&](TexelFormat format) TOUCHSTONE_INLINED {
    for (std::ptrdiff_t at = 0, size = block.size; at < size; at += lanes) {
      Four texels = Codec::encode(format, load_output(color, at));
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        if (i < texel_words(format)) store(texels[i], block.outputs[i][at]);
      }
    }
  });
}

/// Writes one word of each texel from `words`, to that word's plane of each sample.
HWY_NOINLINE inline void write_words(Workspace& work, const Word* words, Tile::Plane* planes,
                                     std::size_t stride, Word mask, std::optional<LogicOp> logic) {
  const Block& block = *work.block;
  const int samples = work.tile.samples;
  const Ints written = as_ints(splat(mask));
  const auto write_all = [&](int count, bool has_logic) TOUCHSTONE_INLINED {
    for (const Stamp& stamp : std::span(block.stamps).first(block.stamp_count)) {
      const Ints source = as_ints(Unpacker(stamp)(words));
      const int pixel = stamp.pixel;
      for (int sample = 0; sample < count; ++sample) {
        Tile::Plane& plane = planes[sample * stride];
        const Ints behind = load_stamp(plane, pixel);
        const Ints result = has_logic ? logic_result(*logic, source, behind) : source;
        const Ints changed = hn::IfThenElseZero(load_mask(stamp.live[sample]), written);
        store_stamp(with_bits(behind, changed, result), plane, pixel);
      }
    }
  };
  if (has_fast_paths && samples == 1 && !logic) return write_all(1, false);
  write_all(samples, logic.has_value());
}

/// The same for a block that is packed.
HWY_NOINLINE inline void write_packed_words(const Block& block, const Word* words,
                                            Tile::Plane& plane, Word mask) {
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0, size = block.size; i < size; ++i) {
    std::int32_t& held = plane[block.pixels[i]];
    held ^= static_cast<std::int32_t>((words[i] ^ static_cast<Word>(held)) & mask);
  }
}

HWY_NOINLINE inline void blend_stamps_by_alpha(Workspace& work, std::size_t target) {
  const Block& block = *work.block;
  const Ports::Color color = block.ports.colors[target];
  const TargetWrite& write = block.pipeline->shader->writes[target];
  AlphaBlender blender(write);
  const Ints mask = splat(written_bits(write.mask));
  Tile::Plane* const planes = work.tile.attachments[target].first;
  const int samples = work.tile.samples;
  for (const Stamp& stamp : std::span(block.stamps).first(block.stamp_count)) {
    Unpacker unpack(stamp);
    auto blend = blender(each_channel([&](int i) TOUCHSTONE_INLINED { return unpack(color[i]); }));
    const int pixel = stamp.pixel;
    int sample = 0;
    do {
      const Ints behind = load_stamp(planes[sample], pixel);
      const Ints written = hn::IfThenElseZero(load_mask(stamp.live[sample]), mask);
      store_stamp(with_bytes(behind, written, blend(behind)), planes[sample], pixel);
    } while (HWY_UNLIKELY(++sample < samples));
  }
}

/// Blends packed fragments `first` to `end` with what is now behind them, into work.fragments.
HWY_NOINLINE inline void blend_lanes(Workspace& work, std::size_t target, int first, int end) {
  const Block& block = *work.block;
  const Ports::Color color = block.ports.colors[target];
  const TargetWrite& write = block.pipeline->shader->writes[target];
  const Tile::Plane& plane = *work.tile.attachments[target].first;
  Fragments& fragments = work.fragments;
#pragma GCC unroll 4
  for (std::ptrdiff_t i = first; i < end; ++i) fragments.behind[i] = plane[block.pixels[i]];
  AlphaBlender blender(write);
  const Ints mask = splat(written_bits(write.mask));
  for (int at = first; at < end; at += lanes) {
    const Ints behind = load(fragments.behind[at]);
    store(with_bytes(behind, mask, blender(load_output(color, at))(behind)), fragments.blended[at]);
  }
}

HWY_NOINLINE inline void blend_packed_by_alpha(Workspace& work, std::size_t target) {
  const Block& block = *work.block;
  Tile::Plane& plane = *work.tile.attachments[target].first;
  const Fragments& fragments = work.fragments;
  const int size = block.size;
  blend_lanes(work, target, 0, size);
  for (int i = 0; i < size; ++i) {
    const std::int32_t pixel = block.pixels[i];
    // All were blended at once, so one whose pixel an earlier one has changed is blended again.
    const std::int32_t matters = pixel == spare_pixel ? 0 : -1;
    if (HWY_UNLIKELY(((plane[pixel] ^ fragments.behind[i]) & matters) != 0)) {
      blend_lanes(work, target, i, std::min(i + lanes, size));
    }
    plane[pixel] = fragments.blended[i];
  }
}

HWY_NOINLINE inline void blend_stamps(Workspace& work, std::size_t target, TexelFormat format) {
  const Block& block = *work.block;
  const Ports::Color color = block.ports.colors[target];
  const Ports::Color& second =
      block.ports.second[0] != nullptr ? block.ports.second : block.ports.colors[target];
  Tile::Plane* const first = work.tile.attachments[target].first;
  const TargetWrite& write = block.pipeline->shader->writes[target];
  const FloatBlender blend(write, blend_channels(block.pipeline->state->blend_constant, format));
  const program::FourWords mask = written_words(format, write.mask);
  const float* light = light_table(format);
  const std::size_t words = texel_words(format);
  for (const Stamp& stamp : std::span(block.stamps).first(block.stamp_count)) {
    Unpacker unpack(stamp);
    const auto channels = [&](const Ports::Color& output) TOUCHSTONE_INLINED {
      return each_channel([&](int i) TOUCHSTONE_INLINED {
        const Words channel = unpack(output[i]);
        return is_float(format) ? channel : as_words(Codec::saturate(as_float(channel)));
      });
    };
    const auto second_channels = [&]() TOUCHSTONE_INLINED { return channels(second); };
    Four source = channels(color);
    const int pixel = stamp.pixel;
    for (int sample = 0; sample < work.tile.samples; ++sample) {
      if (stamp.live[sample] == 0) continue;
      Tile::Plane* planes = first + sample * words;
      Four behind = each_channel([&](std::size_t i) TOUCHSTONE_INLINED {
        return i < words ? as_words(load_stamp(planes[i], pixel)) : hn::Zero(du);
      });
      Four result = Codec::encode(
          format, blend(source, second_channels, Codec::decode(format, behind, light)));
      const IntMask live = load_mask(stamp.live[sample]);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        if (i >= words) break;
        const Ints written = hn::IfThenElseZero(live, as_ints(splat(mask[i])));
        store_stamp(with_bits(as_ints(behind[i]), written, as_ints(result[i])), planes[i], pixel);
      }
    }
  }
}

HWY_NOINLINE inline void write_color(Workspace& work, std::size_t target) {
  Block& block = *work.block;
  const Pipeline& pipeline = *block.pipeline;
  const Ports::Color& color = block.ports.colors[target];
  Tile::Plane* planes = work.tile.attachments[target].first;
  const TexelFormat format = work.tile.attachments[target].format;
  const TargetWrite& write = pipeline.shader->writes[target];
  switch (write.blending) {
    case Blending::none:
      break;
    case Blending::by_alpha:
      if (!has_fast_paths) return blend_stamps(work, target, format);
      return (block.is_packed ? blend_packed_by_alpha : blend_stamps_by_alpha)(work, target);
    case Blending::general:
      return blend_stamps(work, target, format);
  }
  encode_output(block, color, format);
  const bool takes_logic = !is_float(format) && format != TexelFormat::srgba8;
  const program::FourWords mask = written_words(format, write.mask);
  for (std::size_t i = 0, words = texel_words(format); i < words; ++i) {
    if (mask[i] == 0) continue;
    if (block.is_packed) {
      write_packed_words(block, block.outputs[i].data(), planes[i], mask[i]);
    } else {
      write_words(work, block.outputs[i].data(), planes + i, words, mask[i],
                  takes_logic ? pipeline.state->logic_op : std::nullopt);
    }
  }
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
