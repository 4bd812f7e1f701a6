// Gathers the triangles of a run of commands, on several threads, into one set of buffers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/thread_pool.hpp"
#include "vulkan/passes/texture_store.hpp"
#include "vulkan/recording/recorder.hpp"
#include "vulkan/triangles/triangle_list.hpp"

namespace touchstone::vulkan {

class UserPrograms;

/// The indices from `first_index` on count from `base_vertex`, which keeps them within the GPU's
/// limit.
struct IndexBase {
  std::size_t first_index = 0;
  std::size_t base_vertex = 0;
};

/// The buffers are null if there are no triangles.
struct Geometry {
  VkDescriptorBufferInfo vertices{};
  VkDescriptorBufferInfo surfaces{};  ///< One for each vertex; or one in all, if no draw has any.
  VkDescriptorBufferInfo indices{};
  std::vector<std::size_t> index_counts{};    ///< For each command, in the order of the indices.
  std::vector<IndexBase> bases{IndexBase{}};  ///< In order.
  std::uint64_t dropped = 0;
};

class GeometryGatherer {
 public:
  explicit GeometryGatherer(ThreadPool& threads) : threads_(threads) {}

  Geometry gather(std::span<const Command> commands, const PixelGrid& grid,
                  const TextureFinder& find, const UserPrograms& user, Recorder& recorder);

 private:
  void stage(std::span<const TriangleList> lists, Recorder& recorder, Geometry& geometry);

  ThreadPool& threads_;
  std::vector<TriangleList> lists_;  ///< One for each task; kept for their memory.
};

}  // namespace touchstone::vulkan
