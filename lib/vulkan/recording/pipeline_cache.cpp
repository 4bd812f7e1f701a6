#include "vulkan/recording/pipeline_cache.hpp"

#include <vector>

namespace touchstone::vulkan {
namespace {

// A cache that outgrows this is not read, and so starts afresh.
constexpr CacheKind pipeline_file{.magic = "TSPL", .max_bytes = std::uint64_t{32} << 20};

CacheKey driver_key(const Adapter& adapter) {
  return CacheKeyBuilder().add(adapter.info.driver).add(adapter.properties.pipelineCacheUUID).key();
}

}  // namespace

PipelineCache::PipelineCache(const Gpu& gpu, const std::optional<std::filesystem::path>& folder)
    : gpu_(gpu),
      file_(folder, "pipelines of " + gpu.adapter().info.name, pipeline_file,
            driver_key(gpu.adapter())) {
  const Buffer<std::uint8_t> saved = file_.load().value_or(Buffer<std::uint8_t>());
  cache_ = gpu.create(gpu.vk().CreatePipelineCache, gpu.vk().DestroyPipelineCache,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                       .initialDataSize = saved.size(),
                       .pInitialData = saved.data()},
                      "loading the pipeline cache");
  // Not the file's size: SwiftShader adds a header to whatever it is given.
  if (!saved.empty()) gpu.vk().GetPipelineCacheData(gpu.handle(), handle(), &saved_bytes_, nullptr);
}

void PipelineCache::save() {
  const auto get = gpu_.vk().GetPipelineCacheData;
  std::size_t size = 0;
  if (get(gpu_.handle(), handle(), &size, nullptr) != VK_SUCCESS || size == saved_bytes_) return;
  std::vector<std::uint8_t> data(size);
  if (get(gpu_.handle(), handle(), &size, data.data()) != VK_SUCCESS) return;
  saved_bytes_ = size;
  // A failure costs only the next run's time.
  static_cast<void>(file_.store(std::span(data).first(size)));
}

}  // namespace touchstone::vulkan
