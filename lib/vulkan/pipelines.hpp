// Render passes and pipelines, each built on its first use, and the one layout that they share.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "touchstone/state.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/programs.hpp"

namespace touchstone::vulkan {

/// The attachments of a pass. A multisampled one resolves its color into a third.
struct PassFormat {
  VkFormat color = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  int samples = 1;

  friend auto operator<=>(const PassFormat&, const PassFormat&) = default;
};

inline constexpr VkColorComponentFlags all_channels = 0xF;

/// What a draw fixes in its pipeline. The defaults overwrite every channel.
struct PipelineState {
  const Program* program = nullptr;
  std::uint32_t features = 0;
  VkCompareOp depth_test = VK_COMPARE_OP_ALWAYS;
  bool depth_write = false;
  /// The source and destination factors of color, then of alpha.
  std::array<VkBlendFactor, 4> factors{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO,
                                       VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO};
  VkColorComponentFlags channels = all_channels;

  friend auto operator<=>(const PipelineState&, const PipelineState&) = default;
};

/// The depth, blend and mask of `state`. Those that have the same effect compare equal.
PipelineState pipeline_state(const Program& program, std::uint32_t features, const State& state);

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
