// The driver's cache of compiled pipelines, kept in a file between runs.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "image/cache_file.hpp"
#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

class PipelineCache {
 public:
  /// `folder` is as in VulkanOptions. A file that is damaged, or another driver's, is not read.
  PipelineCache(const Gpu& gpu, const std::optional<std::filesystem::path>& folder);

  [[nodiscard]] VkPipelineCache handle() const { return cache_.get(); }
  /// Writes the file, if the cache has changed and the folder allows.
  void save();

 private:
  const Gpu& gpu_;
  CacheFile file_;
  std::size_t saved_bytes_ = 0;
  Owned<VkPipelineCache> cache_;
};

}  // namespace touchstone::vulkan
