// What lives for one frame: its data, images, descriptor sets and counters. Each keeps its memory
// for the next frame, and lets go of what that frame does not use.
#pragma once

#include <cstddef>
#include <list>
#include <vector>

#include "vulkan/driver/command_list.hpp"
#include "vulkan/driver/resources.hpp"
#include "vulkan/recording/shaders.hpp"

namespace touchstone::vulkan {

/// Bytes that the CPU fills at `data` and that draws then find at `place`.
struct Staged {
  std::byte* data = nullptr;
  VkDescriptorBufferInfo place{};
};

/// Vertices, indices and uniform blocks.
class DataStream {
 public:
  explicit DataStream(const Gpu& gpu) : gpu_(gpu) {}

  Staged take(std::size_t bytes);
  /// Records the copying of what was taken since the last flush.
  void flush(CommandList& commands);
  void next_frame();

 private:
  struct Chunk {
    GpuBuffer staging;
    GpuBuffer device;
    std::size_t taken = 0;
    std::size_t flushed = 0;
  };

  const Gpu& gpu_;
  std::vector<Chunk> chunks_;
};

class ImagePool {
 public:
  explicit ImagePool(const Gpu& gpu) : gpu_(gpu) {}

  /// An image that this frame has not yet taken.
  GpuImage& take(const ImageShape& shape);
  /// Lets this frame take it again.
  void give_back(const GpuImage& image);
  void next_frame();

 private:
  struct Slot {
    GpuImage image;
    bool taken = false;
    bool used = false;  ///< By this frame.
  };

  const Gpu& gpu_;
  std::list<Slot> slots_;
};

class DescriptorPool {
 public:
  explicit DescriptorPool(const Gpu& gpu) : gpu_(gpu) {}

  /// The shaders have at least one binding.
  VkDescriptorSet take(const Shaders& shaders);
  void next_frame();

 private:
  const Gpu& gpu_;
  std::vector<Owned<VkDescriptorPool>> pools_;
  std::size_t in_use_ = 0;  ///< Of the pools.
  std::uint32_t room_ = 0;  ///< In the last of those, for descriptors of any type.
};

/// Counts of the samples that pass a draw's tests.
class Counters {
 public:
  struct Query {
    VkQueryPool pool = nullptr;
    std::uint32_t index = 0;
  };

  explicit Counters(const Gpu& gpu) : gpu_(gpu) {}

  /// `earlier` must run before the commands that use it.
  Query take(CommandList& earlier);
  /// The sum of all that were taken since the last call, once they have run.
  std::uint64_t collect();

 private:
  const Gpu& gpu_;
  std::vector<Owned<VkQueryPool>> pools_;
  std::uint32_t taken_ = 0;
};

}  // namespace touchstone::vulkan
