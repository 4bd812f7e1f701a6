// Which pixels of a block a shape must cover, and which it may.
#if defined(TOUCHSTONE_BOUNDS_COVERAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_COVERAGE_INL
#undef TOUCHSTONE_BOUNDS_COVERAGE_INL
#else
#define TOUCHSTONE_BOUNDS_COVERAGE_INL
#endif

#include "bounds/kernels/ranges-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

static_assert(block_pixels % lanes == 0);

/// The pixels of the vector that starts at `slot`, counted from the corner of their block.
HWY_INLINE Ints x_in_block() { return lane_numbers() & splat(block_side - 1); }
HWY_INLINE Ints y_in_block(int slot) {
  return hn::ShiftRight<2>(lane_numbers()) + splat(slot % block_pixels / block_side);
}

/// `box` is the cover's, counted as `x` and `y` are.
HWY_INLINE Chance coverage(const Cover& cover, const Box& box, Ints x, Ints y) {
  const Mask in_box = to_mask(hn::And(hn::And(x > splat(box.left - 1), x < splat(box.right)),
                                      hn::And(y > splat(box.top - 1), y < splat(box.bottom))));
  Chance covered{in_box, in_box};
  for (std::size_t i = 0; i < cover.side_count; ++i) {
    const ShapeSide& side = cover.sides[i];
    const Ints value = splat(side.per_x) * x + splat(side.per_y) * y;
    covered =
        both(covered, {to_mask(value > splat(side.sure)), to_mask(value > splat(side.possible))});
  }
  return covered;
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
