#include "bounds/kernel.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/portable_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bounds/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "bounds/kernels/coverage-inl.hpp"
#include "bounds/kernels/depth-inl.hpp"
#include "bounds/kernels/writing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

std::uint64_t reaching(std::span<const TileRange, ranges_at_once> ranges, TileRange tile) {
  const Bytes limits = bytes(splat(std::bit_cast<std::int32_t>(tile)));
  std::uint64_t found = 0;
  for (std::size_t i = 0; i < ranges.size(); i += lanes) {
    const Bytes sides = bytes(load(*reinterpret_cast<const std::int32_t*>(&ranges[i])));
    found |= std::uint64_t{mask_bits(words(hn::SaturatedSub(sides, limits)) == splat(0))} << i;
  }
  return found;
}

HWY_INLINE Chance test_depth(Compare test, const Shape& shape, const Position& position,
                             const Tile& tile, int slot) {
  return depth_test(test, depth_at(shape, position), shape.depth_key, tile, slot);
}

// One vector of a shape's fragments, of which some may pass the depth test.
struct Fragments {
  Position position;
  ColorRange color;
  Lookup lookup;
  Chance passed;
  int slot;
  const Shape* shape;
};

constexpr std::size_t row_vectors = tile_side * block_side / lanes;

// Appends those in the row of blocks at `block_y`, and returns the new end.
HWY_INLINE Fragments* find_fragments(const Shape& shape, Compare test, const Tile& tile,
                                     int block_y, Fragments* end) {
  const int left = shape.box.left & -block_side;
  const int top = shape.box.top & -block_side;
  const Box box = shape.box_from_origin();
  const auto [first, last] = shape.columns_at(block_y);
  int block = slot_of(left + first, top + block_y);
  for (int block_x = first; block_x < last; block_x += block_side, block += block_pixels) {
    if (!tile.wanted[block / block_pixels]) continue;
    for (int slot = block; slot < block + block_pixels; slot += lanes) {
      const Ints x = x_in_block() + splat(block_x);
      const Ints y = y_in_block(slot - block) + splat(block_y);
      const Position position{to_float(x), to_float(y)};
      Chance passed = coverage(shape, box, x, y);
      if (tile.has_witnesses) {
        const Mask witnessed = holds(tile.witness, slot, shape.number);
        passed.sure = hn::Or(passed.sure, hn::And(passed.possible, witnessed));
      }
      if (test != Compare::always)
        passed = both(passed, test_depth(test, shape, position, tile, slot));
      end->position = position;
      end->passed = passed;
      end->slot = slot;
      end->shape = &shape;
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

// Wider than this, a fragment's color is worth taking in the parts that its sampler chooses from.
constexpr int widest_whole_color = 32 * one_step;

HWY_INLINE Mask is_wide(const ColorRange& color) {
  const Shorts width = hn::Max(color.red_blue.high - color.red_blue.low,
                               color.green_alpha.high - color.green_alpha.low);
  return to_mask(as_ints(hn::VecFromMask(ds, width > shorts(widest_whole_color))) != splat(0));
}

// Only a driver's line or a thin sliver has pixels far enough beyond its corners.
HWY_INLINE bool may_overshoot(const Shape& shape) { return shape.gradient_error >= 1.0F / 32; }

HWY_INLINE void put_depth(const Fragments& f, const Chance& written, Tile& tile) {
  write_depth(depth_at(*f.shape, f.position), f.shape->depth_key, written, tile, f.slot);
}

// Draws shapes in short passes over many vectors. Each vector's work is one long chain of
// dependent steps, and only in this way can the processor overlap several.
class Painter {
 public:
  Painter(const DrawSetup& setup, Tile& tile)
      : setup_(setup), state_(setup.state), resolved_(setup.resolved), tile_(tile) {}

  HWY_INLINE void add(const Shape& shape) {
    const int height = shape.box.bottom - (shape.box.top & -block_side);
    for (int block_y = 0; block_y < height;) {
      Fragments* const first = end_;
      for (; block_y < height && has_room(); block_y += block_side) {
        // The commonest test is a constant here, so that its choices fold away.
        end_ = early_test_ == Compare::greater_equal
                   ? find_fragments(shape, Compare::greater_equal, tile_, block_y, end_)
                   : find_fragments(shape, early_test_, tile_, block_y, end_);
      }
      interpolate(shape, {first, end_});
      if (!has_room()) flush();
    }
    // The next shape's depth test needs what the alpha test leaves of this one.
    if (state_.depth_write && !writes_depth_early_ && !resolved_.uses_stencil) flush();
  }

  HWY_NOINLINE void flush() {
    const std::span<Fragments> all(waiting_.data(), end_);
    end_ = waiting_.data();
    if (state_.texture) {
      for (Fragments& f : all) {
        f.color = product(sample(setup_.texture, f.lookup, f.passed.possible), f.color);
      }
    }
    if (has_effects_) {
      for (Fragments& f : all) {
        f.color = with_effects(*f.shape, setup_, f.position, f.passed.possible, f.color);
      }
    }
    if (state_.texture || has_effects_) {
      for (Fragments& f : all) {
        if (HWY_LIKELY(!may_overshoot(*f.shape))) continue;
        f.color = with_overshoot(*f.shape, state_, f.position, f.color);
      }
    }
    for (Fragments& f : all) {
      Source whole = source(f, rounded(setup_, f.color));
      if (HWY_UNLIKELY(resolved_.uses_stencil)) {
        const Chance depth = test_depth(state_.depth_test, *f.shape, f.position, tile_, f.slot);
        const Chance tests =
            test_stencil(resolved_, f.shape->facing, whole.written, depth, tile_, f.slot);
        f.passed = both(f.passed, tests);
        whole.written = both(whole.written, tests);
      }
      if (state_.depth_write && !writes_depth_early_) put_depth(f, whole.written, tile_);
      if (resolved_.write_mask == 0) continue;
      Mask in_parts = nowhere();
      if (parts_ > 1 && HWY_UNLIKELY(any(is_wide(whole.color)))) in_parts = write_in_parts(f);
      write_color(setup_, {whole.color, except(whole.written, in_parts)}, tile_, f.slot);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Source source(const Fragments& f, ColorRange color) const {
    if (HWY_UNLIKELY(f.shape->fades)) {
      color =
          choose(f.passed.sure, color, with_alpha_of(color, {shorts(0), color.green_alpha.high}));
    }
    if (!resolved_.alpha_test) return {color, f.passed};
    return {color, both(f.passed, alpha_test(*resolved_.alpha_test, color))};
  }

  // Shades the fragments again for each choice of their sampler. Returns those that it wrote: the
  // ones that gain by it.
  HWY_NOINLINE Mask write_in_parts(const Fragments& f) {
    const Mask parted = hn::And(hn::And(f.passed.possible, is_wide(rounded(setup_, f.color))),
                                has_choice(setup_.texture, f.lookup));
    if (!any(parted)) return parted;
    const Shape& shape = *f.shape;
    const ColorRange own = Interpolator(shape, f.position).color(CornerColors(shape.color));
    std::array<Source, part_count(SamplerKind::point)> sources;
    for (int part = 0; part < parts_; ++part) {
      ColorRange color = product(sample_part(setup_.texture, f.lookup, parted, part), own);
      if (has_effects_) color = with_effects(shape, setup_, f.position, parted, color);
      if (may_overshoot(shape)) color = with_overshoot(shape, state_, f.position, color);
      sources[part] = source(f, rounded(setup_, color));
      sources[part].written = both(sources[part].written, {parted, parted});
    }
    write_alternatives(setup_, std::span(sources).first(parts_), tile_, f.slot);
    return parted;
  }

  [[nodiscard]] bool has_room() const { return end_ <= waiting_.data() + row_vectors; }

  HWY_INLINE void interpolate(const Shape& shape, std::span<Fragments> fragments) {
    if (fragments.empty()) return;
    const CornerColors corners(shape.color);
    for (Fragments& f : fragments) {
      const Interpolator interpolator(shape, f.position);
      f.color = interpolator.color(corners);
      if (state_.texture) f.lookup = look_up_at(setup_.texture, interpolator, shape.uv);
      if (writes_depth_early_) put_depth(f, f.passed, tile_);
    }
  }

  const DrawSetup& setup_;
  const State& state_;
  const ResolvedState& resolved_;
  Tile& tile_;
  // A fragment that fails either test may change the stencil value, so there both wait for the
  // rest.
  const Compare early_test_ = resolved_.uses_stencil ? Compare::always : state_.depth_test;
  const bool writes_depth_early_ =
      state_.depth_write && resolved_.tests_first() && !resolved_.uses_stencil;
  const bool has_effects_ = state_.stage2 || state_.specular || state_.fog;
  const int parts_ = state_.texture ? part_count(setup_.texture.kind) : 1;
  std::array<Fragments, 2 * row_vectors> waiting_;
  Fragments* end_ = waiting_.data();
};

void draw(std::span<const Shape> shapes, const DrawSetup& setup, Tile& tile) {
  Painter painter(setup, tile);
  for (const Shape& shape : shapes) painter.add(shape);
  painter.flush();
}

HWY_INLINE Ints widest_channel(Ints pixels) {
  pixels = words(hn::Max(bytes(pixels), bytes(hn::ShiftRight<16>(pixels))));
  return words(hn::Max(bytes(pixels), bytes(hn::ShiftRight<8>(pixels)))) & splat(255);
}

void compare_shot(const Tile& tile, bool with_alpha, const TilePlane<Rgba8>& shot,
                  Comparison& result) {
  const Ints counted = splat(with_alpha ? -1 : 0xFFFFFF);
  result.outside = result.unproven = {};
  for (int slot = 0; slot < tile_pixels; slot += lanes) {
    const Bytes low = bytes(load_pixels(tile.low[slot]));
    const Bytes high = bytes(load_pixels(tile.high[slot]));
    const Bytes found = bytes(load_pixels(shot[slot]));
    const Ints excess =
        words(hn::Or(hn::SaturatedSub(low, found), hn::SaturatedSub(found, high))) & counted;
    const Ints width = widest_channel(words(high - low) & counted);
    result.outside.add(slot, mask_bits(excess != splat(0)));
    result.unproven.add(slot, mask_bits(width > splat(unproven_width)));
    store(width, result.width[slot]);
  }
}

}  // namespace

Kernel kernel() { return {reaching, draw, compare_shot}; }

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

Tolerances::Tolerances(const Profile& profile)
    : shading(static_cast<int>(std::ceil(profile.shading_error * software::one_step))),
      blend(static_cast<int>(std::ceil(profile.blend_error * software::one_step))),
      conversion(static_cast<float>(std::max(profile.blend_error - 0.5, 0.125))),
      texel(static_cast<float>(profile.texel_error)),
      least_rho_squared(static_cast<float>(portable::exp2(-2 * profile.lod_below))),
      most_rho_squared(static_cast<float>(portable::exp2(2 * profile.lod_above))),
      // Where a diagonal is twice as long as the sides, a quarter more than lod_above is allowed.
      most_diagonal_squared(static_cast<float>(portable::exp2(2.5 * profile.lod_above) / 4)) {}

Kernel kernel_for(SimdTarget target) { return TOUCHSTONE_SIMD_VERSIONS(kernel)[target](); }

}  // namespace touchstone::bounds
#endif
