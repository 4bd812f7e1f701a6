// Where on a cube a GPU may read, and at which levels of detail. A part of look_up.cpp.

using Vector = std::array<Range, 3>;

/// A look-up's coordinates, and their changes to the right and down.
struct Coordinates {
  Vector at;
  std::array<Vector, 2> changes;
  Floats detail_error;  ///< In levels.
};

HWY_NOINLINE inline Range product(const Range& a, const Range& b) { return a * b; }
HWY_NOINLINE inline Range difference(const Range& a, const Range& b) { return a - b; }

HWY_INLINE Range along(const Vector& vector, program::SignedAxis axis) {
  return axis.sign > 0 ? vector[axis.axis] : -vector[axis.axis];
}

HWY_INLINE program::SignedAxis forward_of(int face) { return {face / 2, face % 2 == 0 ? 1 : -1}; }

/// How far forward a direction may reach if it is on a face. That is empty where it cannot be.
HWY_INLINE Range reach_on_face(const Vector& direction, int face) {
  const auto [right, down] = program::face_axes[face];
  const Range forward = along(direction, forward_of(face));
  const Floats sideways =
      hn::Max(least_magnitude(direction[right.axis]), least_magnitude(direction[down.axis]));
  // Some GPUs choose the face by the leading bits alone.
  return {hn::Max(forward.low, sideways * real(1 - 0x1p-12F)), forward.high};
}

HWY_NOINLINE inline Coordinates on_face(const Coordinates& given, int face, const Range& reach,
                                        bool has_changes) {
  const Range per_reach = reciprocal(reach);
  const Range zero = between(0, 0);
  const auto halved = [](const Range& x, float added) HWY_ATTR {
    return Range{x.low * real(0.5F) + real(added), x.high * real(0.5F) + real(added)};
  };
  Coordinates found{{zero, zero, zero}, {{{zero, zero, zero}, {zero, zero, zero}}}, real(0)};
  for (std::size_t i = 0; i < 2; ++i) {
    const program::SignedAxis axis = program::face_axes[face][i];
    const Range at = clamped(product(along(given.at, axis), per_reach), between(-1, 1));
    found.at[i] = halved(at, 0.5F);
    for (std::size_t way = 0; way < 2 && has_changes; ++way) {
      const Vector& change = given.changes[way];
      const Range turn = product(at, along(change, forward_of(face)));
      found.changes[way][i] = halved(product(difference(along(change, axis), turn), per_reach), 0);
    }
  }
  if (!has_changes) return found;
  // A GPU may take the changes between places on the face, or at another pixel of the quad.
  Floats most = real(0);
  for (const Vector& change : given.changes) {
    for (const Range& part : change) most = hn::Max(most, magnitude(part));
  }
  const Floats turn = hn::Min(most, real(1e9F)) * hn::Min(magnitude(per_reach), real(1e9F));
  found.detail_error = real(0.25F) + Exact::log2(real(1) + turn * real(2)) * real(2);
  return found;
}

/// The size of a pixel in level 0, in texels. No length is 0 or infinite.
class PixelShape {
 public:
  HWY_INLINE PixelShape(const Coordinates& coordinates, const program::TextureView& view) {
    const program::TextureView::Level& base = view.levels[0];
    const std::array sides{base.size.width, base.size.height, base.layers};
    const std::size_t axes = view.shape == TextureShape::volume ? 3 : 2;
    Range right_squared = between(1e-20F, 1e-20F);
    Range down_squared = right_squared;
    std::array<Floats, 2> diagonals{real(1e-20F), real(1e-20F)};
    for (std::size_t i = 0; i < axes; ++i) {
      const Floats side = real(static_cast<float>(sides[i]));
      for (std::size_t way = 0; way < 2; ++way) {
        const Range& change = coordinates.changes[way][i];
        sides_[way][i] = clamped({change.low * side, change.high * side}, between(-1e9F, 1e9F));
        const Floats least = least_magnitude(sides_[way][i]);
        const Floats most = magnitude(sides_[way][i]);
        Range& sum = way == 0 ? right_squared : down_squared;
        sum = {sum.low + least * least, sum.high + most * most};
      }
      const Range& right = sides_[0][i];
      const Range& down = sides_[1][i];
      const Floats falling = magnitude({right.low + down.low, right.high + down.high});
      const Floats rising = magnitude({right.low - down.high, right.high - down.low});
      diagonals = {diagonals[0] + falling * falling, diagonals[1] + rising * rising};
    }
    longer_squared_ = {hn::Max(right_squared.low, down_squared.low),
                       hn::Max(right_squared.high, down_squared.high)};
    diagonal_squared_ = hn::Max(diagonals[0], diagonals[1]);
  }

  /// The logarithm of the length that a GPU may find for the pixel.
  [[nodiscard]] HWY_INLINE Range detail(const Latitude& latitude) const {
    // Some GPUs measure the diagonals too. Where one is twice as long as the sides, a quarter more
    // than lod_above is allowed.
    const Floats by_diagonal = half_log2(diagonal_squared_) + real(1.25F * latitude.lod_above - 1);
    return {half_log2(longer_squared_.low) - real(latitude.lod_below),
            hn::Max(half_log2(longer_squared_.high) + real(latitude.lod_above), by_diagonal)};
  }

  /// The most taps that an anisotropic filter may take. A texture that is magnified, with its bias
  /// and without, gets one, unless the driver is free to take more.
  [[nodiscard]] HWY_INLINE Floats taps(int anisotropy, Floats bias,
                                       const Latitude& latitude) const {
    const Floats area = least_magnitude(
        difference(product(sides_[0][0], sides_[1][1]), product(sides_[0][1], sides_[1][0])));
    const Floats length_squared = hn::Max(longer_squared_.high, diagonal_squared_ * real(0.5F));
    // Some GPUs take them in pairs.
    const Floats pairs = round_up(length_squared / area * real(0.5F));
    const Floats most = real(static_cast<float>(anisotropy));
    const Mask is_magnified = half_log2(length_squared) + hn::Max(bias, real(0)) < real(0.02F);
    const Floats taps = pick(pairs + pairs < most, pairs + pairs, most);
    return latitude.spreads_magnified ? taps : pick(is_magnified, real(1), taps);
  }

  /// The logarithm of the least length that each of that many taps may get.
  [[nodiscard]] HWY_INLINE Floats detail_of_tap(Floats taps) const {
    return half_log2(longer_squared_.low / (taps * taps));
  }

 private:
  static HWY_INLINE Floats half_log2(Floats x) { return Exact::log2(x) * real(0.5F); }

  std::array<Vector, 2> sides_;
  Range longer_squared_;
  Floats diagonal_squared_;
};
