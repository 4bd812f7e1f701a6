#include "software/bounds/kernel.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/bounds/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "software/bounds/sampling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

// More than the kernel's own floats lose on a level.
constexpr float rounding_slack = 1.0F / 1024;

// The pixels of one vector, counted from the corner of their block.
HWY_INLINE Ints lane_x(int lane) { return hn::Iota(IntTag(), lane) & all_ints(block_side - 1); }
HWY_INLINE Ints lane_y(int lane) { return hn::ShiftRight<2>(hn::Iota(IntTag(), lane)); }

HWY_INLINE Mask within(const Box& box, Ints x, Ints y) {
  return to_mask(hn::And(hn::And(x > all_ints(box.left - 1), x < all_ints(box.right)),
                         hn::And(y > all_ints(box.top - 1), y < all_ints(box.bottom))));
}

HWY_INLINE Range combine(const Stage2& stage, const ColorRange& color, const ColorRange& second,
                         int c) {
  const Range& alpha = second[alpha_channel];
  if (stage.combine == Combine::modulate) return product(color[c], second[c]);
  if (stage.combine == Combine::detail) {
    const Range weight = product(exactly(all(stage.opacity * 255)), alpha);
    return c == alpha_channel ? product(weight, alpha) : mix(color[c], second[c], weight);
  }
  if (c == alpha_channel) return color[c];
  if (stage.combine == Combine::add) return sum(color[c], second[c]);
  if (stage.combine == Combine::texture_alpha) return mix(color[c], second[c], alpha);
  const Range half = product(color[c], second[c]);
  return sum(half, half);
}

// Out of line, so that the common states stay compact.
HWY_NOINLINE void add_effects(const Shape& shape, const DrawSetup& setup, const Position& position,
                              Mask live, ColorRange& color) {
  const State& state = setup.state;
  const Interpolator interpolator(shape, position);
  if (const auto& stage = state.stage2) {
    ColorRange second =
        sample({*stage->texture, stage->filter, stage->address, setup.block_errors2, setup.profile},
               interpolator, shape.uv2, live);
    for (int c = 0; c < 4; ++c) {
      // The second filter has errors of its own, and doubling doubles the first one's.
      const Floats error = all(static_cast<float>(setup.profile.shading_error));
      second[c] = widened(second[c], hn::IfThenElseZero(second[c].low < second[c].high, error));
      if (c != alpha_channel && stage->combine == Combine::modulate2x) {
        color[c] = widened(color[c], error);
      }
    }
    for (int c = 0; c < 4; ++c) color[c] = combine(*stage, color, second, c);
  }
  for (int c = 0; c < alpha_channel && state.specular; ++c) {
    color[c] = sum(color[c], interpolator.color(shape.specular, c));
  }
  if (const auto& fog = state.fog) {
    const Range share = interpolator.color(shape.specular, alpha_channel);
    const std::array levels{fog->r, fog->g, fog->b};
    for (int c = 0; c < alpha_channel; ++c)
      color[c] = mix(exactly(all(levels[c])), color[c], share);
  }
}

// The whole levels in a range.
HWY_INLINE Range whole_levels(const Range& range) {
  return {hn::Clamp(hn::Ceil(range.low - all(rounding_slack)), all(0), all(255)),
          hn::Clamp(hn::Floor(range.high + all(rounding_slack)), all(0), all(255))};
}

// Allows for the shading error, and rounds.
HWY_INLINE void round_color(const DrawSetup& setup, ColorRange& color) {
  const Floats error = all(static_cast<float>(setup.profile.shading_error) + 0.5F);
  const auto rounded = [](const Range& range, Floats by) HWY_ATTR {
    return whole_levels({range.low - by, range.high + by});
  };
  // Black adds nothing on any GPU, however many layers of it there are.
  const Floats black = all(setup.state.blend == blend::off ? -1 : 0);
#pragma GCC unroll 4
  for (int c = 0; c < alpha_channel; ++c) {
    color[c] = rounded(color[c], hn::IfThenElseZero(color[c].high > black, error));
  }
  // An alpha that is one whole level all around the pixel has nothing to be rounded.
  Range& alpha = color[alpha_channel];
  const Floats whole = hn::Round(alpha.low);
  const Mask exact = hn::Max(whole - alpha.low, alpha.high - whole) < all(rounding_slack);
  alpha = choose(exact, exactly(whole), rounded(alpha, error));
}

// In whole levels.
HWY_INLINE ColorRange shade(const Shape& shape, const DrawSetup& setup, const Position& position,
                            Mask live) {
  const State& state = setup.state;
  const Interpolator interpolator(shape, position);
  ColorRange color;
#pragma GCC unroll 4
  for (int c = 0; c < 4; ++c) color[c] = interpolator.color(shape.color, c);
  if (state.texture) {
    const ColorRange texel =
        sample({*state.texture, state.filter, state.address, setup.block_errors, setup.profile},
               interpolator, shape.uv, live);
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) color[c] = product(color[c], texel[c]);
  }
  if (state.stage2 || state.specular || state.fog) {
    ColorRange changed = color;
    add_effects(shape, setup, position, live, changed);
    color = changed;
  }
  round_color(setup, color);
  return color;
}

struct BlendOperands {
  Range source;
  Range source_alpha;
  Range destination;
  Range destination_alpha;
};

HWY_INLINE Range scaled(const Range& value, BlendFactor factor, const BlendOperands& operands) {
  const auto [operand, inverted] = term(factor);
  if (operand == BlendOperand::zero) return inverted ? value : exactly(all(0));
  Range weight = operands.source_alpha;
  if (operand == BlendOperand::source_color) weight = operands.source;
  if (operand == BlendOperand::destination_color) weight = operands.destination;
  if (operand == BlendOperand::destination_alpha) weight = operands.destination_alpha;
  return product(value, inverted ? inverse(weight) : weight);
}

// Includes the error of rounding.
HWY_INLINE Range blend_once(Blend mode, const BlendOperands& operands, Floats error) {
  const Range source = scaled(operands.source, mode.source, operands);
  const Range destination = scaled(operands.destination, mode.destination, operands);
  if (term(mode.destination).operand != BlendOperand::zero) {
    // An 8-bit blender rounds both products, though neither by more than its own size.
    error = error + hn::Min(error, hn::Min(source.high, destination.high));
  }
  return {source.low + destination.low - error, source.high + destination.high + error};
}

HWY_INLINE Range blended(Blend mode, BlendOperands operands, const Profile& profile) {
  if (mode == blend::off) return operands.source;
  const Floats error = all(static_cast<float>(profile.blend_error));
  if (term(mode.destination).operand != BlendOperand::source_alpha) {
    return whole_levels(blend_once(mode, operands, error));
  }
  // Both factors see the same alpha, and the result is linear in it.
  const Range alpha = operands.source_alpha;
  operands.source_alpha = exactly(alpha.low);
  const Range at_low = blend_once(mode, operands, error);
  operands.source_alpha = exactly(alpha.high);
  return whole_levels(hull(at_low, blend_once(mode, operands, error)));
}

HWY_INLINE void write_color(const DrawSetup& setup, const ColorRange& source, const Chance& written,
                            Tile& tile, int slot) {
  const State& state = setup.state;
  const Bytes old_low = as_bytes(load(tile.low, slot));
  const Bytes old_high = as_bytes(load(tile.high, slot));
  const Range old_alpha{channel(old_low, alpha_channel), channel(old_high, alpha_channel)};
  const ColorMask& mask = state.color_mask;
  const std::array writes{mask.r, mask.g, mask.b, mask.a};
  Ints low = as_ints(old_low);
  Ints high = as_ints(old_high);
#pragma GCC unroll 4
  for (int c = 0; c < 4; ++c) {
    if (!writes[c]) continue;
    const Range old{channel(old_low, c), channel(old_high, c)};
    const Range result = blended(c == alpha_channel ? alpha_blend(state) : state.blend,
                                 {source[c], source[alpha_channel], old, old_alpha}, setup.profile);
    const Ints others = hn::Not(hn::ShiftLeftSame(all_ints(255), 8 * c));
    low = (low & others) | hn::ShiftLeftSame(to_ints(result.low), 8 * c);
    high = (high & others) | hn::ShiftLeftSame(to_ints(result.high), 8 * c);
  }
  const Ints either_low = as_ints(hn::Min(old_low, as_bytes(low)));
  const Ints either_high = as_ints(hn::Max(old_high, as_bytes(high)));
  store(choose(written.sure, low, choose(written.possible, either_low, as_ints(old_low))), tile.low,
        slot);
  store(choose(written.sure, high, choose(written.possible, either_high, as_ints(old_high))),
        tile.high, slot);
}

HWY_INLINE Range stored_depth(const Tile& tile, int slot) {
  return {hn::Load(FloatTag(), &tile.depth_low[slot]),
          hn::Load(FloatTag(), &tile.depth_high[slot])};
}

HWY_INLINE void write_depth(const Range& depth, Ints key, const Chance& written, Tile& tile,
                            int slot) {
  const Range old = stored_depth(tile, slot);
  const Range result = choose(written.sure, depth, choose(written.possible, hull(old, depth), old));
  hn::Store(result.low, FloatTag(), &tile.depth_low[slot]);
  hn::Store(result.high, FloatTag(), &tile.depth_high[slot]);
  const Ints old_key = load(tile.depth_key, slot);
  const Mask lost = hn::And(written.possible, to_mask(old_key != key));
  store(choose(written.sure, key, choose(lost, all_ints(no_depth_key), old_key)), tile.depth_key,
        slot);
}

HWY_INLINE void draw_fragments(const Shape& shape, const DrawSetup& setup, const Position& position,
                               Chance written, Tile& tile, int slot) {
  const State& state = setup.state;
  const Range depth = around(position.on(shape.depth), all(shape.depth.error), 1);
  const Ints key = all_ints(static_cast<std::int32_t>(shape.depth_key));
  if (state.depth_test != Compare::always) {
    const Mask tied = to_mask(load(tile.depth_key, slot) == key);
    written = both(written, compare(state.depth_test, depth, stored_depth(tile, slot), tied));
    if (!any(written.possible)) return;
  }
  const ColorRange color = shade(shape, setup, position, written.possible);
  if (const auto& test = state.alpha_test) {
    written = both(written, compare(test->compare, color[alpha_channel],
                                    exactly(all(test->reference)), everywhere_if(false)));
  }
  write_color(setup, color, written, tile, slot);
  if (state.depth_write) write_depth(depth, key, written, tile, slot);
}

HWY_INLINE Chance coverage(const Shape& shape, Ints x, Ints y, Mask in_box) {
  Chance covered{in_box, in_box};
  for (std::size_t i = 0; i < shape.side_count; ++i) {
    const ShapeSide& side = shape.sides[i];
    const Ints value = all_ints(side.per_x) * x + all_ints(side.per_y) * y;
    covered = both(
        covered, {to_mask(value > all_ints(side.sure)), to_mask(value > all_ints(side.possible))});
  }
  return covered;
}

void draw(const Shape& shape, const DrawSetup& setup, Tile& tile) {
  const int left = shape.box.left & -block_side;
  const int top = shape.box.top & -block_side;
  const Box box{shape.box.left - left, shape.box.top - top, shape.box.right - left,
                shape.box.bottom - top};
  for (int block_y = 0; block_y < box.bottom; block_y += block_side) {
    int block = slot_of(left, top + block_y);
    for (int block_x = 0; block_x < box.right; block_x += block_side, block += block_pixels) {
      if (!tile.wanted[block / block_pixels]) continue;
      for (int lane = 0; lane < block_pixels; lane += lanes) {
        const Ints x = lane_x(lane) + all_ints(block_x);
        const Ints y = lane_y(lane) + all_ints(block_y);
        Chance covered = coverage(shape, x, y, within(box, x, y));
        if (!any(covered.possible)) continue;
        if (tile.has_witnesses) {
          const Mask sworn = to_mask(load(tile.witness, block + lane) ==
                                     all_ints(static_cast<std::int32_t>(shape.number)));
          covered.sure = hn::Or(covered.sure, hn::And(covered.possible, sworn));
        }
        const Position position{hn::ConvertTo(FloatTag(), x), hn::ConvertTo(FloatTag(), y)};
        draw_fragments(shape, setup, position, covered, tile, block + lane);
      }
    }
  }
}

HWY_INLINE Ints widest_channel(Bytes pixels) {
  pixels = hn::Max(pixels, as_bytes(hn::ShiftRight<16>(as_ints(pixels))));
  return as_ints(hn::Max(pixels, as_bytes(hn::ShiftRight<8>(as_ints(pixels))))) & all_ints(255);
}

// Neighbours mostly have the same few widths, so each distinct one is counted at once.
HWY_INLINE void count_widths(Ints widths, Mask left, WidthCounts& counts) {
  HWY_ALIGN std::array<std::int32_t, lanes> values;
  hn::Store(widths, IntTag(), values.data());
  while (any(left)) {
    const std::int32_t width = values[hn::FindFirstTrue(FloatTag(), left)];
    const Mask same = hn::And(left, to_mask(widths == all_ints(width)));
    counts[width] += hn::CountTrue(FloatTag(), same);
    left = hn::AndNot(same, left);
  }
}

int compare_shot(const Tile& tile, bool with_alpha, TilePlane<Rgba8>& shot, WidthCounts& widths) {
  const Ints counted = all_ints(with_alpha ? -1 : 0xFFFFFF);
  const Box box{0, 0, tile.box.width(), tile.box.height()};
  std::size_t outside = 0;
  for (int slot = 0; slot < tile_pixels; slot += lanes) {
    const int block = slot / block_pixels * block_side;
    const Mask real =
        within(box, lane_x(slot % block_pixels) + all_ints(block % tile_side),
               lane_y(slot % block_pixels) + all_ints(block / tile_side * block_side));
    const Bytes low = as_bytes(load(tile.low, slot));
    const Bytes high = as_bytes(load(tile.high, slot));
    const Bytes found = as_bytes(load(shot, slot));
    const Ints excess =
        as_ints(hn::Or(hn::SaturatedSub(low, found), hn::SaturatedSub(found, high))) & counted;
    store(excess, shot, slot);
    outside += hn::CountTrue(FloatTag(), hn::And(real, to_mask(excess != all_ints(0))));
    count_widths(widest_channel(as_bytes(as_ints(high - low) & counted)), real, widths);
  }
  return static_cast<int>(outside);
}

}  // namespace

Kernel kernel() { return {draw, compare_shot}; }

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

Kernel kernel_for(SimdTarget target) { return TOUCHSTONE_SIMD_VERSIONS(kernel)[target](); }

}  // namespace touchstone::bounds
#endif
