// Render passes and pipelines, each built on its first use.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <utility>

#include "vulkan/driver/gpu.hpp"
#include "vulkan/recording/pipeline_state.hpp"

namespace touchstone::vulkan {

/// The attachments of a pass. Those that it lacks are VK_FORMAT_UNDEFINED.
struct PassFormat {
  std::array<VkFormat, max_color_targets> colors{};
  VkFormat depth = VK_FORMAT_UNDEFINED;
  int samples = 1;

  friend auto operator<=>(const PassFormat&, const PassFormat&) = default;
};

class Pipelines {
 public:
  Pipelines(const Gpu& gpu, VkPipelineCache cache) : gpu_(gpu), cache_(cache) {}

  VkRenderPass render_pass(const PassFormat& format, VkAttachmentLoadOp load);
  /// Throws Error if the GPU cannot blend as `state` asks.
  VkPipeline pipeline(const PassFormat& format, const PipelineState& state);
  /// Destroys the pipelines of those shaders, which the GPU must have finished with.
  void release(const Shaders& shaders);

  [[nodiscard]] std::size_t count() const { return pipelines_.size(); }
  /// Counts those that have been released too.
  [[nodiscard]] std::size_t built() const { return built_; }

 private:
  Owned<VkPipeline> build(const PassFormat& format, const PipelineState& state);

  const Gpu& gpu_;
  VkPipelineCache cache_;
  std::map<std::pair<PassFormat, VkAttachmentLoadOp>, Owned<VkRenderPass>> render_passes_;
  std::map<std::pair<PassFormat, PipelineState>, Owned<VkPipeline>> pipelines_;
  std::size_t built_ = 0;
};

}  // namespace touchstone::vulkan
