// Puts shaded fragments into a tile, keeping each pixel's alternatives apart.
#if defined(TOUCHSTONE_BOUNDS_WRITING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_WRITING_INL
#undef TOUCHSTONE_BOUNDS_WRITING_INL
#else
#define TOUCHSTONE_BOUNDS_WRITING_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "bounds/kernels/blending-inl.hpp"
#include "bounds/kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// A color that a vector of fragments may have, and whether they then pass every test.
struct Source {
  ColorRange color;
  Chance written;
};

/// One range of RGBA8 colors for each pixel.
struct PixelRange {
  Ints low;
  Ints high;
};

HWY_INLINE PixelRange packed(const ColorRange& color) {
  return {pack({color.red_blue.low, color.green_alpha.low}),
          pack({color.red_blue.high, color.green_alpha.high})};
}

HWY_NOINLINE inline PixelRange joined_by(LogicOp operation, PixelRange source, PixelRange old) {
  const BitRange bits = logic_range(operation, bits_between(source.low, source.high),
                                    bits_between(old.low, old.high));
  return {bits.low, bits.high};
}

/// What pixels become if the fragments are written: blending or a logic operation, and then the
/// color mask.
HWY_INLINE PixelRange merged(const DrawSetup& setup, const ColorRange& source,
                             const PixelRange& old) {
  PixelRange result = packed(blended(setup, source, between(unpack(old.low), unpack(old.high))));
  if (HWY_UNLIKELY(setup.state.logic_op)) result = joined_by(*setup.state.logic_op, result, old);
  const Ints channels = splat(setup.resolved.write_mask);
  return {with_bits(old.low, channels, result.low), with_bits(old.high, channels, result.high)};
}

/// The general case. Each fragment is one of `sources`, and meets one of its pixel's alternatives.
/// Every such pair gives a new alternative, and the old ones stay unless the write is sure.
HWY_NOINLINE inline void write_alternatives(const DrawSetup& setup, std::span<const Source> sources,
                                            Tile& tile, int slot) {
  unsigned possible = 0;
  unsigned sure = ~0U;
  for (const Source& source : sources) {
    possible |= lane_bits(source.written.possible);
    sure &= lane_bits(source.written.sure);
  }
  tile.touched.add(slot, possible);
  tile.covered.add(slot, sure);

  // Row k holds each pixel's alternative k, for the lanes in `present[k]`.
  std::array<std::array<Rgba8, lanes>, Alternatives::capacity> old_low{};
  std::array<std::array<Rgba8, lanes>, Alternatives::capacity> old_high{};
  std::array<unsigned, Alternatives::capacity> present{};
  for_each_bit(possible, [&](int lane) {
    const Alternatives old = tile.alternatives(slot + lane);
    for (std::size_t k = 0; k < old.size(); ++k) {
      old_low[k][lane] = old[k].low;
      old_high[k][lane] = old[k].high;
      present[k] |= 1U << lane;
    }
    tile.split_alternatives[slot + lane] = (sure >> lane & 1) != 0 ? Alternatives() : old;
  });

  std::array<Rgba8, lanes> low;
  std::array<Rgba8, lanes> high;
  for (std::size_t k = 0; k < present.size() && present[k] != 0; ++k) {
    PixelRange old{load_pixels(old_low[k][0]), load_pixels(old_high[k][0])};
    for (const Source& source : sources) {
      PixelRange result = merged(setup, source.color, old);
      store_pixels(result.low, low[0]);
      store_pixels(result.high, high[0]);
      for_each_bit(present[k] & lane_bits(source.written.possible), [&](int lane) {
        tile.split_alternatives[slot + lane].add({low[lane], high[lane]});
      });
    }
  }
  for_each_bit(possible,
               [&](int lane) { tile.set(slot + lane, tile.split_alternatives[slot + lane]); });
}

/// Most writes are sure, and meet a pixel with one alternative. Those need no more than a vector.
HWY_INLINE void write_color(const DrawSetup& setup, const Source& source, Tile& tile, int slot) {
  const unsigned possible = lane_bits(source.written.possible);
  const unsigned sure = lane_bits(source.written.sure);
  Mask simple = source.written.sure;
  if (const unsigned rest = possible & (~sure | tile.split.bits_from(slot));
      HWY_UNLIKELY(rest != 0)) {
    const Mask others = mask_of(rest);
    const Source general{source.color, both(source.written, {others, others})};
    write_alternatives(setup, {&general, 1}, tile, slot);
    simple = hn::AndNot(others, simple);
  }
  PixelRange old{load_pixels(tile.low[slot]), load_pixels(tile.high[slot])};
  PixelRange result = merged(setup, source.color, old);
  store_pixels(select(simple, result.low, old.low), tile.low[slot]);
  store_pixels(select(simple, result.high, old.high), tile.high[slot]);
  tile.touched.add(slot, possible);
  tile.covered.add(slot, sure);
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
