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
HWY_INLINE Integers within(Integers x, Integers last) {
  return hn::Min(hn::Max(x, whole(0)), last);
}
HWY_INLINE Floats floats_at(const Word* words, std::size_t lane) {
  return hn::BitCast(df, hn::Load(du, words + lane));
}
HWY_INLINE Integers integers_at(const Word* words, std::size_t lane) {
  return words != nullptr ? hn::BitCast(di, hn::Load(du, words + lane)) : whole(0);
}

/// An integer for each lane. One that is *even*, or the same in all, is stored for one vector only.
class Varied {
 public:
  [[nodiscard]] bool is_even() const { return reach_ == 0; }
  [[nodiscard]] int at(std::size_t lane) const { return row_.values[lane & reach_]; }
  HWY_INLINE Integers operator()(std::size_t lane) const { return row_(lane & reach_); }

  HWY_INLINE void set_even(int value) {
    row_.set(0, whole(value));
    reach_ = 0;
  }
  /// To be filled by the caller.
  Row<std::int32_t>& row() {
    reach_ = ~std::size_t{0};
    return row_;
  }

 private:
  Row<std::int32_t> row_;
  std::size_t reach_ = 0;
};

/// NaN gives 0, which lies from `least` to `most`.
HWY_INLINE Floats limited(Floats x, Floats least, Floats most) {
  return hn::Min(hn::Max(hn::IfThenElseZero(x == x, x), least), most);
}
HWY_INLINE Floats limited(Floats x, float most = 0x1p24F) {
  return limited(x, real(-most), real(most));
}

/// With ties to even, for a size under 2^31.
HWY_INLINE Integers nearest(Floats x) { return native::nearest(x); }

/// What one call is about.
struct Request {
  const TextureView& texture;
  const Sampling& sampling;
  const LookUp& what;
  const LookUpLanes& block;
  TexelFormat format =
      sampling.srgb && is_8_bit(texture.format) ? TexelFormat::srgba8 : texture.format;
  bool crosses_edges =
      is(TextureShape::cube) && sampling.seamless && what.kind != LookUp::Kind::fetch;
  bool has_border =
      !crosses_edges && (address(0) == Address::border || address(1) == Address::border ||
                         (axes() == 3 && address(2) == Address::border));
  bool compares = block[Argument::reference] != nullptr;

  [[nodiscard]] const Word* argument(Argument first, int axis = 0) const {
    return block[static_cast<Argument>(static_cast<int>(first) + axis)];
  }
  [[nodiscard]] bool is(TextureShape shape) const { return texture.shape == shape; }
  /// The axes that coordinates run along, once a cube's direction is on its face.
  [[nodiscard]] int axes() const { return is(TextureShape::volume) ? 3 : 2; }
  [[nodiscard]] Address address(int axis) const {
    if (what.kind == LookUp::Kind::fetch) return Address::clamp;
    if (crosses_edges) return Address::border;
    return axis == 0 ? sampling.address.u : (axis == 1 ? sampling.address.v : sampling.address_w);
  }
  [[nodiscard]] int extent(int axis) const {
    const TextureView::Level& base = texture.levels[0];
    return axis == 0 ? base.size.width : (axis == 1 ? base.size.height : base.layers);
  }
};

struct Places {
  std::array<const Word*, 3> coordinates;  ///< Not yet limited.
  Varied layer;                            ///< Of an array or cube.
  /// The changes of the coordinates to the right, then down. Only if the look-up has gradients.
  std::array<std::array<const Word*, 3>, 2> gradients;
  // What those point to, where they are not the look-up's own.
  std::array<Row<Word>, 2> moved;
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
    return native::truncated(major(real(0), real(2), real(4)) + real(0.5F) - sign * real(0.5F));
  }

  VectorLanes::Mask along_z, along_y;
  Floats sign;
};

inline void place_on_faces(const Request& request, Places& places) {
  const bool has_layers = !places.layer.is_even();
  Row<std::int32_t>& layers = places.layer.row();
  for (std::size_t i = 0; i < request.block.count; i += lanes) {
    const auto direction = [&](int axis) HWY_ATTR {
      return limited(floats_at(request.argument(Argument::x, axis), i), 0x1p126F);
    };
    FaceChoice choice(direction(0), direction(1), direction(2));
    OnFace at = choice.turn(direction(0), direction(1), direction(2));
    const Floats right = limited(at.right / at.forward);
    const Floats down = limited(at.down / at.forward);
    places.moved[0].set(i, hn::BitCast(du, right * real(0.5F) + real(0.5F)));
    places.moved[1].set(i, hn::BitCast(du, down * real(0.5F) + real(0.5F)));
    layers.set(i, has_layers ? layers(i) * whole(6) + choice.face() : choice.face());
    for (int way = 0; way < 2 && places.gradients[0][0] != nullptr; ++way) {
      const auto& given = places.gradients[way];
      OnFace change =
          choice.turn(floats_at(given[0], i), floats_at(given[1], i), floats_at(given[2], i));
      const Floats scale = real(0.5F) / at.forward;
      auto& [across, along] = places.face_gradients[way];
      across.set(i, hn::BitCast(du, (change.right - right * change.forward) * scale));
      along.set(i, hn::BitCast(du, (change.down - down * change.forward) * scale));
    }
  }
  places.coordinates = {places.moved[0].values.data(), places.moved[1].values.data()};
  for (int way = 0; way < 2 && places.gradients[way][0] != nullptr; ++way) {
    const auto& [across, along] = places.face_gradients[way];
    places.gradients[way] = {across.values.data(), along.values.data()};
  }
}

inline void find_places(const Request& request, bool with_gradients, Places& places) {
  const bool is_cube = request.is(TextureShape::cube);
  places.layer.set_even(0);
  if (const Word* const given = request.argument(Argument::layer)) {
    const auto layer_count = request.extent(2) / (is_cube ? 6 : 1);
    const Floats last = real(static_cast<float>(layer_count - 1));
    Row<std::int32_t>& layers = places.layer.row();
    for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
      layers.set(i, nearest(limited(floats_at(given, i), real(0), last)));
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    places.coordinates[axis] = request.argument(Argument::x, axis);
    places.gradients[0][axis] = with_gradients ? request.argument(Argument::x_by_x, axis) : nullptr;
    places.gradients[1][axis] = with_gradients ? request.argument(Argument::x_by_y, axis) : nullptr;
  }
  if (is_cube) place_on_faces(request, places);
}

struct Details {
  Row<float> squares;              ///< Of the longer gradient, in texels, for each tap.
  float greatest_square = 0;       ///< Among the active lanes.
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

/// The squared length of a gradient, in texels.
template <int axes>
class SquaredLength {
 public:
  HWY_INLINE SquaredLength(const Request& request, const std::array<const Word*, 3>& gradient)
      : gradient_(gradient), extents_{extent(request, 0), extent(request, 1), extent(request, 2)} {}

  HWY_INLINE Floats operator()(std::size_t i) const {
    const auto squared = [&](int axis) TOUCHSTONE_INLINED {
      const Floats texels = floats_at(gradient_[axis], i) * extents_[axis];
      return texels * texels;
    };
    Floats sum = squared(0) + squared(1);
    if constexpr (axes == 3) sum = sum + squared(2);
    return hn::IfThenElse(sum < real(0x1p100F), sum, real(0x1p100F));
  }

 private:
  static HWY_INLINE Floats extent(const Request& request, int axis) {
    return real(static_cast<float>(request.extent(axis)));
  }

  std::array<const Word*, 3> gradient_;
  std::array<Floats, 3> extents_;
};

template <int axes, bool is_anisotropic>
void measure_gradients(const Request& request, const Places& places, Details& details) {
  const auto& gradients = places.gradients;
  SquaredLength<axes> to_the_right(request, gradients[0]);
  SquaredLength<axes> downward(request, gradients[1]);
  const Word* const active = request.argument(Argument::active);
  Floats most_taps = real(1);
  Floats greatest = real(0);
  for (std::size_t i = 0, count = request.block.count; i < count; i += lanes) {
    const Floats across = to_the_right(i);
    const Floats down = downward(i);
    Floats longer = hn::Max(across, down);
    if constexpr (is_anisotropic) {
      const Floats ratio = hn::Sqrt(longer / hn::Max(hn::Min(across, down), real(1)));
      // A hair less keeps rounding errors from adding a tap.
      const Floats wanted = hn::Neg(VectorLanes::floor(real(1.0F / 64) - ratio));
      const Floats taps =
          hn::Min(hn::Max(wanted, real(1)), real(static_cast<float>(request.sampling.anisotropy)));
      details.taps.set(i, taps);
      longer = longer / (taps * taps);
      for (int axis = 0; axis < 2; ++axis) {
        details.line[axis].set(
            i, limited(hn::IfThenElse(across < down, floats_at(gradients[1][axis], i),
                                      floats_at(gradients[0][axis], i))));
      }
      most_taps = hn::Max(most_taps, hn::And(taps, floats_at(active, i)));
    }
    details.squares.set(i, longer);
    greatest = hn::Max(greatest, hn::And(longer, floats_at(active, i)));
  }
  details.greatest_square = hn::GetLane(hn::MaxOfLanes(df, greatest));
  if (is_anisotropic)
    details.most_taps = static_cast<int>(hn::GetLane(hn::MaxOfLanes(df, most_taps)));
}

inline void measure_gradients(const Request& request, const Places& places, Details& details) {
  if (request.axes() == 3) return measure_gradients<3, false>(request, places, details);
  const bool is_anisotropic = request.sampling.anisotropy > 1 && !request.is(TextureShape::cube) &&
                              !is_integer(request.format) &&
                              request.sampling.filter.minify == TexelFilter::linear;
  (is_anisotropic ? measure_gradients<2, true> : measure_gradients<2, false>)(request, places,
                                                                              details);
}

/// Gives each lane's detail, before it is clamped. Without a level, the gradients are measured.
HWY_INLINE auto unclamped_details(const Request& request, const Details& details) {
  return [&details, level = request.argument(Argument::level),
          bias = request.argument(Argument::bias),
          level_bias = real(request.sampling.filter.level_bias)](std::size_t i) TOUCHSTONE_INLINED {
    const Floats base =
        level != nullptr ? limited(floats_at(level, i)) : half_log2(details.squares(i));
    return base +
           (bias != nullptr ? limited(level_bias + limited(floats_at(bias, i)), 16) : level_bias);
  };
}
