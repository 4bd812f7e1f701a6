// Flat quads and colors, for tests of one rule at one pixel.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "touchstone/frame.hpp"

namespace touchstone {

constexpr Rgba8 gray(int level) {
  const auto sample = static_cast<std::uint8_t>(level);
  return {sample, sample, sample, 255};
}

/// A quad whose edges are those of a target of `size`.
Draw whole(Size size, Rgba8 color = opaque_white, const State& state = {}, float z = 0);

TextureRef solid(Rgba8 color);

/// The draw after `change` has had each of its vertices.
Draw changed(Draw draw, const std::function<void(Vertex&)>& change);

/// Whether red, green and blue are within `levels` of `expected`, which runs from 0 to 1.
testing::AssertionResult is_near(Rgba8 found, double expected, double levels = 1);

}  // namespace touchstone
