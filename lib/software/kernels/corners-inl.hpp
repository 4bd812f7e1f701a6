// Snapped corners and areas, a triangle to a lane: core/triangles.hpp's geometry in vector form.
#if defined(TOUCHSTONE_SOFTWARE_CORNERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_CORNERS_INL
#undef TOUCHSTONE_SOFTWARE_CORNERS_INL
#else
#define TOUCHSTONE_SOFTWARE_CORNERS_INL
#endif

#include <utility>

#include "core/triangles.hpp"
#include "software/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

inline constexpr int steps_per_pixel = 1 << reference_subpixel_bits;

/// In sub-pixel steps.
struct Corners {
  std::array<Ints, 3> x;
  std::array<Ints, 3> y;
};

HWY_INLINE Ints snap(Floats position) {
  return native::nearest(position * splat(float{steps_per_pixel}));
}

HWY_INLINE IntMask has_flag(Ints flags, int flag) { return hn::TestBit(flags, splat(flag)); }

/// Makes the corners, which all lie at a point, those of one half of its square.
HWY_INLINE void spread_point(Corners& corners, Ints flags, int radius) {
  const Ints reach = splat(radius);
  const Ints upper = select(has_flag(flags, Entry::lower_half), hn::Neg(reach), reach);
  auto& [x, y] = corners;
  x[0] = x[0] - reach;
  y[0] = y[0] - reach;
  x[1] = x[1] + upper;
  y[1] = y[1] - upper;
  x[2] = x[2] + reach;
  y[2] = y[2] + reach;
}

/// The first pixel center at or after a position.
HWY_INLINE Ints ceil_to_pixel(Ints steps) {
  return hn::ShiftRight<reference_subpixel_bits>(steps + splat(steps_per_pixel - 1));
}

/// A Box in each lane.
struct Boxes {
  Ints left;
  Ints top;
  Ints right;
  Ints bottom;
};

/// The pixels of `clip` that triangles with sorted corners may cover. A center level with the
/// lowest or rightmost corner is never one.
HWY_INLINE Boxes pixel_boxes(const Corners& corners, const Box& clip) {
  const auto& x = corners.x;
  return {hn::Max(ceil_to_pixel(hn::Min(hn::Min(x[0], x[1]), x[2])), splat(clip.left)),
          hn::Max(ceil_to_pixel(corners.y[0]), splat(clip.top)),
          hn::Min(ceil_to_pixel(hn::Max(hn::Max(x[0], x[1]), x[2])), splat(clip.right)),
          hn::Min(ceil_to_pixel(corners.y[2]), splat(clip.bottom))};
}

/// The same for the pixels within `radius` of the corners' box, of which `last` is the lowest.
HWY_INLINE Boxes boxes_around(const Corners& corners, int last, int radius, const Box& clip) {
  const auto& [x, y] = corners;
  const Ints reach = splat(radius);
  const Ints left = hn::Min(hn::Min(x[0], x[1]), x[last]) - reach;
  const Ints right = hn::Max(hn::Max(x[0], x[1]), x[last]) + reach;
  return pixel_boxes({{left, left, right}, {y[0] - reach, y[0], y[last] + reach}}, clip);
}

/// Leaves out of `boxes` rows in which the triangles, none wide, lie wholly to one side of them.
/// At least one row stays.
HWY_INLINE void trim_rows(const Corners& corners, Boxes& boxes) {
  const auto in_steps = [](Ints pixels) TOUCHSTONE_INLINED {
    return hn::ShiftLeft<reference_subpixel_bits>(pixels);
  };
  const Ints left = in_steps(boxes.left);
  const Ints right = in_steps(boxes.right);
  Ints top = corners.y[2];
  Ints bottom = corners.y[0];
#pragma GCC unroll 3
  for (const auto& [from, to] : {std::pair(0, 1), std::pair(1, 2), std::pair(0, 2)}) {
    const Ints x = corners.x[from];
    const Ints y = corners.y[from];
    const Ints end_x = corners.x[to];
    const IntMask upright = x == end_x;
    const IntMask aside = hn::Or(hn::Max(x, end_x) < left, hn::Min(x, end_x) > right);
    const Floats slope =
        to_float(corners.y[to] - y) / to_float(select(upright, splat(1), end_x - x));
    const Ints enters = y + native::truncated(to_float(hn::Clamp(x, left, right) - x) * slope);
    const Ints leaves = y + native::truncated(to_float(hn::Clamp(end_x, left, right) - x) * slope);
    top = select(aside, top, hn::Min(top, enters));
    bottom = select(aside, bottom, hn::Max(bottom, select(upright, corners.y[to], leaves)));
  }
  const Ints slack = splat(4);  // Steps; more than the rounding above.
  boxes.top = hn::Clamp(ceil_to_pixel(top - slack), boxes.top, boxes.bottom - splat(1));
  boxes.bottom = hn::Clamp(ceil_to_pixel(bottom + slack), boxes.top + splat(1), boxes.bottom);
}

/// Doubled and signed, in square steps: positive if clockwise on the screen.
struct Areas {
  Ints modular;    ///< Exact unless the triangle is wide.
  Floats rounded;  ///< Through a double.
  IntMask wide;    ///< The area, or a corner's distance, is too great for 32-bit arithmetic.
};

HWY_NOINLINE inline Floats wide_areas(Ints x1, Ints y1, Ints x2, Ints y2) {
  std::array<std::array<std::int32_t, lanes>, 4> sides{};
  store(x1, sides[0][0]);
  store(y1, sides[1][0]);
  store(x2, sides[2][0]);
  store(y2, sides[3][0]);
  std::array<float, lanes> areas{};
  for (int i = 0; i < lanes; ++i) {
    const std::int64_t area =
        std::int64_t{sides[0][i]} * sides[3][i] - std::int64_t{sides[1][i]} * sides[2][i];
    areas[i] = static_cast<float>(static_cast<double>(area));
  }
  return load(areas[0]);
}

HWY_INLINE Areas areas_of(const Corners& corners) {
  const Ints x1 = corners.x[1] - corners.x[0];
  const Ints y1 = corners.y[1] - corners.y[0];
  const Ints x2 = corners.x[2] - corners.x[0];
  const Ints y2 = corners.y[2] - corners.y[0];
  // With sides under 2^22 steps the estimate is within 2^22 of the area.
  const Ints reach = hn::Or3(hn::Abs(x1), hn::Abs(y1), hn::Abs(x2)) | hn::Abs(y2);
  const Floats estimate = to_float(x1) * to_float(y2) - to_float(y1) * to_float(x2);
  const IntMask wide = hn::Or(reach > splat((1 << 22) - 1),
                              hn::RebindMask(di, hn::Abs(estimate) > splat(0x1p31F - 0x1p23F)));
  const Ints modular = x1 * y2 - y1 * x2;
  return {modular, hn::AllFalse(di, wide) ? to_float(modular) : wide_areas(x1, y1, x2, y2), wide};
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
