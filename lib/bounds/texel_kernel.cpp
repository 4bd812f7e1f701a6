// The TexelKernel of blocks.hpp.
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "bounds/blocks.hpp"
#include "core/invariant.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bounds/texel_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "bounds/kernels/float_blending-inl.hpp"
#include "bounds/kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

namespace codec {
#include "program/arithmetic-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/vector_lanes-inl.hpp"
}  // namespace codec

using Codec = codec::TexelCodec<codec::VectorLanes>;

// A vector of TexelRanges.
struct Texels {
  Codec::Four low;
  Codec::Four high;
};

// A format, and how a GPU may round to it. An integer's range has its bits in the floats.
class Format {
 public:
  explicit Format(TexelFormat format, float conversion = 0)
      : format_(format), conversion_(conversion) {}

  [[nodiscard]] HWY_INLINE Texels load_from(const TexelPlanes& planes, int sample, int slot) const {
    Texels texels;
    for (std::size_t i = 0; i < 4; ++i) {
      texels.low[i] = i < words_ ? load(planes.low(sample)[i * tile_pixels + slot]) : hn::Zero(du);
      texels.high[i] =
          i < words_ ? load(planes.high(sample)[i * tile_pixels + slot]) : hn::Zero(du);
    }
    return texels;
  }

  HWY_INLINE void store_to(TexelPlanes& planes, int sample, int slot, const Texels& texels,
                           Mask where) const {
    for (std::size_t i = 0; i < words_; ++i) {
      Word& low = planes.low(sample)[i * tile_pixels + slot];
      Word& high = planes.high(sample)[i * tile_pixels + slot];
      store(select(where, texels.low[i], load(low)), low);
      store(select(where, texels.high[i], load(high)), high);
    }
  }

  [[nodiscard]] HWY_INLINE Mask differ(const Texels& a, const Texels& b) const {
    auto bits = hn::Zero(du);
    for (std::size_t i = 0; i < words_; ++i) {
      bits = bits | (a.low[i] ^ b.low[i]) | (a.high[i] ^ b.high[i]);
    }
    return hn::RebindMask(df, bits != hn::Zero(du));
  }

  [[nodiscard]] HWY_INLINE FloatColor decode(const Texels& texels) const {
    Codec::Four low = decode(texels.low);
    Codec::Four high = decode(texels.high);
    FloatColor color;
    for (int i = 0; i < 4; ++i) color[i] = {hn::BitCast(df, low[i]), hn::BitCast(df, high[i])};
    return color;
  }

  // Each end goes to the nearest value.
  [[nodiscard]] HWY_INLINE Texels encode(const FloatColor& color) const {
    Texels channels;
    for (int i = 0; i < 4; ++i) {
      channels.low[i] = hn::BitCast(du, color[i].low);
      channels.high[i] = hn::BitCast(du, color[i].high);
    }
    return {encode(channels.low), encode(channels.high)};
  }

  // Widens each channel so that encode() then holds whatever a GPU may round it to.
  [[nodiscard]] HWY_NOINLINE FloatColor loosened(FloatColor color) const {
    for (int i = 0; i < 4; ++i) color[i] = loosened(color[i], i);
    return color;
  }

  [[nodiscard]] HWY_INLINE FloatRange join(const FloatRange& a, const FloatRange& b) const {
    if (!is_integer(format_)) return hull(a, b);
    const Ints flip = splat(format_ == TexelFormat::rgba32u ? sign_bit : 0);
    return {as_float(hn::Min(bits_of(a.low) ^ flip, bits_of(b.low) ^ flip) ^ flip),
            as_float(hn::Max(bits_of(a.high) ^ flip, bits_of(b.high) ^ flip) ^ flip)};
  }

  // What a blender or a resolve may take a texel for. An sRGB one may be off by half a step.
  [[nodiscard]] HWY_INLINE FloatColor as_read(FloatColor color) const {
    if (format_ != TexelFormat::srgba8) return color;
    for (int i = 0; i < 3; ++i) color[i] = saturated(by_srgb_steps(color[i], 0.5F));
    return color;
  }

  // What a blender may take a fragment for: it may round it first.
  [[nodiscard]] HWY_INLINE FloatColor as_blended(FloatColor color) const {
    if (is_float(format_)) {
      for (FloatRange& channel : color) {
        const Mask is_one = hn::And(channel.low == splat(1.0F), channel.high == splat(1.0F));
        channel = stretched(channel, hn::IfThenZeroElse(is_one, splat(float_share())));
      }
      return color;
    }
    const bool has_bytes = format_ != TexelFormat::rgba16 && format_ != TexelFormat::srgba8;
    const Format first(has_bytes ? TexelFormat::rgba8 : format_, conversion_);
    for (FloatRange& channel : color) channel = saturated(channel);
    FloatColor rounded = first.decode(first.encode(first.loosened(color)));
    for (int i = 0; i < 4; ++i) color[i] = hull(color[i], rounded[i]);
    return color;
  }

  [[nodiscard]] BlendErrors blend_errors(float step_error) const {
    if (is_float(format_)) return {float_share(), 0, 0};
    if (format_ == TexelFormat::rgba16) return {0, 0, 4.0F / 65535};
    if (format_ == TexelFormat::srgba8) return {0x1p-10F, 0, 4.0F / 65535};
    // The fields of 5-6-5 may be blended as the nearest bytes.
    return {0, step_error / 255, format_ == TexelFormat::rgb565 ? 2 * step_error / 255 : 0};
  }

  // A logic operation's result, from the bits that each range is sure of.
  [[nodiscard]] HWY_NOINLINE Texels joined_by(LogicOp operation, Texels source, Texels old) const {
    const Ints flip = splat(format_ == TexelFormat::rgba32i ? sign_bit : 0);
    for (std::size_t i = 0; i < words_; ++i) {
      BitRange bits = logic_range(operation, known_bits(source, i), known_bits(old, i));
      // A sign that is in doubt makes the least value, and not the greatest.
      const Ints sign = (bits.low ^ bits.high) & flip;
      source.low[i] = hn::BitCast(du, bits.low ^ sign);
      source.high[i] = hn::BitCast(du, bits.high ^ sign);
    }
    return source;
  }

 private:
  static constexpr std::int32_t sign_bit = std::numeric_limits<std::int32_t>::min();

  [[nodiscard]] HWY_NOINLINE Codec::Four decode(const Codec::Four& texel) const {
    return Codec::decode(format_, texel, program::srgb_light().data());
  }

  [[nodiscard]] HWY_NOINLINE Codec::Four encode(const Codec::Four& channels) const {
    return Codec::encode(format_, channels);
  }

  [[nodiscard]] HWY_INLINE BitRange known_bits(const Texels& texels, std::size_t word) const {
    const Ints low = hn::BitCast(di, texels.low[word]);
    const Ints high = hn::BitCast(di, texels.high[word]);
    if (format_ == TexelFormat::rgba8) return bits_between(low, high);
    const Ints unknown = hn::VecFromMask(di, low != high);
    return {hn::AndNot(unknown, low), high | unknown};
  }

  // The smaller floats may be blended as halves.
  [[nodiscard]] float float_share() const {
    return format_ == TexelFormat::rgba32f ? 0x1p-22F : 0x1p-10F;
  }

  static HWY_INLINE FloatRange by_steps(const FloatRange& range, float error) {
    return {range.low - splat(error), range.high + splat(error)};
  }

  // Some GPUs round to a byte, and keep that many of its bits.
  static HWY_INLINE FloatRange top_bits(FloatRange range, int bits) {
    range = saturated(range);
    const auto kept = [&](Floats value) TOUCHSTONE_INLINED {
      const Ints byte = hn::ConvertTo(di, value * splat(255.0F) + splat(0.5F));
      return to_float(hn::ShiftRightSame(byte, 8 - bits)) / to_float(splat((1 << bits) - 1));
    };
    return {kept(range.low), kept(range.high)};
  }

  // The slope of the curve is below 2.3 times the root of the light, but for its straight part.
  static HWY_INLINE FloatRange by_srgb_steps(FloatRange range, float steps) {
    range = saturated(range);
    const auto error = [&](Floats light) TOUCHSTONE_INLINED {
      return at_least(splat(2.3F) * hn::Sqrt(light), 1 / 12.92F) * splat(steps / 255);
    };
    return {range.low - error(range.low), range.high + error(range.high)};
  }

  // A GPU rounds to the nearest or toward zero, perhaps by way of a half, and may flush denormals.
  static HWY_INLINE FloatRange to_digits(FloatRange range, int digits) {
    const auto cut = [&](Floats value) TOUCHSTONE_INLINED {
      const Floats finite = at_most(at_least(value, -65504), 65504);
      return hn::IfThenZeroElse(hn::Abs(value) < splat(0x1p-14F),
                                as_float(bits_of(finite) & splat(-1 << (23 - digits))));
    };
    const Floats more = splat(digits < 10 ? 1 + 0x1p-10F : 1.0F);
    return {select(range.low > hn::Zero(df), cut(range.low), range.low),
            select(range.high < hn::Zero(df), cut(range.high), range.high * more)};
  }

  [[nodiscard]] HWY_INLINE FloatRange loosened(const FloatRange& range, int channel) const {
    switch (format_) {
      case TexelFormat::srgba8:
        if (channel < 3) return by_srgb_steps(range, 0.5F);
        [[fallthrough]];
      case TexelFormat::rgba8:
        return by_steps(range, conversion_ / 255);
      case TexelFormat::rgb565:
        return hull(by_steps(range, conversion_ / 31),
                    top_bits(by_steps(range, conversion_ / 255), channel == 1 ? 6 : 5));
      case TexelFormat::rgba16:
        return by_steps(range, 0.5F / 65535);
      case TexelFormat::rg11b10f:
        return to_digits(range, channel < 2 ? 6 : 5);
      case TexelFormat::rgba16f:
        return to_digits(range, 10);
      case TexelFormat::rgba32f:
      case TexelFormat::rgba32i:
      case TexelFormat::rgba32u:
      case TexelFormat::depth32f:
      case TexelFormat::depth16:
      case TexelFormat::stencil8:
        break;
    }
    return range;
  }

  TexelFormat format_;
  std::size_t words_ = texel_words(format_);
  float conversion_;
};

// Takes one vector of fragments to the samples of their pixels.
class TexelWriter {
 public:
  HWY_INLINE TexelWriter(const DrawSetup& setup, TexelFormat format, const FloatColor& color,
                         const FloatColor* second)
      : setup_(setup),
        format_(format, setup.tolerances.conversion),
        blends_(!is_integer(format) && (setup.resolved.color_blend != blend::off ||
                                        setup.resolved.alpha_blend != blend::off)),
        has_logic_(setup.state.logic_op && !is_float(format) && format != TexelFormat::srgba8),
        source_(blends_ ? format_.as_blended(color) : format_.loosened(color)) {
    if (second != nullptr && blends_) second_ = format_.as_blended(*second);
    const ColorMask mask = setup.state.color_mask;
    const bool has_alpha = format != TexelFormat::rgb565 && format != TexelFormat::rg11b10f;
    writes_ = {mask.r, mask.g, mask.b, mask.a || !has_alpha};
    replaces_ = !blends_ && !has_logic_ && writes_ == std::array{true, true, true, true};
  }

  HWY_INLINE void write(const Chance& written, TexelPlanes& planes, int sample, int slot) {
    if (!any(written.possible)) return;
    Texels old = format_.load_from(planes, sample, slot);
    const Mask doubtful = hn::AndNot(written.sure, written.possible);
    // Most pixels have the same in all their samples, which then come out the same.
    const bool is_known =
        has_result_ && !any(doubtful) &&
        (replaces_ || !any(hn::And(written.possible, format_.differ(old, result_of_))));
    if (!is_known) {
      result_ = merged(old, doubtful);
      result_of_ = old;
      has_result_ = !any(doubtful);
    }
    format_.store_to(planes, sample, slot, result_, written.possible);
  }

 private:
  [[nodiscard]] HWY_NOINLINE Texels merged(const Texels& old_texels, Mask doubtful) const {
    if (replaces_ && !any(doubtful)) return format_.encode(source_);
    FloatColor old = format_.decode(old_texels);
    FloatColor result = blends_ ? blended(old) : source_;
    if (has_logic_) {
      result = format_.decode(
          format_.joined_by(*setup_.state.logic_op, format_.encode(source_), old_texels));
    }
    for (int i = 0; i < 4; ++i) {
      FloatRange either = format_.join(result[i], old[i]);
      result[i] = {select(doubtful, either.low, result[i].low),
                   select(doubtful, either.high, result[i].high)};
      if (!writes_[i]) result[i] = old[i];
    }
    return format_.encode(result);
  }

  [[nodiscard]] HWY_INLINE FloatColor blended(const FloatColor& old) const {
    FloatColor behind = format_.as_read(old);
    const FloatBlender blender(
        source_, second_ ? *second_ : source_, behind, setup_.state.blend_constant,
        format_.blend_errors(static_cast<float>(setup_.tolerances.blend) / one_step));
    FloatColor result = old;
    for (int i = 0; i < 3; ++i) result[i] = blender.blend(setup_.resolved.color_blend, i);
    if (setup_.state.color_mask.a) result[3] = blender.blend(setup_.resolved.alpha_blend, 3);
    return format_.loosened(result);
  }

  const DrawSetup& setup_;
  Format format_;
  bool blends_;
  bool has_logic_;
  bool replaces_;
  bool has_result_ = false;
  std::array<bool, 4> writes_;
  FloatColor source_;
  std::optional<FloatColor> second_;
  Texels result_{};
  Texels result_of_{};
};

void write_texels(const DrawSetup& setup, const BlockColor& color, const BlockColor* second,
                  const BlockChance* written, TexelPlanes& planes, int slot) {
  for (int at = 0; at < block_pixels; at += lanes) {
    const auto vectors = [&](const BlockColor& block) TOUCHSTONE_INLINED {
      return FloatColor{range_at(block[0], at), range_at(block[1], at), range_at(block[2], at),
                        range_at(block[3], at)};
    };
    FloatColor other;
    if (second != nullptr) other = vectors(*second);
    TexelWriter writer(setup, planes.format(), vectors(color),
                       second != nullptr ? &other : nullptr);
    for (int sample = 0; sample < planes.samples(); ++sample) {
      writer.write(chance_at(written[sample], at), planes, sample, slot + at);
    }
  }
}

TexelRange stored_texel(TexelFormat texel_format, const Tolerances& tolerances,
                        const FourWords& channels) {
  const Format format(texel_format, tolerances.conversion);
  FloatColor color;
  for (int i = 0; i < 4; ++i) {
    const Floats value = hn::BitCast(df, splat(channels[i]));
    color[i] = {value, value};
    if (!is_integer(texel_format)) color[i] = or_anything(color[i], value == value);
  }
  Texels texels = format.encode(format.loosened(color));
  TexelRange range;
  for (int i = 0; i < 4; ++i) {
    range.low[i] = hn::GetLane(texels.low[i]);
    range.high[i] = hn::GetLane(texels.high[i]);
  }
  return range;
}

// The mean of the samples, give or take `error`, and kept among them.
HWY_INLINE Texels mean_of(const TexelPlanes& from, int slot, const Format& format, float error) {
  const Floats share = splat(1.0F / static_cast<float>(from.samples()));
  const FloatRange zero{hn::Zero(df), hn::Zero(df)};
  FloatColor mean{zero, zero, zero, zero};
  FloatColor all = format.decode(format.load_from(from, 0, slot));
  for (int sample = 0; sample < from.samples(); ++sample) {
    FloatColor color = format.decode(format.load_from(from, sample, slot));
    for (int i = 0; i < 4; ++i) all[i] = hull(all[i], color[i]);
    color = format.as_read(color);
    for (int i = 0; i < 4; ++i) {
      mean[i] = {mean[i].low + color[i].low * share, mean[i].high + color[i].high * share};
    }
  }
  for (int i = 0; i < 4; ++i) {
    const Floats size = size_of(all[i]);
    const Floats lost = is_float(from.format()) ? size * splat(error) : splat(error);
    mean[i] = or_anything({mean[i].low - lost, mean[i].high + lost}, size < splat(1e37F));
  }
  mean = format.loosened(mean);
  for (int i = 0; i < 4; ++i) {
    const Mask known = size_of(all[i]) < splat(1e37F);
    if (from.format() == TexelFormat::rgba32f) all[i] = stretched(all[i], splat(error));
    mean[i] =
        or_anything({greater(mean[i].low, all[i].low), lesser(mean[i].high, all[i].high)}, known);
  }
  return format.encode(mean);
}

HWY_INLINE Texels joined(const Format& format, const Texels& a, const Texels& b) {
  FloatColor color = format.decode(a);
  FloatColor other = format.decode(b);
  for (int i = 0; i < 4; ++i) color[i] = format.join(color[i], other[i]);
  return format.encode(color);
}

// What a GPU's sum of samples may lose: of floats, as a share of them. Some take means in pairs,
// and round each up.
float resolve_error(TexelFormat format, int samples) {
  if (is_float(format)) return format == TexelFormat::rgba32f ? 0x1p-21F : 0x1p-11F;
  const auto roundings = static_cast<float>(std::countr_zero(static_cast<unsigned>(samples)));
  return 0.5F * roundings / (format == TexelFormat::rgba16 ? 65535.0F : 255.0F);
}

void resolve(const TexelPlanes& from, const Tolerances& tolerances, TexelPlanes& to, int block) {
  const Format format(from.format(), tolerances.conversion);
  const float error = resolve_error(from.format(), from.samples());
  for (int slot = block; slot < block + block_pixels; slot += lanes) {
    Texels result = format.load_from(from, 0, slot);
    // Equal samples have an exact sum, unless they take up a whole float.
    Mask mixed = from.format() == TexelFormat::rgba32f ? hn::Not(nowhere()) : nowhere();
    for (int sample = 1; sample < from.samples(); ++sample) {
      mixed = hn::Or(mixed, format.differ(result, format.load_from(from, sample, slot)));
    }
    format.store_to(to, 0, slot, result, hn::Not(nowhere()));
    if (!any(mixed) || is_integer(from.format()) || !is_color(from.format())) continue;
    result = mean_of(from, slot, format, error);
    if (from.format() == TexelFormat::srgba8) {
      // A GPU need not decode them first.
      const Format as_bytes(TexelFormat::rgba8, tolerances.conversion);
      result = joined(as_bytes, result, mean_of(from, slot, as_bytes, error));
    }
    format.store_to(to, 0, slot, result, mixed);
  }
}

void include_texels(TexelPlanes& planes, const TexelPlanes& other) {
  const Format format(planes.format());
  for (int sample = 0; sample < planes.samples(); ++sample) {
    for (int slot = 0; slot < tile_pixels; slot += lanes) {
      Texels own = format.load_from(planes, sample, slot);
      Texels others = format.load_from(other, sample, slot);
      const Mask differ = format.differ(own, others);
      if (any(differ)) format.store_to(planes, sample, slot, joined(format, own, others), differ);
    }
  }
}

}  // namespace

TexelKernel texel_kernel() { return {write_texels, stored_texel, resolve, include_texels}; }

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

TexelKernel texel_kernel_for(SimdTarget target) {
  return TOUCHSTONE_SIMD_VERSIONS(texel_kernel)[target]();
}

}  // namespace touchstone::bounds
#endif
