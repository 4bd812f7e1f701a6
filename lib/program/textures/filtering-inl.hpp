// Turns loaded texels into channels, and mixes them. A part of look_up_kernel.cpp.

/// Where each channel of a block goes. Those that are not wanted are null.
using Channels = std::array<Word*, 4>;

/// Room for the channels that others have.
struct SpareChannels {
  explicit SpareChannels(const Channels& others) {
    for (std::size_t i = 0; i < 4; ++i)
      channels[i] = others[i] != nullptr ? rows[i].values.data() : nullptr;
  }

  std::array<Row<Word>, 4> rows;
  Channels channels;
};

HWY_INLINE Words words_at(const Word* words, std::size_t lane) {
  return hn::Load(du, words + lane);
}

template <TexelFormat format>
void decode_as(std::size_t count, const Corner& corner, const Channels to) {
  const float* const srgb = format == TexelFormat::srgba8 ? srgb_light().data() : nullptr;
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto word = [&](std::size_t k)
                          TOUCHSTONE_INLINED { return corner.words[k % texel_words(format)](i); };
    Codec::Four channels = Codec::decode(format, {word(0), word(1), word(2), word(3)}, srgb);
#pragma GCC unroll 4
    for (std::size_t channel = 0; channel < 4; ++channel) {
      if (to[channel] != nullptr) hn::Store(channels[channel], du, to[channel] + i);
    }
  }
}

/// It may be in place.
inline void decode(TexelFormat format, std::size_t count, const Corner& corner,
                   const Channels& to) {
  switch (format) {
    case TexelFormat::rgba8:
      return decode_as<TexelFormat::rgba8>(count, corner, to);
    case TexelFormat::srgba8:
      return decode_as<TexelFormat::srgba8>(count, corner, to);
    case TexelFormat::rgb565:
      return decode_as<TexelFormat::rgb565>(count, corner, to);
    case TexelFormat::rg11b10f:
      return decode_as<TexelFormat::rg11b10f>(count, corner, to);
    case TexelFormat::rgba16:
      return decode_as<TexelFormat::rgba16>(count, corner, to);
    case TexelFormat::rgba16f:
      return decode_as<TexelFormat::rgba16f>(count, corner, to);
    case TexelFormat::depth32f:
    case TexelFormat::depth16:
      return decode_as<TexelFormat::depth32f>(count, corner, to);
    case TexelFormat::rgba32f:
    case TexelFormat::rgba32i:
    case TexelFormat::rgba32u:
    case TexelFormat::stencil8:
      return decode_as<TexelFormat::rgba32u>(count, corner, to);
  }
}

inline void put_border(const Request& request, const Corner& corner, const Channels& channels) {
  const FourWords bits = border_channels(request.format, request.sampling);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    Word* const row = channels[channel];
    for (std::size_t i = 0; row != nullptr && i < request.block.count; i += lanes) {
      const auto outside = hn::MaskFromVec(hn::BitCast(du, corner.outside(i)));
      hn::Store(hn::IfThenElse(outside, hn::Set(du, bits[channel]), words_at(row, i)), du, row + i);
    }
  }
}

/// Leaves the channels of each corner that `wanted` has in place of its words.
inline void decode_corners(const Request& request, Corners& corners, const Channels& wanted) {
  const TexelFormat format = request.format;
  const bool is_decoded = texel_words(format) == 4 || (!is_color(format) && request.compares);
  for (Corner& corner : std::span(corners.at).first(corners.count)) {
    if (is_decoded && !request.has_border) return;
    Channels own{};
    for (std::size_t i = 0; i < 4; ++i)
      own[i] = wanted[i] != nullptr ? corner.words[i].values.data() : nullptr;
    if (!is_decoded) decode(format, request.block.count, corner, own);
    if (request.has_border) put_border(request, corner, own);
  }
}

/// Gives 1 where a lane's reference passes against a depth, and otherwise 0.
class Comparer {
 public:
  HWY_INLINE explicit Comparer(const Request& request)
      : if_less_(real(passing(request.sampling.compare).less ? 1 : 0)),
        if_equal_(real(passing(request.sampling.compare).equal ? 1 : 0)),
        if_greater_(real(passing(request.sampling.compare).greater ? 1 : 0)),
        references_(request.argument(Argument::reference)),
        clamps_(!is_float(request.format) && request.format != TexelFormat::depth32f) {}

  [[nodiscard]] HWY_INLINE Floats reference(std::size_t i) const {
    return clamps_ ? Codec::saturate(floats_at(references_, i)) : floats_at(references_, i);
  }

  HWY_INLINE Floats operator()(Floats reference, Words texel) const {
    const Floats depth = hn::BitCast(df, texel);
    return hn::IfThenElse(reference < depth, if_less_,
                          hn::IfThenElse(reference == depth, if_equal_, if_greater_));
  }

 private:
  Floats if_less_;
  Floats if_equal_;
  Floats if_greater_;
  const Word* references_;
  bool clamps_;
};

HWY_NOINLINE inline void compare(const Request& request, const Corner& corner, Word* result) {
  Comparer passes(request);
  for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
    hn::Store(hn::BitCast(du, passes(passes.reference(i), corner.words[0](i))), du, result + i);
  }
}

/// The share of a position, from 0 to under 1.
HWY_INLINE Floats fraction_of(Integers position) {
  return hn::ConvertTo(df, share_of(position)) * real(1.0F / 256);
}

HWY_INLINE Floats mix_finite(Floats a, Floats b, Floats fraction) { return a + (b - a) * fraction; }

/// With no share, it is `a` whatever `b` is.
HWY_INLINE Words mix(Words a, Words b, Floats fraction) {
  const Floats mixed = mix_finite(hn::BitCast(df, a), hn::BitCast(df, b), fraction);
  return hn::IfThenElse(hn::RebindMask(du, fraction == real(0)), a, hn::BitCast(du, mixed));
}

HWY_NOINLINE inline void mix_into(std::size_t count, const Channels first, const Channels second,
                                  const Positions& positions) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const Floats fraction = fraction_of(positions(i));
#pragma GCC unroll 4
    for (std::size_t channel = 0; channel < 4; ++channel) {
      if (first[channel] == nullptr) continue;
      hn::Store(mix(words_at(first[channel], i), words_at(second[channel], i), fraction), du,
                first[channel] + i);
    }
  }
}

/// Weighs four texels of RGBA8 exactly, two channels to a word.
HWY_NOINLINE inline void mix_bytes(std::size_t count, const Corners& corners,
                                   const Footprints where, const Channels result) {
  constexpr hn::ScalableTag<std::uint16_t> halves;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Integers down = share_of(where.down(i));
    const auto lower = hn::BitCast(halves, down | hn::ShiftLeft<16>(down));
    const auto upper = hn::Set(halves, 256) - lower;
    // Every product and sum is a whole number under 2^24.
    const Floats right = hn::ConvertTo(df, share_of(where.across(i)));
    const Floats left = real(256) - right;
    const std::array texels{corners.at[0].words[0](i), corners.at[1].words[0](i),
                            corners.at[2].words[0](i), corners.at[3].words[0](i)};
#pragma GCC unroll 2
    for (std::size_t pair = 0; pair < 2; ++pair) {
      if (result[pair] == nullptr && result[pair + 2] == nullptr) continue;
      const auto bytes = [&](std::size_t corner) TOUCHSTONE_INLINED {
        const auto both = hn::BitCast(halves, texels[corner]);
        return pair == 0 ? both & hn::Set(halves, 255) : hn::ShiftRight<8>(both);
      };
      const Words first = hn::BitCast(du, bytes(0) * upper + bytes(2) * lower);
      const Words second = hn::BitCast(du, bytes(1) * upper + bytes(3) * lower);
      const auto across = [&](Words a, Words b, Word* to) TOUCHSTONE_INLINED {
        if (to == nullptr) return;
        const Floats sum = VectorLanes::from_signed(a) * left + VectorLanes::from_signed(b) * right;
        hn::Store(hn::BitCast(du, sum * real(1.0F / 255 / 65536)), du, to + i);
      };
      const Words low = hn::Set(du, 0xFFFF);
      across(first & low, second & low, result[pair]);
      across(hn::ShiftRight<16>(first), hn::ShiftRight<16>(second), result[pair + 2]);
    }
  }
}

HWY_NOINLINE inline void mix_comparisons(const Request& request, const Corners& corners,
                                         const Footprints where, Word* result) {
  Comparer passes(request);
  for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
    const Floats reference = passes.reference(i);
    const auto column = [&](std::size_t side) TOUCHSTONE_INLINED {
      return mix_finite(passes(reference, corners.at[side].words[0](i)),
                        passes(reference, corners.at[2 + side].words[0](i)),
                        fraction_of(where.down(i)));
    };
    hn::Store(hn::BitCast(du, mix_finite(column(0), column(1), fraction_of(where.across(i)))), du,
              result + i);
  }
}

HWY_NOINLINE inline void mix_channels(std::size_t count, const Corners& corners,
                                      const Footprints where, const Channels result) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const Floats down = fraction_of(where.down(i));
    const Floats across = fraction_of(where.across(i));
#pragma GCC unroll 4
    for (std::size_t channel = 0; channel < 4; ++channel) {
      if (result[channel] == nullptr) continue;
      const auto value = [&](std::size_t corner)
                             TOUCHSTONE_INLINED { return corners.at[corner].words[channel](i); };
      hn::Store(mix(mix(value(0), value(2), down), mix(value(1), value(3), down), across), du,
                result[channel] + i);
    }
  }
}

inline void filter_corners(const Request& request, Corners& corners, const Footprints& where,
                           const Channels& result) {
  const std::size_t count = request.block.count;
  if (request.compares) {
    decode_corners(request, corners, result);
    if (corners.count == 1) return compare(request, corners.at[0], result[0]);
    return mix_comparisons(request, corners, where, result[0]);
  }
  if (corners.count == 1) {
    decode(request.format, count, corners.at[0], result);
    if (request.has_border) put_border(request, corners.at[0], result);
  } else if (request.format == TexelFormat::rgba8 && !request.has_border) {
    mix_bytes(count, corners, where, result);
  } else {
    decode_corners(request, corners, result);
    mix_channels(count, corners, where, result);
  }
}
