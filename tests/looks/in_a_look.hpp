// The fixture of tests that draw a look on the software device.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "support/pixels.hpp"
#include "support/quads.hpp"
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

/// The draw with its enhancements replaced.
inline Draw enhanced(Draw draw, DrawEnhancements enhancements) {
  draw.enhancements = std::make_shared<DrawEnhancements>(std::move(enhancements));
  return draw;
}

}  // namespace touchstone
