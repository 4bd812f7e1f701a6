// Loads the range of one texel for each lane. A part of look_up.cpp.

using Texel = std::array<Range, 4>;

/// Which texel each lane reads. It lies inside its plane.
struct TexelPlace {
  Integers plane;
  Integers offset;
};

/// One word for each lane.
struct alignas(64) LaneWords : std::array<Word, lanes> {};

/// The two ends of a texel that has only one word.
using TexelWords = std::array<LaneWords, 2>;

/// Widens a range to hold the bytes that lie within `reach` steps of it.
HWY_INLINE Range with_bytes_near(const Range& x, float reach) {
  return hull(x, {round_down(real(reach) - x.low * real(255)) * real(-1.0F / 255),
                  round_down(real(reach) + x.high * real(255)) * real(1.0F / 255)});
}

/// At least the distance between two sRGB bytes, in linear light.
HWY_INLINE Floats srgb_step(Floats light) {
  return (real(0.08F) + real(2.3F) * hn::Sqrt(hn::Abs(light))) * real(1.0F / 255);
}

/// A texel's channels as a filter takes them: decoded, or compared.
class TexelLoader {
 public:
  explicit TexelLoader(const LookUpRun& run)
      : format(run.sampling.srgb && is_8_bit(run.texture.low.format) ? TexelFormat::srgba8
                                                                     : run.texture.low.format),
        compares(run.slots.arguments[static_cast<std::size_t>(Argument::reference)]),
        run_(run),
        is_exact_(run.texture.low.planes == run.texture.high.planes),
        passing_(passing(run.sampling.compare)),
        srgb_(program::srgb_light().data()) {
    const LookUp& what = run.slots.what;
    for (std::size_t i = 0; i < run.slots.channels; ++i) {
      const std::size_t asked = what.kind == LookUp::Kind::gather ? what.channel : i;
      sources[i] = compares ? Swizzle::r : run.sampling.swizzle[asked];
      if (sources[i] > Swizzle::a) continue;
      channels = std::max(channels, static_cast<std::size_t>(sources[i]) + 1);
    }
  }

  /// Starts on a vector of lanes.
  void start(const Range& reference) {
    unbounded = wide = nowhere();
    // OpenGL clamps it for any format, and a GPU may round it to the texture's.
    const Range inside = clamped(reference, between(0, 1));
    if (format == TexelFormat::depth16) {
      reference_ = clamped(widened(inside, real(1.0F / 65535)), between(0, 1));
    } else {
      reference_ = hull(reference, inside);
    }
  }

  /// The lanes in `outside` get the border.
  HWY_NOINLINE void load(const TexelPlace& place, Mask outside, Texel& texel) {
    const Channels low = decode(run_.texture.low, place);
    const Channels high = is_exact_ ? low : decode(run_.texture.high, place);
    for (std::size_t i = 0; i < channels; ++i) {
      texel[i] = {hn::BitCast(df, low[i]), hn::BitCast(df, high[i])};
    }
    if (HWY_UNLIKELY(any(outside))) put_border(outside, texel);
    if (is_integer(format)) return sign_integers(texel);
    // A GPU may make bytes of these first, by rounding or by repeating their bits.
    for (std::size_t i = 0; i < channels && format == TexelFormat::rgb565; ++i) {
      texel[i] = with_bytes_near(texel[i], 0.9F);
    }
    if (is_float(format)) bound_floats(texel);
    if (HWY_UNLIKELY(run_.probe != nullptr)) note_width(texel);
    if (compares) texel[0] = compare(texel[0]);
  }

  /// Whether the next two may stand in for load(), inside a level.
  [[nodiscard]] bool is_plain() const {
    return (compares ? !is_color(format) : is_8_bit(format)) && run_.probe == nullptr;
  }

  HWY_INLINE void load_words(const TexelPlace& place, TexelWords& words) const {
    gather(run_.texture.low, place, words[0]);
    if (!is_exact_) gather(run_.texture.high, place, words[1]);
  }

  /// Gives `use` each channel's number, and the function from TexelWords to its range.
  template <typename Use>
  HWY_INLINE void for_each_channel(const Use& use) const {
    const std::size_t high = is_exact_ ? 0 : 1;
    if (compares) {
      return use(0, [&](const TexelWords& words) TOUCHSTONE_INLINED {
        return compare(float_of({load_row(words[0].data()), load_row(words[high].data())}));
      });
    }
    for (std::size_t i = 0; i < channels; ++i) {
      const auto byte = [&](const LaneWords& words) TOUCHSTONE_INLINED {
        return hn::ShiftRightSame(hn::Load(du, words.data()), static_cast<int>(8 * i)) &
               hn::Set(du, 255);
      };
      const auto by = [&](const auto& decode) TOUCHSTONE_INLINED {
        use(i, [&](const TexelWords& words) TOUCHSTONE_INLINED {
          const Floats low = decode(byte(words[0]));
          return Range{low, high == 0 ? low : decode(byte(words[1]))};
        });
      };
      if (format == TexelFormat::srgba8 && i < 3) {
        by([&](VectorLanes::Words x) TOUCHSTONE_INLINED { return VectorLanes::look_up(srgb_, x); });
      } else {
        by([](VectorLanes::Words x)
               TOUCHSTONE_INLINED { return hn::BitCast(df, Codec::from_steps(x, 255)); });
      }
    }
  }

  /// Some GPUs mix bytes in 8 bits, and so round every time.
  [[nodiscard]] HWY_INLINE Range mix(const Range& from, const Range& to,
                                     const Range& shares) const {
    const Range change{to.low - from.low, to.high - from.high};
    const Range mixed{from.low + hn::Min(change.low * shares.low, change.low * shares.high),
                      from.high + hn::Max(change.high * shares.low, change.high * shares.high)};
    return mixes_bytes_ ? with_bytes_near(mixed, 0.505F) : mixed;
  }

  /// Widens `texel` to hold `other` too.
  HWY_INLINE void join(Texel& texel, const Texel& other) const {
    for (std::size_t i = 0; i < channels; ++i) {
      texel[i] = is_integer(format) ? float_of(hull(bits_of(texel[i]), bits_of(other[i])))
                                    : hull(texel[i], other[i]);
    }
  }

  const TexelFormat format;
  const bool compares;
  std::array<Swizzle, 4> sources{};  ///< Of each result.
  std::size_t channels = 0;          ///< Those of a Texel that are set.
  Mask unbounded = nowhere();        ///< The lanes whose results may be anything in the format.
  Mask wide = nowhere();             ///< With a probe, those that have met a wide texel.

 private:
  using Codec = TexelCodec<VectorLanes>;
  using Channels = Codec::Four;

  // Scalar loads are quicker than gather instructions, and can reach any plane.
  static HWY_INLINE void gather(const program::TextureView& view, const TexelPlace& place,
                                LaneWords& words) {
    LaneWords offsets;
    store_row(place.offset, offsets.data());
    TOUCHSTONE_KEEP_IN_MEMORY(offsets);
    const Word* const* const all = view.planes.data();
    if (const std::int32_t plane = hn::GetLane(place.plane);
        hn::AllTrue(di, place.plane == whole(plane))) {
      const Word* const texels = all[plane];
#pragma GCC unroll 16
      for (std::size_t i = 0; i < lanes; ++i) words[i] = texels[offsets[i]];
      return;
    }
    LaneWords planes;
    store_row(place.plane, planes.data());
    TOUCHSTONE_KEEP_IN_MEMORY(planes);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes; ++i) words[i] = all[planes[i]][offsets[i]];
  }

  [[nodiscard]] HWY_INLINE Channels decode(const program::TextureView& view,
                                           const TexelPlace& place) const {
    const auto count = static_cast<std::int32_t>(texel_words(format));
    Channels texel{hn::Zero(du), hn::Zero(du), hn::Zero(du), hn::Zero(du)};
    for (std::int32_t word = 0; word < count; ++word) {
      LaneWords words;
      gather(view, {place.plane, place.offset * whole(count) + whole(word)}, words);
      texel[word] = hn::Load(du, words.data());
    }
    return Codec::decode(format, texel, srgb_);
  }

  /// A GPU may round the border to the texture's format, either way.
  [[nodiscard]] Range border_range(Floats value) const {
    const Range exact{value, value};
    if (is_integer(format)) return exact;
    if (format == TexelFormat::rgba8) return with_bytes_near(exact, 0.99F);
    Floats step = real(format == TexelFormat::rgb565 ? 1.0F / 31 : 1.0F / 65535);
    if (format == TexelFormat::srgba8) step = hn::Max(srgb_step(value), real(1.0F / 255));
    if (is_float(format))
      step = hn::Abs(value) * real(format == TexelFormat::rg11b10f ? 0x1p-5F : 0x1p-10F);
    return pick(hn::Or(value == real(0), value == real(1)), exact, widened(exact, step));
  }

  void put_border(Mask outside, Texel& texel) const {
    const program::FourWords border = program::border_channels(format, run_.sampling);
    for (std::size_t i = 0; i < channels; ++i) {
      texel[i] = pick(outside, border_range(hn::BitCast(df, hn::Set(du, border[i]))), texel[i]);
    }
  }

  void sign_integers(Texel& texel) const {
    for (std::size_t i = 0; i < channels; ++i) {
      const WordRange x = bits_of(texel[i]);
      texel[i] = float_of(pick(where(x.high < x.low), any_word(), x));
    }
  }

  /// Keeps infinities and NaN out of the filter.
  HWY_INLINE void bound_floats(Texel& texel) {
    for (std::size_t i = 0; i < channels; ++i) {
      const Mask usable = hn::Abs(texel[i].low) + hn::Abs(texel[i].high) < real(0x1p126F);
      unbounded = hn::Or(unbounded, hn::Not(usable));
      if (run_.probe != nullptr) wide = hn::Or(wide, hn::Not(usable));
      texel[i] = pick(usable, texel[i], between(0, 0));
    }
  }

  void note_width(const Texel& texel) {
    for (std::size_t i = 0; i < channels; ++i) {
      const Floats scale = hn::Max(least_magnitude(texel[i]), real(1));
      wide = hn::Or(wide, texel[i].high - texel[i].low > scale * real(wide_share));
    }
  }

  [[nodiscard]] HWY_INLINE Range compare(const Range& depth) const {
    Range result = between(1, 0);
    const auto allow = [&](Mask possible, bool passes) HWY_ATTR {
      const float value = passes ? 1 : 0;
      result = pick(possible, hull(result, between(value, value)), result);
    };
    allow(reference_.low < depth.high, passing_.less);
    allow(hn::And(reference_.low <= depth.high, depth.low <= reference_.high), passing_.equal);
    allow(reference_.high > depth.low, passing_.greater);
    return result;
  }

  const LookUpRun& run_;
  bool is_exact_;
  bool mixes_bytes_ = run_.latitude.mixes_bytes && !compares &&
                      (format == TexelFormat::rgba8 || format == TexelFormat::rgb565);
  Orderings passing_;
  const float* srgb_;
  Range reference_ = anything();
};
