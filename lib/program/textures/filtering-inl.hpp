// Turns loaded texels into channels, and mixes them. A part of look_up_kernel.cpp.

using Channels = std::array<Row<Word>, 4>;

bool compares(const Request& request) { return request.argument(Argument::reference) != nullptr; }
int channel_count(const Request& request) { return compares(request) ? 1 : 4; }

template <TexelFormat format>
void decode_as(std::size_t count, Channels& words) {
  const float* const srgb = format == TexelFormat::srgba8 ? srgb_light().data() : nullptr;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Words second = texel_words(format) > 1 ? words[1](i) : hn::Zero(du);
    const Codec::Four channels = Codec::decode(format, {words[0](i), second, second, second}, srgb);
    for (std::size_t channel = 0; channel < 4; ++channel) words[channel].set(i, channels[channel]);
  }
}

/// In place.
void decode(TexelFormat format, std::size_t count, Channels& words) {
  switch (format) {
    case TexelFormat::rgba8:
      return decode_as<TexelFormat::rgba8>(count, words);
    case TexelFormat::srgba8:
      return decode_as<TexelFormat::srgba8>(count, words);
    case TexelFormat::rgb565:
      return decode_as<TexelFormat::rgb565>(count, words);
    case TexelFormat::rg11b10f:
      return decode_as<TexelFormat::rg11b10f>(count, words);
    case TexelFormat::rgba16:
      return decode_as<TexelFormat::rgba16>(count, words);
    case TexelFormat::rgba16f:
      return decode_as<TexelFormat::rgba16f>(count, words);
    case TexelFormat::depth32f:
    case TexelFormat::depth16:
      return decode_as<TexelFormat::depth32f>(count, words);
    case TexelFormat::rgba32f:
    case TexelFormat::rgba32i:
    case TexelFormat::rgba32u:
    case TexelFormat::stencil8:
      return;
  }
}

void put_border(const Request& request, Corner& corner) {
  const FourWords bits = border_channels(request.format, request.sampling);
  for (int channel = 0; channel < channel_count(request); ++channel) {
    Row<Word>& row = corner.words[channel];
    for (std::size_t i = 0; i < request.block.count; i += lanes) {
      const auto outside = hn::MaskFromVec(hn::BitCast(du, corner.outside(i)));
      row.set(i, hn::IfThenElse(outside, hn::Set(du, bits[channel]), row(i)));
    }
  }
}

void compare(const Request& request, Row<Word>& depths) {
  const Orderings pass = passing(request.sampling.compare);
  const Floats if_less = real(pass.less ? 1 : 0);
  const Floats if_equal = real(pass.equal ? 1 : 0);
  const Floats if_greater = real(pass.greater ? 1 : 0);
  const TexelFormat format = request.format;
  const bool clamps = !is_float(format) && format != TexelFormat::depth32f;
  const Word* const references = request.argument(Argument::reference);
  const std::size_t count = request.block.count;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Floats given = floats_at(references, i);
    const Floats reference = clamps ? Codec::saturate(given) : given;
    const Floats depth = hn::BitCast(df, depths(i));
    const Floats result = hn::IfThenElse(reference < depth, if_less,
                                         hn::IfThenElse(reference == depth, if_equal, if_greater));
    depths.set(i, hn::BitCast(du, result));
  }
}

/// Leaves each corner's channels, or its comparison, in place of its words.
void to_values(const Request& request, Corners& corners) {
  const TexelFormat format = request.format;
  for (Corner& corner : std::span(corners.at).first(corners.count)) {
    if (is_color(format) || !compares(request)) decode(format, request.block.count, corner.words);
    if (has_border(request)) put_border(request, corner);
    if (compares(request)) compare(request, corner.words[0]);
  }
}

/// With no share, it is `a` whatever `b` is.
HWY_INLINE Words mix(Words a, Words b, Integers share) {
  const Floats from = hn::BitCast(df, a);
  const Floats mixed =
      from + (hn::BitCast(df, b) - from) * (hn::ConvertTo(df, share) * real(1.0F / 256));
  return hn::IfThenElse(hn::RebindMask(du, share == whole(0)), a, hn::BitCast(du, mixed));
}

void mix_into(const Request& request, Channels& first, const Channels& second,
              const Row<std::int32_t>& share) {
  const std::size_t count = request.block.count;
  for (int channel = 0; channel < channel_count(request); ++channel) {
    for (std::size_t i = 0; i < count; i += lanes) {
      first[channel].set(i, mix(first[channel](i), second[channel](i), share(i)));
    }
  }
}

/// Weighs four texels of RGBA8 exactly, two channels to a word.
void mix_bytes(std::size_t count, const Corners& corners, const std::array<Span, 3>& spans,
               Channels& result) {
  constexpr hn::ScalableTag<std::uint16_t> halves;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Integers down = spans[1].share(i);
    const auto lower = hn::BitCast(halves, down | hn::ShiftLeft<16>(down));
    const auto upper = hn::Set(halves, 256) - lower;
    // Every product and sum is a whole number under 2^24.
    const Floats right = hn::ConvertTo(df, spans[0].share(i));
    const Floats left = real(256) - right;
    for (std::size_t pair = 0; pair < 2; ++pair) {
      const auto bytes = [&](std::size_t corner) HWY_ATTR {
        const auto both = hn::BitCast(halves, corners.at[corner].words[0](i));
        return pair == 0 ? both & hn::Set(halves, 255) : hn::ShiftRight<8>(both);
      };
      const Words first = hn::BitCast(du, bytes(0) * upper + bytes(2) * lower);
      const Words second = hn::BitCast(du, bytes(1) * upper + bytes(3) * lower);
      const auto across = [&](Words a, Words b) HWY_ATTR {
        const Floats sum = VectorLanes::from_signed(a) * left + VectorLanes::from_signed(b) * right;
        return hn::BitCast(du, sum * real(1.0F / 255 / 65536));
      };
      const Words low = hn::Set(du, 0xFFFF);
      result[pair].set(i, across(first & low, second & low));
      result[pair + 2].set(i, across(hn::ShiftRight<16>(first), hn::ShiftRight<16>(second)));
    }
  }
}

void filter_corners(const Request& request, Corners& corners, const std::array<Span, 3>& spans,
                    Channels& result) {
  const std::size_t count = request.block.count;
  if (corners.count == 4 && request.format == TexelFormat::rgba8 && !compares(request) &&
      !has_border(request)) {
    return mix_bytes(count, corners, spans, result);
  }
  to_values(request, corners);
  for (int channel = 0; channel < channel_count(request); ++channel) {
    const auto value = [&](std::size_t corner, std::size_t i)
                           HWY_ATTR { return corners.at[corner].words[channel](i); };
    for (std::size_t i = 0; i < count; i += lanes) {
      const Integers down = spans[1].share(i);
      result[channel].set(i, corners.count == 1
                                 ? value(0, i)
                                 : mix(mix(value(0, i), value(2, i), down),
                                       mix(value(1, i), value(3, i), down), spans[0].share(i)));
    }
  }
}
