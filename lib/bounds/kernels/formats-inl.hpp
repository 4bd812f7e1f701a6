// Ranges of texels in each format, and how a GPU may round to it.
#if defined(TOUCHSTONE_BOUNDS_FORMATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_FORMATS_INL
#undef TOUCHSTONE_BOUNDS_FORMATS_INL
#else
#define TOUCHSTONE_BOUNDS_FORMATS_INL
#endif

#include <array>
#include <cmath>
#include <limits>

#include "bounds/kernels/float_blending-inl.hpp"
#include "bounds/kernels/stencil-inl.hpp"
#include "core/invariant.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

namespace codec {
#include "program/arithmetic-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/vector_lanes-inl.hpp"
}  // namespace codec

using Codec = codec::TexelCodec<codec::VectorLanes>;

/// A vector of TexelRanges.
struct TexelVector {
  Codec::Four low;
  Codec::Four high;
};

/// A format, and how a GPU may round to it. An integer's range has its bits in the floats.
class Format {
 public:
  explicit Format(TexelFormat format, float conversion = 0)
      : format_(format), conversion_(conversion) {}

  [[nodiscard]] HWY_INLINE TexelVector load_from(const TexelPlanes& planes, int sample,
                                                 int slot) const {
    TexelVector texels;
    for (std::size_t i = 0; i < 4; ++i) {
      texels.low[i] = i < words_ ? load(planes.low(sample)[i * tile_pixels + slot]) : hn::Zero(du);
      texels.high[i] =
          i < words_ ? load(planes.high(sample)[i * tile_pixels + slot]) : hn::Zero(du);
    }
    return texels;
  }

  HWY_INLINE void store_to(TexelPlanes& planes, int sample, int slot, const TexelVector& texels,
                           Mask where) const {
    for (std::size_t i = 0; i < words_; ++i) {
      Word& low = planes.low(sample)[i * tile_pixels + slot];
      Word& high = planes.high(sample)[i * tile_pixels + slot];
      store(select(where, texels.low[i], load(low)), low);
      store(select(where, texels.high[i], load(high)), high);
    }
  }

  [[nodiscard]] HWY_INLINE Mask differ(const TexelVector& a, const TexelVector& b) const {
    auto bits = hn::Zero(du);
    for (std::size_t i = 0; i < words_; ++i) {
      bits = bits | (a.low[i] ^ b.low[i]) | (a.high[i] ^ b.high[i]);
    }
    return hn::RebindMask(df, bits != hn::Zero(du));
  }

  [[nodiscard]] HWY_INLINE FloatColor decode(const TexelVector& texels) const {
    Codec::Four low = decode(texels.low);
    Codec::Four high = decode(texels.high);
    FloatColor color;
    for (int i = 0; i < 4; ++i) color[i] = {hn::BitCast(df, low[i]), hn::BitCast(df, high[i])};
    return color;
  }

  /// Each end goes to the nearest value.
  [[nodiscard]] HWY_INLINE TexelVector encode(const FloatColor& color) const {
    TexelVector channels;
    for (int i = 0; i < 4; ++i) {
      channels.low[i] = hn::BitCast(du, color[i].low);
      channels.high[i] = hn::BitCast(du, color[i].high);
    }
    return {encode(channels.low), encode(channels.high)};
  }

  /// Widens each channel so that encode() then holds whatever a GPU may round it to.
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

  /// What a blender or a resolve may take a texel for. An sRGB one may be off by half a step.
  [[nodiscard]] HWY_INLINE FloatColor as_read(FloatColor color) const {
    if (format_ != TexelFormat::srgba8) return color;
    for (int i = 0; i < 3; ++i) color[i] = saturated(by_srgb_steps(color[i], 0.5F));
    return color;
  }

  /// What a blender may take a fragment for: it may round it first.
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

  /// A logic operation's result, from the bits that each range is sure of.
  [[nodiscard]] HWY_NOINLINE TexelVector joined_by(LogicOp operation, TexelVector source,
                                                   TexelVector old) const {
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

  [[nodiscard]] HWY_INLINE BitRange known_bits(const TexelVector& texels, std::size_t word) const {
    const Ints low = hn::BitCast(di, texels.low[word]);
    const Ints high = hn::BitCast(di, texels.high[word]);
    if (format_ == TexelFormat::rgba8) return bits_between(low, high);
    const Ints unknown = hn::VecFromMask(di, low != high);
    return {hn::AndNot(unknown, low), high | unknown};
  }

  /// The smaller floats may be blended as halves.
  [[nodiscard]] float float_share() const {
    return format_ == TexelFormat::rgba32f ? 0x1p-22F : 0x1p-10F;
  }

  static HWY_INLINE FloatRange by_steps(const FloatRange& range, float error) {
    return {range.low - splat(error), range.high + splat(error)};
  }

  /// Some GPUs round to a byte, and keep that many of its bits.
  static HWY_INLINE FloatRange top_bits(FloatRange range, int bits) {
    range = saturated(range);
    const auto kept = [&](Floats value) TOUCHSTONE_INLINED {
      const Ints byte = hn::ConvertTo(di, value * splat(255.0F) + splat(0.5F));
      return to_float(hn::ShiftRightSame(byte, 8 - bits)) / to_float(splat((1 << bits) - 1));
    };
    return {kept(range.low), kept(range.high)};
  }

  /// The slope of the curve is below 2.3 times the root of the light, but for its straight part.
  static HWY_INLINE FloatRange by_srgb_steps(FloatRange range, float steps) {
    range = saturated(range);
    const auto error = [&](Floats light) TOUCHSTONE_INLINED {
      return at_least(splat(2.3F) * hn::Sqrt(light), 1 / 12.92F) * splat(steps / 255);
    };
    return {range.low - error(range.low), range.high + error(range.high)};
  }

  /// A GPU rounds to the nearest or toward zero, perhaps by way of a half, and may flush denormals.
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

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
