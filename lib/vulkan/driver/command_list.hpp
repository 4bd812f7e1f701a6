// A command buffer that is run to its end, and timed by the GPU.
#pragma once

#include "vulkan/driver/gpu.hpp"
#include "vulkan/driver/resources.hpp"

namespace touchstone::vulkan {

class CommandList {
 public:
  explicit CommandList(Gpu& gpu);

  /// Starts recording, unless that has begun.
  VkCommandBuffer open();
  /// What follows sees all that came before.
  void barrier();
  /// Brings an image to image_layout, discarding what it held.
  void initialize(const GpuImage& image);
  /// Runs what was recorded, if anything, and waits. Returns the GPU's milliseconds, or the
  /// wall clock's where the GPU has no timer.
  double run();

 private:
  void barrier(const VkImageMemoryBarrier* transition);

  Gpu& gpu_;
  Owned<VkCommandPool> pool_;
  Owned<VkQueryPool> timestamps_;
  VkCommandBuffer buffer_ = nullptr;
  bool recording_ = false;
};

}  // namespace touchstone::vulkan
