// The fixture of tests that hold the GPU to the software device.
#pragma once

#include "on_gpu.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {

class LikeSoftware : public OnGpu {
 protected:
  /// Whether no channel of the two devices' pictures differs by more than `levels`.
  testing::AssertionResult agrees(const Frame& frame, int levels = 0) {
    return same_pixels(software->render(frame).image, gpu->render(frame).image, levels);
  }

  std::unique_ptr<Device> software = make_software_device({.threads = 1, .keep_depth = true});
};

inline constexpr ColorMask rgba{.a = true};

}  // namespace touchstone
