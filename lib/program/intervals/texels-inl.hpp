// Loads the range of one texel for each lane. A part of look_up.cpp.

using Texel = std::array<Range, 4>;

/// Which texel each lane reads. It lies inside its plane.
struct TexelPlace {
  Integers plane;
  Integers offset;
};

/// A texel's channels as a filter takes them: decoded, or compared.
class TexelLoader {
 public:
  explicit TexelLoader(const LookUpRun& run)
      : format(run.sampling.srgb && is_8_bit(run.texture.low.format) ? TexelFormat::srgba8
                                                                     : run.texture.low.format),
        compares(run.slots.arguments[static_cast<std::size_t>(Argument::reference)]),
        run_(run),
        is_exact_(run.texture.low.planes == run.texture.high.planes),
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
    if (is_float(format)) bound_floats(texel);
    if (HWY_UNLIKELY(run_.probe != nullptr)) note_width(texel);
    if (compares) texel[0] = compare(texel[0]);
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
  using Channels = TexelCodec<VectorLanes>::Four;

  // Scalar loads are quicker than gather instructions, and can reach any plane.
  [[nodiscard]] HWY_INLINE Channels decode(const program::TextureView& view,
                                           const TexelPlace& place) const {
    alignas(64) std::array<Word, lanes> planes;
    alignas(64) std::array<Word, lanes> offsets;
    alignas(64) std::array<Word, lanes> loaded;
    const std::size_t words = texel_words(format);
    store_row(place.plane, planes.data());
    store_row(place.offset * whole(static_cast<std::int32_t>(words)), offsets.data());
    const Word* const* const all = view.planes.data();
    Channels texel{hn::Zero(du), hn::Zero(du), hn::Zero(du), hn::Zero(du)};
    for (std::size_t word = 0; word < words; ++word) {
      for (std::size_t i = 0; i < lanes; ++i) loaded[i] = all[planes[i]][offsets[i] + word];
      texel[word] = hn::Load(du, loaded.data());
    }
    return TexelCodec<VectorLanes>::decode(format, texel, srgb_);
  }

  void put_border(Mask outside, Texel& texel) const {
    const program::FourWords border = program::border_channels(format, run_.sampling);
    for (std::size_t i = 0; i < channels; ++i) {
      const Floats value = hn::BitCast(df, hn::Set(du, border[i]));
      // A GPU may round it to the format.
      const Floats error = real(is_8_bit(format) ? 0.5F / 255 : 0) *
                           hn::IfThenZeroElse(value == round_down(value), real(1));
      const Range range = is_8_bit(format) ? widened({value, value}, error) : Range{value, value};
      texel[i] = pick(outside, range, texel[i]);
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
    const Orderings pass = passing(run_.sampling.compare);
    Range result = between(1, 0);
    const auto allow = [&](Mask possible, bool passes) HWY_ATTR {
      const float value = passes ? 1 : 0;
      result = pick(possible, hull(result, between(value, value)), result);
    };
    allow(reference_.low < depth.high, pass.less);
    allow(hn::And(reference_.low <= depth.high, depth.low <= reference_.high), pass.equal);
    allow(reference_.high > depth.low, pass.greater);
    return result;
  }

  const LookUpRun& run_;
  bool is_exact_;
  const float* srgb_;
  Range reference_ = anything();
};
