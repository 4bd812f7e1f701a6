// The fixture of tests that draw a look on the software device.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <vector>

#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {

class InALook : public testing::Test {
 protected:
  Image draw(Size size, const std::vector<Command>& commands, FrameEnhancements look = {}) {
    return device->render(with_enhancements(frame_of(size, commands), std::move(look))).image;
  }
  /// A 4x4 frame's pixel (1, 1).
  Rgba8 pixel(const std::vector<Command>& commands, FrameEnhancements look = {}) {
    return draw({4, 4}, commands, std::move(look)).at(1, 1);
  }

  std::unique_ptr<Device> device = make_software_device({.keep_depth = true});
};

constexpr Rgba8 gray(int level) {
  const auto sample = static_cast<std::uint8_t>(level);
  return {sample, sample, sample, 255};
}

/// A quad whose edges are those of a target of `size`.
Draw whole(Size size, Rgba8 color = opaque_white, const State& state = {}, float z = 0);

TextureRef solid(Rgba8 color);

/// The draw after `change` has had each of its vertices.
Draw changed(Draw draw, const std::function<void(Vertex&)>& change);

/// The draw with its enhancements replaced.
Draw enhanced(Draw draw, DrawEnhancements enhancements);

/// Whether red, green and blue are within `levels` of `expected`, which runs from 0 to 1.
testing::AssertionResult is_near(Rgba8 found, double expected, double levels = 1);

}  // namespace touchstone
