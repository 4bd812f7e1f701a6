// The BlockKernel of blocks.hpp.
#include <cmath>

#include "bounds/blocks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bounds/block_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "bounds/kernels/block-inl.hpp"
#include "bounds/kernels/coverage-inl.hpp"
#include "bounds/kernels/depth-inl.hpp"
#include "bounds/kernels/writing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

BlockChance cover_block(const Cover& cover, int x, int y) {
  const Box box = cover.box_from_origin();
  BlockChance covered;
  for (int at = 0; at < block_pixels; at += lanes) {
    add_chance(covered, coverage(cover, box, x_in_block() + splat(x), y_in_block(at) + splat(y)),
               at);
  }
  return covered;
}

void block_depths(const Shape& shape, float x, float y, BlockRange& depths) {
  for (int at = 0; at < block_pixels; at += lanes) {
    const Position position{to_float(x_in_block()) + splat(x), to_float(y_in_block(at)) + splat(y)};
    store_range(depth_at(shape, position), depths.low[at], depths.high[at]);
  }
}

// Of values that are not NaN.
HWY_INLINE Floats most_in_quad(Floats value) {
  value = hn::Max(value, hn::Shuffle2301(value));
  return hn::Max(value, hn::Shuffle1032(value));
}

HWY_INLINE Floats slope_of(const Attribute& attribute) {
  return hn::Abs(attribute.per_x) + hn::Abs(attribute.per_y);
}

// How far an error at each corner reaches into a vector of lanes, and into their differences.
struct CornerReach {
  HWY_INLINE CornerReach(const Shape& shape, const Interpolator& interpolator, Floats moved) {
    Attribute second = interpolator.attribute(shape.weights[0]);
    Attribute third = interpolator.attribute(shape.weights[1]);
    steps = {slope_of(second) + slope_of(third), slope_of(second), slope_of(third)};
    const Floats doubt = second.error + third.error + steps[0] * moved;
    shares = {hn::Abs(splat(1.0F) - second.value - third.value) + doubt,
              hn::Abs(second.value) + doubt, hn::Abs(third.value) + doubt};
  }

  std::array<Floats, 3> shares;
  std::array<Floats, 3> steps;
};

HWY_INLINE Floats weighted_sum(const std::array<Floats, 3>& weights,
                               const std::array<float, 3>& values) {
  return weights[0] * splat(values[0]) + weights[1] * splat(values[1]) +
         weights[2] * splat(values[2]);
}

void interpolate(const Shape& shape, std::span<const Varying> varyings, const LaneRun& run) {
  const float rhw_slope = std::abs(shape.rhw.per_x) + std::abs(shape.rhw.per_y);
  const float shift = shape.position_error + shape.clipping_error_x + shape.clipping_error_y;
  for (std::size_t at = run.first; at < run.first + run.count; at += lanes) {
    const Position position{load(run.x[at]), load(run.y[at])};
    const Interpolator interpolator(shape, position);
    const Floats wander = load(run.wander[at]);
    const Floats rhw = position.on(shape.rhw);
    const Floats least_rhw =
        rhw - splat(rhw_slope) * (wander + splat(shift)) - splat(shape.rhw.error);
    // A helper may lie beyond the horizon.
    const Mask in_front = least_rhw > splat(least_divisor);
    const Floats most_w = splat(1.0F) / at_least(least_rhw, least_divisor);
    const Floats moved = wander * rhw * most_w;
    // Moving the corners moves a quad's four lanes nearly alike. This is the share of a slope that
    // is left in their differences.
    const Floats bent = splat(2 * shape.gradient_error) + splat(4 * rhw_slope * shift) * most_w;
    CornerReach reach(shape, interpolator, moved);
    for (const Varying& varying : varyings) {
      Attribute attribute = interpolator.attribute(varying.plane, varying.span_error);
      const Floats slope = slope_of(attribute);
      // Rounding counts twice: for a GPU, and for the value here.
      Floats error = attribute.error + attribute.rounding + slope * moved;
      Floats step = slope * (bent + moved + moved) + splat(3.0F) * attribute.rounding;
      if (varying.errors != std::array<float, 3>{}) {
        error = error + weighted_sum(reach.shares, varying.errors);
        step = step + weighted_sum(reach.steps, varying.errors);
      }
      // Beyond this, its product with a GPU's rhw may overflow.
      const Mask known = hn::And(in_front, hn::Abs(attribute.value) + error < splat(1e24F));
      store_range(or_anything({attribute.value - error, attribute.value + error}, known),
                  varying.low[at], varying.high[at]);
      if (varying.step_error == nullptr) continue;
      store(hn::Min(most_in_quad(select(known, at_most(step, infinity), splat(infinity))),
                    most_in_quad(select(known, error + error, splat(infinity)))),
            varying.step_error[at]);
    }
  }
}

BlockChance test_block_alpha(AlphaTest test, const BlockRange& alphas) {
  const Floats reference = to_float(splat(int{test.reference}));
  BlockChance passed;
  for (int at = 0; at < block_pixels; at += lanes) {
    // A GPU may round alpha to either step, or not at all.
    FloatRange alpha = saturated(range_at(alphas, at));
    alpha = {hn::Floor(alpha.low * splat(255.0F) + splat(1e-3F)),
             hn::Ceil(alpha.high * splat(255.0F) - splat(1e-3F))};
    add_chance(passed, compare(passing(test.compare), alpha, {reference, reference}, nowhere()),
               at);
  }
  return passed;
}

HWY_INLINE Chance test_depth_at(Compare test, const BlockDepths& depths, const DepthPlanes& planes,
                                int slot, int at) {
  const std::uint32_t key = depths.key == no_depth_key ? unused_depth_key : depths.key;
  return depth_test(test, range_at(depths.range, at), key, planes, slot + at);
}

BlockChance test_block_depth(Compare test, const BlockDepths& depths, const DepthPlanes& planes,
                             int slot) {
  BlockChance passed;
  for (int at = 0; at < block_pixels; at += lanes) {
    add_chance(passed, test_depth_at(test, depths, planes, slot, at), at);
  }
  return passed;
}

BlockChance test_block(const DrawSetup& setup, const BlockDepths& depths, BlockChance alive,
                       DepthPlanes& planes, int slot) {
  BlockChance result;
  for (int at = 0; at < block_pixels; at += lanes) {
    Chance passed = chance_at(alive, at);
    Chance tests = test_depth_at(setup.state.depth_test, depths, planes, slot, at);
    if (setup.resolved.uses_stencil) {
      tests = test_stencil(setup.resolved, depths.facing, passed, tests, planes, slot + at);
    }
    passed = both(passed, tests);
    if (setup.state.depth_write) {
      write_depth(range_at(depths.range, at), depths.key, passed, planes, slot + at);
    }
    add_chance(result, passed, at);
  }
  return result;
}

// Two channels. A blender may take them as they are, or rounded to whole steps.
HWY_INLINE Range to_shades(FloatRange first, FloatRange second, int error) {
  first = saturated(first);
  second = saturated(second);
  const Floats white = splat(static_cast<float>(white_shade));
  const auto pair = [](Floats a, Floats b) TOUCHSTONE_INLINED {
    return as_shorts(hn::ConvertTo(di, a) | hn::ShiftLeft<16>(hn::ConvertTo(di, b)));
  };
  Shorts low = pair(first.low * white, second.low * white);
  Shorts high = pair(hn::Ceil(first.high * white), hn::Ceil(second.high * white));
  // Black and white are exact.
  low = hn::Max(low - hn::IfThenElseZero(low < shorts(white_shade), shorts(error)), shorts(0));
  high = saturated_sum(high, hn::IfThenElseZero(high > shorts(0), shorts(error)));
  return {hn::Min(low, (low + shorts(one_step / 2)) & shorts(-one_step)),
          hn::Max(high, (high + shorts(one_step / 2)) & shorts(-one_step))};
}

void write_block(const DrawSetup& setup, const BlockColor& color, BlockChance written, Tile& tile,
                 int slot) {
  const auto error = static_cast<int>(setup.tolerances.conversion * one_step);
  for (int at = 0; at < block_pixels; at += lanes) {
    Source source{{to_shades(range_at(color[0], at), range_at(color[2], at), error),
                   to_shades(range_at(color[1], at), range_at(color[3], at), error)},
                  chance_at(written, at)};
    write_color(setup, source, tile, slot + at);
  }
}

}  // namespace

BlockKernel block_kernel() {
  return {cover_block,      block_depths, interpolate, test_block_alpha,
          test_block_depth, test_block,   write_block};
}

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

BlockKernel block_kernel_for(SimdTarget target) {
  return TOUCHSTONE_SIMD_VERSIONS(block_kernel)[target]();
}

}  // namespace touchstone::bounds
#endif
