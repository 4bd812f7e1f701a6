// One primitive, as the program kernel sees it: its edge functions at any place in the tile.
#if defined(TOUCHSTONE_SOFTWARE_SURFACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_SURFACE_INL
#undef TOUCHSTONE_SOFTWARE_SURFACE_INL
#else
#define TOUCHSTONE_SOFTWARE_SURFACE_INL
#endif

#include <algorithm>

#include "software/kernels/fragment-inl.hpp"
#include "software/queue.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Places in the tile, in sub-pixel steps from its first pixel's center.
struct Places {
  Ints x;
  Ints y;
};

HWY_INLINE Ints to_steps(Ints pixels) { return hn::ShiftLeft<reference_subpixel_bits>(pixels); }

HWY_INLINE Surface surface_of(const Workspace& work, int triangle) {
  const ExactEdges edges(work.batch, triangle, work.tile.box.left, work.tile.box.top);
  const auto per_step = [](const std::array<std::int64_t, 2>& per_pixel) {
    const std::int64_t second = per_pixel[0] >> reference_subpixel_bits;
    const std::int64_t third = per_pixel[1] >> reference_subpixel_bits;
    return std::array{-second - third, second, third};
  };
  return {edges.area,
          {edges.area - edges.value[0] - edges.value[1], edges.value[0], edges.value[1]},
          per_step(edges.per_x),
          per_step(edges.per_y)};
}

/// Whether 32 bits hold the edge functions within two pixels of the corners' box. Three points in a
/// box span at most its area, doubled.
inline bool is_narrow(const Surface& surface) {
  const auto extent = [](const std::array<std::int64_t, 3>& sides) {
    return std::max({std::abs(sides[0]), std::abs(sides[1]), std::abs(sides[2])}) +
           std::int64_t{4} * steps_per_pixel;
  };
  return extent(surface.per_x) * extent(surface.per_y) < std::int64_t{1} << 31;
}

/// The edge functions of a narrow triangle, or of a line.
template <bool is_line>
class IntegerEdges {
 public:
  HWY_INLINE explicit IntegerEdges(const Surface& surface)
      : area_(wrapped(surface.area)),
        at_corner_{wrapped(surface.at_corner[1]), wrapped(surface.at_corner[2])},
        per_x_{wrapped(surface.per_x[1]), wrapped(surface.per_x[2])},
        per_y_{wrapped(surface.per_y[1]), wrapped(surface.per_y[2])} {}

  HWY_INLINE EdgeValues operator()(Places at) const {
    const auto edge = [&](int i) TOUCHSTONE_INLINED {
      return at_corner_[i] + per_y_[i] * at.y + per_x_[i] * at.x;
    };
    if constexpr (is_line) {
      const Ints zero = hn::Zero(di);
      return edge_values(area_, hn::Clamp(edge(0), hn::Min(area_, zero), hn::Max(area_, zero)),
                         zero);
    }
    return edge_values(area_, edge(0), edge(1));
  }

 private:
  static HWY_INLINE Ints wrapped(std::int64_t value) {
    return splat(static_cast<std::int32_t>(value));
  }

  Ints area_;
  std::array<Ints, 2> at_corner_;
  std::array<Ints, 2> per_x_;
  std::array<Ints, 2> per_y_;
};

/// Those of any triangle. Each is a sum of two doubles that are exact, and so is rounded once.
class DoubleEdges {
 public:
  explicit DoubleEdges(const Surface& surface) {
    for (int i = 0; i < 3; ++i) {
      const std::int64_t low = surface.at_corner[i] & 0xFFFF;
      terms_[i] = {static_cast<double>(surface.at_corner[i] - low), static_cast<double>(low),
                   static_cast<double>(surface.per_x[i]), static_cast<double>(surface.per_y[i])};
    }
  }

  HWY_INLINE EdgeValues operator()(Places at) const {
    const Tag<double> doubles;
    const hn::Half<Tag<std::int32_t>> ints;
    const auto edge = [&](const Terms& terms) TOUCHSTONE_INLINED {
      const auto half = [&](auto x, auto y) TOUCHSTONE_INLINED {
        const auto rest = splat(terms.low) + splat(terms.per_y) * hn::PromoteTo(doubles, y) +
                          splat(terms.per_x) * hn::PromoteTo(doubles, x);
        return hn::DemoteTo(hn::Half<Tag<float>>(), splat(terms.high) + rest);
      };
      return hn::Combine(df, half(hn::UpperHalf(ints, at.x), hn::UpperHalf(ints, at.y)),
                         half(hn::LowerHalf(at.x), hn::LowerHalf(at.y)));
    };
    return {edge(terms_[0]), edge(terms_[1]), edge(terms_[2])};
  }

 private:
  struct Terms {
    double high;
    double low;
    double per_x;
    double per_y;
  };

  std::array<Terms, 3> terms_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
