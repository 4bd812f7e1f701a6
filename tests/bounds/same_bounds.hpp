// Checks that the bounds do not depend on the CPU.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "bounds/plan.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// Whether one thread finds `expected` on every SIMD target, by the top-left fill rule. The frame
/// must have several tiles, or more threads would have had nothing to share.
inline testing::AssertionResult same_bounds_on_one_thread(const Bounds& expected,
                                                          const Frame& frame) {
  for (const SimdTarget target : supported_simd_targets()) {
    ThreadPool pool(1);
    const bounds::Plan plan(frame, {.fill_rule = FillRule::top_left}, pool, {.simd = target});
    if (plan.tile_count() < 2) return testing::AssertionFailure() << "the frame has one tile";
    const auto tile = std::make_unique<bounds::Tile>();
    for (std::size_t index = 0; index < plan.tile_count(); ++index) {
      const Box box = plan.tile_box(index);
      tile->place(box);
      plan.work_out(*tile, FillRule::top_left);
      for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left; x < box.right; ++x) {
          const PixelBounds found = plan.reported(tile->hull(bounds::slot_of(x, y)));
          if (found == PixelBounds{expected.low.at(x, y), expected.high.at(x, y)}) continue;
          return testing::AssertionFailure()
                 << name(target) << " differs at (" << x << ", " << y << ")";
        }
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace touchstone
