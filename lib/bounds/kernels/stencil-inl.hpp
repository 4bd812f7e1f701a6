// The stencil test and its operations, on values of which some bits may be unknown.
#if defined(TOUCHSTONE_BOUNDS_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_STENCIL_INL
#undef TOUCHSTONE_BOUNDS_STENCIL_INL
#else
#define TOUCHSTONE_BOUNDS_STENCIL_INL
#endif

#include "bounds/kernels/ranges-inl.hpp"
#include "software/kernels/bit_operations-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// The bits that are sure to be set, and those that may be: the least value and the greatest.
struct BitRange {
  Ints low;
  Ints high;
};

/// Of each byte, the bits that all values from `low` to `high` share.
HWY_INLINE BitRange bits_between(Ints low, Ints high) {
  Ints unknown = low ^ high;
  unknown = unknown | (hn::ShiftRight<1>(unknown) & splat(0x7F7F7F7F));
  unknown = unknown | (hn::ShiftRight<2>(unknown) & splat(0x3F3F3F3F));
  unknown = unknown | (hn::ShiftRight<4>(unknown) & splat(0x0F0F0F0F));
  return {hn::AndNot(unknown, low), high | unknown};
}

/// Each bit of a logic operation's result is one of four, by the ends of its operands' ranges.
HWY_INLINE BitRange logic_range(LogicOp operation, const BitRange& source, const BitRange& old) {
  const std::array results{logic_result(operation, source.low, old.low),
                           logic_result(operation, source.low, old.high),
                           logic_result(operation, source.high, old.low),
                           logic_result(operation, source.high, old.high)};
  return {results[0] & results[1] & results[2] & results[3],
          results[0] | results[1] | results[2] | results[3]};
}

HWY_INLINE BitRange stencil_range(StencilOp operation, const Stencil& stencil,
                                  const BitRange& old) {
  const Ints from_low = stencil_after(operation, old.low, stencil.reference);
  const Ints from_high = stencil_after(operation, old.high, stencil.reference);
  BitRange result{from_low & from_high, from_low | from_high};
  if (operation != StencilOp::keep && operation != StencilOp::invert) {
    // The others keep the order of values, unless one wraps.
    const IntMask wraps = from_low > from_high;
    result =
        bits_between(hn::IfThenZeroElse(wraps, from_low), select(wraps, splat(255), from_high));
  }
  const Ints mask = splat(int{stencil.write_mask});
  return {with_bits(old.low, mask, result.low), with_bits(old.high, mask, result.high)};
}

/// Takes the fragments that are `alive`, and whose depth test is `depth`, through the stencil test
/// of each side that they may show. Returns whether they would pass both tests.
HWY_NOINLINE inline Chance test_stencil(const ResolvedState& state, Facing facing, Chance alive,
                                        Chance depth, DepthPlanes& planes, int slot) {
  const BitRange old{load(planes.stencil_low[slot]), load(planes.stencil_high[slot])};
  BitRange after{select(alive.sure, splat(255), old.low), select(alive.sure, splat(0), old.high)};
  Chance passed{hn::Not(nowhere()), nowhere()};
  for (const bool back : {false, true}) {
    if (!(back ? facing.may_be_back : facing.may_be_front)) continue;
    const Stencil& stencil = state.stencil(back);
    const Ints mask = splat(int{stencil.read_mask});
    const Floats reference = to_float(splat(int{stencil.reference}) & mask);
    const Chance test = compare(passing(stencil.compare), {reference, reference},
                                {to_float(old.low & mask), to_float(old.high & mask)}, nowhere());
    const auto allow = [&](StencilOp operation, Mask where) HWY_ATTR {
      const BitRange result = stencil_range(operation, stencil, old);
      where = hn::And(where, alive.possible);
      after = {select(where, after.low & result.low, after.low),
               select(where, after.high | result.high, after.high)};
    };
    const Chance all = both(test, depth);
    allow(stencil.fail, hn::Not(test.sure));
    allow(stencil.depth_fail, hn::AndNot(depth.sure, test.possible));
    allow(stencil.pass, all.possible);
    passed = {hn::And(passed.sure, all.sure), hn::Or(passed.possible, all.possible)};
  }
  store(after.low, planes.stencil_low[slot]);
  store(after.high, planes.stencil_high[slot]);
  return passed;
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
