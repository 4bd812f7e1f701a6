// Moves the values of a block into vectors, and back.
#if defined(TOUCHSTONE_BOUNDS_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_BLOCK_INL
#undef TOUCHSTONE_BOUNDS_BLOCK_INL
#else
#define TOUCHSTONE_BOUNDS_BLOCK_INL
#endif

#include <limits>

#include "bounds/blocks.hpp"
#include "bounds/kernels/ranges-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

static_assert(lanes <= widest_lanes);

inline constexpr float infinity = std::numeric_limits<float>::infinity();

// `at` is the first slot of a vector, within its block.

HWY_INLINE Chance chance_at(BlockChance block, int at) {
  return {mask_of(block.sure >> at), mask_of(block.possible >> at)};
}

HWY_INLINE void add_chance(BlockChance& block, const Chance& chance, int at) {
  block.sure |= lane_bits(chance.sure) << at;
  block.possible |= lane_bits(chance.possible) << at;
}

HWY_INLINE FloatRange range_at(const BlockRange& block, int at) {
  return {hn::BitCast(df, load(block.low[at])), hn::BitCast(df, load(block.high[at]))};
}

HWY_INLINE void store_range(const FloatRange& range, Word& low, Word& high) {
  store(hn::BitCast(du, range.low), low);
  store(hn::BitCast(du, range.high), high);
}

HWY_INLINE FloatRange saturated(const FloatRange& range) {
  return {at_most(at_least(range.low, 0), 1), at_least(at_most(range.high, 1), 0)};
}

/// `range` where it is `known`, and elsewhere any float.
HWY_INLINE FloatRange or_anything(const FloatRange& range, Mask known) {
  return {select(known, range.low, splat(-infinity)), select(known, range.high, splat(infinity))};
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
