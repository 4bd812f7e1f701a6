// Where a block's look-ups fall: on which layer, at which detail, and with how many taps.
// A part of look_up_kernel.cpp.

using Floats = VectorLanes::Floats;
using Words = VectorLanes::Words;
using Integers = hn::Vec<decltype(di)>;
using Codec = TexelCodec<VectorLanes>;

/// A value for each lane of a block.
template <typename Lane>
struct alignas(64) Row {
  HWY_INLINE auto operator()(std::size_t lane) const {
    return hn::Load(hn::ScalableTag<Lane>(), &values[lane]);
  }
  HWY_INLINE void set(std::size_t lane, hn::Vec<hn::ScalableTag<Lane>> vector) {
    hn::Store(vector, hn::ScalableTag<Lane>(), &values[lane]);
  }

  std::array<Lane, block_lanes> values;
};

HWY_INLINE Floats real(float value) { return hn::Set(df, value); }
HWY_INLINE Integers whole(int value) { return hn::Set(di, value); }
HWY_INLINE Floats floats_at(const Word* words, std::size_t lane) {
  return hn::BitCast(df, hn::Load(du, words + lane));
}
HWY_INLINE Integers integers_at(const Word* words, std::size_t lane) {
  return words != nullptr ? hn::BitCast(di, hn::Load(du, words + lane)) : whole(0);
}

/// NaN gives 0, which lies from `least` to `most`.
HWY_INLINE Floats limited(Floats x, Floats least, Floats most) {
  return hn::Min(hn::Max(hn::IfThenElseZero(x == x, x), least), most);
}
HWY_INLINE Floats limited(Floats x, float most = 0x1p24F) {
  return limited(x, real(-most), real(most));
}

/// With ties to even, for a size under 2^31.
HWY_INLINE Integers nearest(Floats x) { return hn::ConvertTo(di, VectorLanes::round_even(x)); }

/// What one call is about.
struct Request {
  const TextureView& texture;
  const Sampling& sampling;
  const LookUp& what;
  const LookUpLanes& block;
  TexelFormat format =
      sampling.srgb && is_8_bit(texture.format) ? TexelFormat::srgba8 : texture.format;

  [[nodiscard]] const Word* argument(Argument first, int axis = 0) const {
    return block[static_cast<Argument>(static_cast<int>(first) + axis)];
  }
  [[nodiscard]] bool is(TextureShape shape) const { return texture.shape == shape; }
  /// The axes that coordinates run along, once a cube's direction is on its face.
  [[nodiscard]] int axes() const { return is(TextureShape::volume) ? 3 : 2; }
  [[nodiscard]] int extent(int axis) const {
    const TextureView::Level& base = texture.levels[0];
    return std::array{base.size.width, base.size.height, base.layers}[axis];
  }
};

struct Places {
  std::array<Row<float>, 3> coordinates;  ///< Finite.
  Row<std::int32_t> layer;                ///< Of an array or cube.
  /// The changes of the coordinates to the right, then down. Only if the look-up has gradients.
  std::array<std::array<const Word*, 3>, 2> gradients;
  std::array<std::array<Row<Word>, 2>, 2> face_gradients;
};

/// A direction or its change, along the right, down and forward of each lane's face.
struct OnFace {
  Floats right, down, forward;
};

struct FaceChoice {
  HWY_INLINE FaceChoice(Floats x, Floats y, Floats z)
      : along_z(hn::And(hn::Ge(hn::Abs(z), hn::Abs(x)), hn::Ge(hn::Abs(z), hn::Abs(y)))),
        along_y(hn::AndNot(along_z, hn::Ge(hn::Abs(y), hn::Abs(x)))),
        sign(hn::IfThenElse(major(x, y, z) < real(0), real(-1), real(1))) {}

  [[nodiscard]] HWY_INLINE Floats major(Floats x, Floats y, Floats z) const {
    return hn::IfThenElse(along_z, z, hn::IfThenElse(along_y, y, x));
  }
  /// As face_axes has it.
  [[nodiscard]] HWY_INLINE OnFace turn(Floats x, Floats y, Floats z) const {
    return {hn::IfThenElse(along_y, x, sign * hn::IfThenElse(along_z, x, hn::Neg(z))),
            hn::IfThenElse(along_y, sign * z, hn::Neg(y)), sign * major(x, y, z)};
  }
  [[nodiscard]] HWY_INLINE Integers face() const {
    return hn::ConvertTo(di, major(real(0), real(2), real(4)) + real(0.5F) - sign * real(0.5F));
  }

  VectorLanes::Mask along_z, along_y;
  Floats sign;
};

void place_on_faces(const Request& request, Places& places) {
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const auto direction = [&](int axis) HWY_ATTR {
      return limited(floats_at(request.argument(Argument::x, axis), i), 0x1p126F);
    };
    const FaceChoice choice(direction(0), direction(1), direction(2));
    const OnFace at = choice.turn(direction(0), direction(1), direction(2));
    const Floats right = limited(at.right / at.forward);
    const Floats down = limited(at.down / at.forward);
    places.coordinates[0].set(i, right * real(0.5F) + real(0.5F));
    places.coordinates[1].set(i, down * real(0.5F) + real(0.5F));
    places.layer.set(i, places.layer(i) * whole(6) + choice.face());
    for (int way = 0; way < 2 && places.gradients[0][0] != nullptr; ++way) {
      const auto& given = places.gradients[way];
      const OnFace change =
          choice.turn(floats_at(given[0], i), floats_at(given[1], i), floats_at(given[2], i));
      const Floats scale = real(0.5F) / at.forward;
      auto& [across, along] = places.face_gradients[way];
      across.set(i, hn::BitCast(du, (change.right - right * change.forward) * scale));
      along.set(i, hn::BitCast(du, (change.down - down * change.forward) * scale));
    }
  }
  for (int way = 0; way < 2 && places.gradients[way][0] != nullptr; ++way) {
    const auto& [across, along] = places.face_gradients[way];
    places.gradients[way] = {across.values.data(), along.values.data()};
  }
}

void find_places(const Request& request, Places& places) {
  const std::size_t count = request.block.count;
  const bool is_cube = request.is(TextureShape::cube);
  const Word* const layers = request.argument(Argument::layer);
  const Floats last = real(static_cast<float>(request.extent(2) / (is_cube ? 6 : 1) - 1));
  for (std::size_t i = 0; i < count; i += lanes) {
    places.layer.set(
        i, layers != nullptr ? nearest(limited(floats_at(layers, i), real(0), last)) : whole(0));
  }
  for (int axis = 0; axis < 3; ++axis) {
    places.gradients[0][axis] = request.argument(Argument::x_by_x, axis);
    places.gradients[1][axis] = request.argument(Argument::x_by_y, axis);
  }
  if (is_cube) return place_on_faces(request, places);
  for (int axis = 0; axis < request.axes(); ++axis) {
    const Word* const given = request.argument(Argument::x, axis);
    for (std::size_t i = 0; i < count; i += lanes) {
      places.coordinates[axis].set(i, limited(floats_at(given, i)));
    }
  }
}

struct Details {
  Row<float> unclamped;
  Row<float> detail;
  int most_taps = 1;               ///< Among the active lanes.
  Row<float> taps;                 ///< Only with anisotropy, like the next.
  std::array<Row<float>, 2> line;  ///< The longer gradient, along which the taps lie.
};

/// Half the logarithm of a finite number that is not negative, by the fixed stages' cubic.
HWY_INLINE Floats half_log2(Floats x) {
  const Integers bits = hn::BitCast(di, x) - whole(127 << 23);
  const Floats t = hn::ConvertTo(df, bits & whole((1 << 23) - 1)) * real(0x1p-23F);
  return hn::ConvertTo(df, hn::ShiftRight<23>(bits)) * real(0.5F) +
         t * (real(23323) + t * (real(-9631) + t * real(2692))) * real(0x1p-15F);
}

void measure_gradients(const Request& request, const Places& places, Details& details) {
  const Sampling& sampling = request.sampling;
  const bool is_anisotropic = sampling.anisotropy > 1 && request.axes() == 2 &&
                              !request.is(TextureShape::cube) && !is_integer(request.format) &&
                              sampling.filter.minify == TexelFilter::linear;
  const auto& gradients = places.gradients;
  const int axes = request.axes();
  std::array<float, 3> extents{};
  for (int axis = 0; axis < 3; ++axis) extents[axis] = static_cast<float>(request.extent(axis));
  Floats most_taps = real(1);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const auto squared_length = [&](int way) HWY_ATTR {
      Floats sum = real(0);
      for (int axis = 0; axis < axes; ++axis) {
        const Floats texels = floats_at(gradients[way][axis], i) * real(extents[axis]);
        sum = sum + texels * texels;
      }
      return hn::IfThenElse(sum < real(0x1p100F), sum, real(0x1p100F));
    };
    const Floats across = squared_length(0);
    const Floats down = squared_length(1);
    Floats longer = hn::Max(across, down);
    if (is_anisotropic) {
      const Floats ratio = hn::Sqrt(longer / hn::Max(hn::Min(across, down), real(1)));
      // A hair less keeps rounding errors from adding a tap.
      const Floats wanted = hn::Neg(VectorLanes::floor(real(1.0F / 64) - ratio));
      const Floats taps =
          hn::Min(hn::Max(wanted, real(1)), real(static_cast<float>(sampling.anisotropy)));
      details.taps.set(i, taps);
      longer = longer / (taps * taps);
      for (int axis = 0; axis < 2; ++axis) {
        details.line[axis].set(
            i, limited(hn::IfThenElse(across < down, floats_at(gradients[1][axis], i),
                                      floats_at(gradients[0][axis], i))));
      }
      most_taps =
          hn::Max(most_taps, hn::And(taps, floats_at(request.argument(Argument::active), i)));
    }
    details.unclamped.set(i, half_log2(longer));
  }
  details.most_taps = static_cast<int>(hn::GetLane(hn::MaxOfLanes(df, most_taps)));
}

void find_details(const Request& request, const Places& places, Details& details) {
  const Word* const level = request.argument(Argument::level);
  const Word* const bias = request.argument(Argument::bias);
  const Filter& filter = request.sampling.filter;
  if (level == nullptr) measure_gradients(request, places, details);
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const Floats base = level != nullptr ? limited(floats_at(level, i)) : details.unclamped(i);
    Floats added = real(filter.level_bias);
    if (bias != nullptr) added = limited(added + limited(floats_at(bias, i)), 16);
    const Floats sum = base + added;
    details.unclamped.set(i, sum);
    details.detail.set(i, hn::Min(hn::Max(sum, real(filter.min_level)), real(filter.max_level)));
  }
}
