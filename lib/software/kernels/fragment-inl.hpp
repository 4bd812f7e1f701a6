// What both layouts of fragments compute alike: depth and weights from exact edge functions, and
// the tests.
//
// A layout (packed-inl.hpp, runs-inl.hpp) decides which fragments share a vector. The later stages
// see it through six members: size(); first_triangle(); touches(mask of triangles);
// has_one(color); records(at); and for_each(prepare), where prepare(reader) gives a function to
// call with each vector's position.
#if defined(TOUCHSTONE_SOFTWARE_FRAGMENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_FRAGMENT_INL
#undef TOUCHSTONE_SOFTWARE_FRAGMENT_INL
#else
#define TOUCHSTONE_SOFTWARE_FRAGMENT_INL
#endif

#include "software/kernels/setup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// The three edge functions, each the float nearest to the double nearest to its integer.
using EdgeValues = std::array<Floats, 3>;

template <typename Reader>
HWY_INLINE Ints edge_at(const EdgeColumns& edge, const Reader& read, Ints records) {
  return read(edge.at_corner) + read(edge.per_x) * record_x(records) +
         read(edge.per_y) * record_y(records);
}

/// Inside a triangle that is not wide each lies between 0 and the area, so wrapping lost nothing.
HWY_INLINE EdgeValues edge_values(Ints area, Ints second, Ints third) {
  return {to_float(area - second - third), to_float(second), to_float(third)};
}

template <typename Reader>
HWY_INLINE EdgeValues edges_at(const Batch& batch, const Reader& read, Ints records) {
  return edge_values(read(batch.area), edge_at(batch.edges[0], read, records),
                     edge_at(batch.edges[1], read, records));
}

/// Depths are the bits of floats. Clamping them as integers leaves no -0.
class DepthPlane {
 public:
  template <typename Reader>
  HWY_INLINE DepthPlane(const Batch& batch, const Reader& read)
      : first_(read(batch.depth.first)),
        to_second_(read(batch.depth.to_second)),
        to_third_(read(batch.depth.to_third)) {}

  /// From the same three numbers of one triangle.
  HWY_INLINE explicit DepthPlane(const std::array<float, 3>& depth)
      : first_(splat(depth[0])), to_second_(splat(depth[1])), to_third_(splat(depth[2])) {}

  /// The first corner's, which is the depth everywhere if that is_constant.
  [[nodiscard]] HWY_INLINE Ints first() const { return clamped(first_); }

  HWY_INLINE Ints operator()(const EdgeValues& edges) const {
    return clamped(first_ + (to_second_ * edges[1] + to_third_ * edges[2]));
  }

 private:
  static HWY_INLINE Ints clamped(Floats depth) {
    return hn::Clamp(bits_of(depth), hn::Zero(di), bits_of(splat(1.0F)));
  }

  Floats first_;
  Floats to_second_;
  Floats to_third_;
};

template <typename T>
bool is_constant(const Interpolant<T>& values, int triangle) {
  return values.to_second[triangle] == 0 && values.to_third[triangle] == 0;
}

/// Holds the triangle's depths.
inline DepthRange depth_range(const Batch& batch, int triangle) {
  return {std::clamp(batch.least_depth[triangle], 0.0F, 1.0F),
          std::clamp(batch.greatest_depth[triangle], 0.0F, 1.0F)};
}

/// Whether every depth of `a` is greater than every one of `b`.
inline bool is_above(DepthRange a, DepthRange b) {
  // The margin covers denormal depths, whose rounding is not relative.
  return a.least > b.greatest + 0x1p-80F;
}

/// The corners' weights are their shares, scaled to sum to 1. The shares have one sign, so no
/// sliver or perspective makes them cancel.
class Shares {
 public:
  /// Without perspective they are the edge functions, and Batch::affine_scale scales them.
  HWY_INLINE explicit Shares(const EdgeValues& edges) : shares_(edges) {}

  HWY_INLINE Shares(const EdgeValues& edges, const PerCorner<Floats>& rhw)
      : shares_{edges[0] * rhw[0], edges[1] * rhw[1], edges[2] * rhw[2]} {}

  [[nodiscard]] HWY_INLINE Floats total() const { return shares_[0] + shares_[1] + shares_[2]; }
  [[nodiscard]] HWY_INLINE Floats perspective_scale() const { return splat(1.0F) / total(); }

  /// What they are to be divided by, for triangles that are not wide, with or without perspective.
  template <typename Reader>
  [[nodiscard]] HWY_INLINE Floats total(const Batch& batch, const Reader& read) const {
    return select(read(batch.affine_scale) == hn::Zero(df), total(), to_float(read(batch.area)));
  }

  /// Of the second and third corners.
  [[nodiscard]] HWY_INLINE std::array<Floats, 2> weights(Floats scale) const {
    return {shares_[1] * scale, shares_[2] * scale};
  }

  HWY_INLINE void store_weights(Floats scale, Fragments& fragments, int at) const {
    auto both = weights(scale);
    store(both[0], fragments.weight1[at]);
    store(both[1], fragments.weight2[at]);
  }

 private:
  PerCorner<Floats> shares_;
};

template <typename Reader>
HWY_INLINE PerCorner<Floats> read_rhw(const Batch& batch, const Reader& read) {
  return {read(batch.rhw[0]), read(batch.rhw[1]), read(batch.rhw[2])};
}

/// A texture coordinate or a varying, across triangles.
struct FloatPlane {
  template <typename Reader>
  HWY_INLINE FloatPlane(const Interpolant<float>& values, const Reader& read)
      : first(read(values.first)),
        to_second(read(values.to_second)),
        to_third(read(values.to_third)) {}

  HWY_INLINE Floats operator()(Floats weight1, Floats weight2) const {
    return first + (to_second * weight1 + to_third * weight2);
  }

  Floats first;
  Floats to_second;
  Floats to_third;
};

/// A Comparison in every lane.
class Test {
 public:
  HWY_INLINE explicit Test(const Comparison& comparison)
      : bias_(splat(static_cast<std::int32_t>(comparison.bias))), limit_(splat(comparison.limit)) {}

  HWY_INLINE IntMask operator()(Ints value, Ints other) const {
    return value + bias_ - other < limit_;
  }

 private:
  Ints bias_;
  Ints limit_;
};

class AlphaTester {
 public:
  HWY_INLINE explicit AlphaTester(const Pipeline& pipeline)
      : test_(pipeline.alpha_test),
        reference_(
            splat<std::int32_t>(pipeline.state->alpha_test.value_or(AlphaTest{}).reference)) {}

  HWY_INLINE IntMask passes(Ints alpha_byte) const { return test_(alpha_byte, reference_); }

  HWY_INLINE IntMask operator()(Color color) const {
    return passes(hn::ShiftRight<16>(as_ints(round_shade(color.green_alpha))));
  }

 private:
  Test test_;
  Ints reference_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
