// Gathers the triangles of a frame, on several threads, into one set of buffers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/thread_pool.hpp"
#include "vulkan/passes/texture_store.hpp"
#include "vulkan/recording/recorder.hpp"
#include "vulkan/triangles/triangle_list.hpp"

namespace touchstone::vulkan {

/// The indices from `first_index` on count from the vertex at `first_word`. A new base begins where
/// the stride changes, or the indices would pass the GPU's limit.
struct IndexBase {
  std::size_t first_index = 0;
  std::size_t first_word = 0;
};

/// The buffers are null if there are no triangles.
struct Geometry {
  VkDescriptorBufferInfo vertices{};
  VkDescriptorBufferInfo indices{};
  /// Where each command's indices start, and then where the last one's end.
  std::vector<std::size_t> first_indices{};
  std::vector<IndexBase> bases{};  ///< In order.
  std::uint64_t dropped = 0;
};

class GeometryGatherer {
 public:
  explicit GeometryGatherer(ThreadPool& threads) : threads_(threads) {}

  /// All passes at once, since waking the threads costs as much as a small one.
  Geometry gather(const Frame& frame, const TextureStore& textures, Recorder& recorder);

 private:
  void stage(std::span<const TriangleList> lists, Recorder& recorder, Geometry& geometry);

  ThreadPool& threads_;
  std::vector<TriangleList> lists_;  ///< One for each task; kept for their memory.
};

}  // namespace touchstone::vulkan
