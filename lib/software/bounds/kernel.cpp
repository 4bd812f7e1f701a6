#include "software/bounds/kernel.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/portable_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/bounds/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "software/bounds/shading-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

static_assert(block_pixels % lanes == 0);

// The pixels of the vector that starts at `slot`, counted from the corner of their block.
HWY_INLINE Ints x_in_block() { return lane_numbers() & splat(block_side - 1); }
HWY_INLINE Ints y_in_block(int slot) {
  return hn::ShiftRight<2>(lane_numbers()) + splat(slot % block_pixels / block_side);
}

std::uint64_t reaching(std::span<const TileRange, ranges_at_once> ranges, TileRange tile) {
  const Bytes limits = bytes(splat(std::bit_cast<std::int32_t>(tile)));
  std::uint64_t found = 0;
  for (std::size_t i = 0; i < ranges.size(); i += lanes) {
    const Bytes sides = bytes(load(*reinterpret_cast<const std::int32_t*>(&ranges[i])));
    found |= std::uint64_t{mask_bits(words(hn::SaturatedSub(sides, limits)) == splat(0))} << i;
  }
  return found;
}

HWY_INLINE Mask within(const Box& box, Ints x, Ints y) {
  return to_mask(hn::And(hn::And(x > splat(box.left - 1), x < splat(box.right)),
                         hn::And(y > splat(box.top - 1), y < splat(box.bottom))));
}

HWY_INLINE Chance coverage(const Shape& shape, Ints x, Ints y, Mask in_box) {
  Chance covered{in_box, in_box};
  for (std::size_t i = 0; i < shape.side_count; ++i) {
    const ShapeSide& side = shape.sides[i];
    const Ints value = splat(side.per_x) * x + splat(side.per_y) * y;
    covered =
        both(covered, {to_mask(value > splat(side.sure)), to_mask(value > splat(side.possible))});
  }
  return covered;
}

HWY_INLINE FloatRange depth_at(const Shape& shape, const Position& position) {
  const Floats depth = position.on(shape.depth);
  return {hn::Min(at_least(depth - splat(shape.depth.error), 0), splat(1.0F)),
          hn::Max(at_most(depth + splat(shape.depth.error), 1), splat(0.0F))};
}

HWY_INLINE Mask holds(const TilePlane<std::uint32_t>& plane, int slot, std::uint32_t value) {
  return hn::RebindMask(df, load(plane[slot]) == splat(value));
}

HWY_INLINE FloatRange stored_depth(const Tile& tile, int slot) {
  return {load(tile.depth_low[slot]), load(tile.depth_high[slot])};
}

// One vector of a shape's fragments, of which some may pass the depth test.
struct Fragments {
  Position position;
  Chance passed;
  int slot;
};

constexpr std::size_t row_vectors = tile_side * block_side / lanes;

// Appends those in the row of blocks at `block_y`, and returns the new end.
HWY_INLINE Fragments* find_fragments(const Shape& shape, Compare test, const Tile& tile,
                                     int block_y, Fragments* end) {
  const int left = shape.box.left & -block_side;
  const int top = shape.box.top & -block_side;
  const Box box{shape.box.left - left, shape.box.top - top, shape.box.right - left,
                shape.box.bottom - top};
  int block = slot_of(left, top + block_y);
  for (int block_x = 0; block_x < box.right; block_x += block_side, block += block_pixels) {
    if (!tile.wanted[block / block_pixels]) continue;
    for (int slot = block; slot < block + block_pixels; slot += lanes) {
      const Ints x = x_in_block() + splat(block_x);
      const Ints y = y_in_block(slot - block) + splat(block_y);
      const Position position{to_float(x), to_float(y)};
      Chance passed = coverage(shape, x, y, within(box, x, y));
      if (tile.has_witnesses) {
        const Mask sworn = holds(tile.witness, slot, shape.number);
        passed.sure = hn::Or(passed.sure, hn::And(passed.possible, sworn));
      }
      if (test != Compare::always) {
        passed =
            both(passed, compare(passing(test), depth_at(shape, position), stored_depth(tile, slot),
                                 holds(tile.depth_key, slot, shape.depth_key)));
      }
      *end = {position, passed, slot};
      end += any(passed.possible) ? 1 : 0;
    }
  }
  return end;
}

HWY_INLINE Chance alpha_test(AlphaTest test, const ColorRange& color) {
  const FloatRange alpha{to_float(hn::ShiftRight<16>(as_ints(color.green_alpha.low))),
                         to_float(hn::ShiftRight<16>(as_ints(color.green_alpha.high)))};
  const Floats reference = splat(static_cast<float>(test.reference * one_step));
  return compare(passing(test.compare), alpha, {reference, reference}, nowhere());
}

HWY_INLINE void write_color(const DrawSetup& setup, const ColorRange& source, const Chance& written,
                            Tile& tile, int slot) {
  const Ints old_low = load_pixels(tile.low, slot);
  const Ints old_high = load_pixels(tile.high, slot);
  const ColorRange result = blended(setup, source, between(unpack(old_low), unpack(old_high)));
  const Ints channels = splat(setup.channels);
  const Ints low = (pack({result.red_blue.low, result.green_alpha.low}) & channels) |
                   hn::AndNot(channels, old_low);
  const Ints high = (pack({result.red_blue.high, result.green_alpha.high}) & channels) |
                    hn::AndNot(channels, old_high);
  const Ints least = words(hn::Min(bytes(old_low), bytes(low)));
  const Ints most = words(hn::Max(bytes(old_high), bytes(high)));
  store_pixels(select(written.sure, low, select(written.possible, least, old_low)), tile.low, slot);
  store_pixels(select(written.sure, high, select(written.possible, most, old_high)), tile.high,
               slot);
}

HWY_INLINE void write_depth(const FloatRange& depth, std::uint32_t key, const Chance& written,
                            Tile& tile, int slot) {
  const auto [low, high] = stored_depth(tile, slot);
  store(select(written.sure, depth.low, select(written.possible, hn::Min(low, depth.low), low)),
        tile.depth_low[slot]);
  store(select(written.sure, depth.high, select(written.possible, hn::Max(high, depth.high), high)),
        tile.depth_high[slot]);
  const Mask lost = hn::AndNot(holds(tile.depth_key, slot, key), written.possible);
  store(select(written.sure, splat(key),
               select(lost, splat(no_depth_key), load(tile.depth_key[slot]))),
        tile.depth_key[slot]);
}

void draw(const Shape& shape, const DrawSetup& setup, Tile& tile) {
  const State& state = setup.state;
  const CornerColors corners(shape.color);
  const int height = shape.box.bottom - (shape.box.top & -block_side);
  std::array<Fragments, 2 * row_vectors> found;
  for (int block_y = 0; block_y < height;) {
    Fragments* end = found.data();
    for (; block_y < height && end <= found.data() + row_vectors; block_y += block_side) {
      // The commonest test is a constant here, so that its choices fold away.
      end = state.depth_test == Compare::greater_equal
                ? find_fragments(shape, Compare::greater_equal, tile, block_y, end)
                : find_fragments(shape, state.depth_test, tile, block_y, end);
    }
    for (const Fragments* next = found.data(); next != end; ++next) {
      Chance written = next->passed;
      const ColorRange color = shade(shape, setup, corners, next->position, written.possible);
      if (state.alpha_test) written = both(written, alpha_test(*state.alpha_test, color));
      write_color(setup, color, written, tile, next->slot);
      if (state.depth_write) {
        write_depth(depth_at(shape, next->position), shape.depth_key, written, tile, next->slot);
      }
    }
  }
}

HWY_INLINE Ints widest_channel(Ints pixels) {
  pixels = words(hn::Max(bytes(pixels), bytes(hn::ShiftRight<16>(pixels))));
  return words(hn::Max(bytes(pixels), bytes(hn::ShiftRight<8>(pixels)))) & splat(255);
}

// Four sets, so that equal neighbors do not wait for one another. The last count is of no pixel.
using LaneCounts = std::array<std::array<std::uint16_t, 257>, 4>;

int compare_shot(const Tile& tile, bool with_alpha, TilePlane<Rgba8>& shot, WidthCounts& widths) {
  const Ints counted = splat(with_alpha ? -1 : 0xFFFFFF);
  const Box box{0, 0, tile.box.width(), tile.box.height()};
  std::size_t outside = 0;
  TilePlane<std::int32_t> width_at;
  for (int slot = 0; slot < tile_pixels; slot += lanes) {
    const int along = slot / block_pixels * block_side;
    const Mask real = within(box, x_in_block() + splat(along % tile_side),
                             y_in_block(slot) + splat(along / tile_side * block_side));
    const Bytes low = bytes(load_pixels(tile.low, slot));
    const Bytes high = bytes(load_pixels(tile.high, slot));
    const Bytes found = bytes(load_pixels(shot, slot));
    const Ints excess =
        words(hn::Or(hn::SaturatedSub(low, found), hn::SaturatedSub(found, high))) & counted;
    store_pixels(excess, shot, slot);
    outside += hn::CountTrue(df, hn::And(real, to_mask(excess != splat(0))));
    store(select(real, widest_channel(words(high - low) & counted), splat(256)), width_at[slot]);
  }
  LaneCounts counts{};
  for (int slot = 0; slot < tile_pixels; slot += 4) {
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; ++lane) ++counts[lane][width_at[slot + lane]];
  }
  for (std::size_t width = 0; width < widths.size(); ++width) {
    widths[width] += counts[0][width] + counts[1][width] + counts[2][width] + counts[3][width];
  }
  return static_cast<int>(outside);
}

}  // namespace

Kernel kernel() { return {reaching, draw, compare_shot}; }

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

Tolerances::Tolerances(const Profile& profile)
    : shading(static_cast<int>(std::ceil(profile.shading_error * one_step))),
      blend(static_cast<int>(std::ceil(profile.blend_error * one_step))),
      texel(static_cast<float>(profile.texel_error)),
      least_rho_squared(static_cast<float>(portable::exp2(-2 * profile.lod_below))),
      most_rho_squared(static_cast<float>(portable::exp2(2 * profile.lod_above))) {}

Kernel kernel_for(SimdTarget target) { return TOUCHSTONE_SIMD_VERSIONS(kernel)[target](); }

}  // namespace touchstone::bounds
#endif
