// Render passes and pipelines, each built on its first use, and the one layout that they share.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "vulkan/driver/gpu.hpp"
#include "vulkan/recording/pipeline_state.hpp"

namespace touchstone::vulkan {

/// The attachments of a pass. A multisampled one resolves its color into a third.
struct PassFormat {
  VkFormat color = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  int samples = 1;

  friend auto operator<=>(const PassFormat&, const PassFormat&) = default;
};

class Pipelines {
 public:
  Pipelines(const Gpu& gpu, VkPipelineCache cache);

  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkDescriptorSetLayout set_layout(std::uint32_t set) const {
    return set_layouts_.at(set).get();
  }
  VkRenderPass render_pass(const PassFormat& format, VkAttachmentLoadOp load);
  VkPipeline pipeline(const PassFormat& format, const PipelineState& state);
  /// Destroys the pipelines of a program, which the GPU must have finished with.
  void release(const Program& program);

  [[nodiscard]] std::size_t count() const { return pipelines_.size(); }

 private:
  Owned<VkPipeline> build(const PassFormat& format, const PipelineState& state);

  const Gpu& gpu_;
  std::vector<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  VkPipelineCache cache_;
  std::map<std::pair<PassFormat, VkAttachmentLoadOp>, Owned<VkRenderPass>> render_passes_;
  std::map<std::pair<PassFormat, PipelineState>, Owned<VkPipeline>> pipelines_;
};

}  // namespace touchstone::vulkan
