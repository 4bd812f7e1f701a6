// The depth test and its write, on ranges of depth.
#if defined(TOUCHSTONE_BOUNDS_DEPTH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_DEPTH_INL
#undef TOUCHSTONE_BOUNDS_DEPTH_INL
#else
#define TOUCHSTONE_BOUNDS_DEPTH_INL
#endif

#include "bounds/kernels/interpolation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

HWY_INLINE FloatRange depth_at(const Shape& shape, const Position& position) {
  const Floats depth = position.on(shape.depth);
  return {hn::Min(at_least(depth - splat(shape.depth.error), 0), splat(1.0F)),
          hn::Max(at_most(depth + splat(shape.depth.error), 1), splat(0.0F))};
}

HWY_INLINE Mask holds(const TilePlane<std::uint32_t>& plane, int slot, std::uint32_t value) {
  return hn::RebindMask(df, load(plane[slot]) == splat(value));
}

HWY_INLINE FloatRange stored_depth(const DepthPlanes& planes, int slot) {
  return {load(planes.depth_low[slot]), load(planes.depth_high[slot])};
}

/// `key` is not no_depth_key.
HWY_INLINE Chance depth_test(Compare test, const FloatRange& depth, std::uint32_t key,
                             const DepthPlanes& planes, int slot) {
  return compare(passing(test), depth, stored_depth(planes, slot),
                 holds(planes.depth_key, slot, key));
}

HWY_INLINE void write_depth(const FloatRange& depth, std::uint32_t key, const Chance& written,
                            DepthPlanes& planes, int slot) {
  const auto [low, high] = stored_depth(planes, slot);
  store(select(written.sure, depth.low, select(written.possible, hn::Min(low, depth.low), low)),
        planes.depth_low[slot]);
  store(select(written.sure, depth.high, select(written.possible, hn::Max(high, depth.high), high)),
        planes.depth_high[slot]);
  const Mask lost = hn::AndNot(holds(planes.depth_key, slot, key), written.possible);
  store(select(written.sure, splat(key),
               select(lost, splat(no_depth_key), load(planes.depth_key[slot]))),
        planes.depth_key[slot]);
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
