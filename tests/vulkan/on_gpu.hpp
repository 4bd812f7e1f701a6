// The fixture of tests that draw on the best GPU, under the validation layer.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "support/pixels.hpp"
#include "support/quads.hpp"
#include "support/random_draws.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone {

/// Validated, keeping depth and no cache; every message fails the test.
VulkanOptions test_options();

/// Skips its tests on a machine without Vulkan.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override;

  Image draw(Size size, const std::vector<Command>& commands);
  /// A 4x4 frame's pixel (1, 1).
  Rgba8 pixel(const std::vector<Command>& commands);
  /// The frame, less its logic operations if the GPU has none.
  Frame drawable(const Frame& frame);

  std::unique_ptr<VulkanDevice> gpu;
};

/// Skips its tests in a build without the shader compiler, too.
class WithPrograms : public OnGpu {
 public:
  /// GLSL named "test.frag", after the declaration of `result` at location 0.
  static BoundProgram fragment(const std::string& text);

 protected:
  void SetUp() override;

  /// The program over all of a 4x4 target.
  static Draw shaded(const BoundProgram& program, const State& state = {});
  DrawCounts go_on(const RenderPass& pass, const std::vector<Command>& commands);
  /// What the commands leave at a pixel of a 4x4 target of floats.
  std::vector<float> channels(const std::vector<Command>& commands, PixelPosition at = {1, 1});
  std::vector<float> channels(const BoundProgram& program);
};

}  // namespace touchstone
