// Records a frame's passes, holds what they need until they have run, and runs them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/box.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/driver/command_list.hpp"
#include "vulkan/recording/frame_memory.hpp"
#include "vulkan/recording/pipelines.hpp"
#include "vulkan/recording/samplers.hpp"

namespace touchstone::vulkan {

/// What a pass draws into: the same layer and level of each image that it has.
struct Attachments {
  std::array<GpuImage*, max_color_targets> colors{};
  GpuImage* depth = nullptr;
  int layer = 0;
  int level = 0;

  /// Just that one, as color or as depth.
  static Attachments of(GpuImage& image, int layer = 0, int level = 0);

  [[nodiscard]] const GpuImage& first() const { return colors[0] != nullptr ? *colors[0] : *depth; }
  [[nodiscard]] Size size() const;
  [[nodiscard]] PassFormat format() const;
};

/// What a clear sets. A value that the pass has no place for is dropped.
struct ClearValues {
  std::array<std::optional<VkClearColorValue>, max_color_targets> colors{};
  std::optional<float> depth{};
  std::optional<std::uint8_t> stencil{};
};

/// What the bindings of some Shaders hold, each kind in their order.
struct Descriptors {
  std::vector<VkDescriptorBufferInfo> buffers{};
  std::vector<VkDescriptorImageInfo> images{};
};

class Recorder {
 public:
  Recorder(Gpu& gpu, BuiltInShaders& shaders, Pipelines& pipelines);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] BuiltInShaders& shaders() { return shaders_; }
  /// Ends the life of all that the calls below have given.
  void next_frame();

  /// Its contents are undefined. Call it outside a pass.
  GpuImage& take_image(const ImageShape& shape);
  /// Lets take_image() give it out again in this frame.
  void give_back(const GpuImage& image) { images_.give_back(image); }
  /// Readies an image from elsewhere as take_image() does, discarding what it held.
  void initialize(const GpuImage& image) { passes_.initialize(image); }
  /// An image for a binding that nothing reads. Call it outside a pass.
  GpuImage& blank(const ImageShape& shape);
  Staged stage(std::size_t bytes) { return data_.take(bytes); }
  VkDescriptorBufferInfo stage_block(std::span<const std::byte> bytes);
  VkDescriptorImageInfo sampled(VkImageView view, const SamplerState& state = {{Filter::point}}) {
    return {samplers_.get(state), view, image_layout};
  }
  /// The word that the program's fragments set when they give up on a loop.
  VkDescriptorBufferInfo alarm(const Program& program);
  /// Null if the shaders have no bindings.
  VkDescriptorSet make_set(const Shaders& shaders, const Descriptors& descriptors);

  /// The pass sees all earlier ones, and starts with that clear.
  void begin_pass(const Attachments& target, const ClearValues& clear = {});
  void end_pass();

  void set_viewport(const Box& box);
  void set_scissor(const Box& box);
  void clear(const ClearValues& clear, const Box& box);
  void bind_pipeline(const PipelineState& state);
  void set_dynamic_state(const DynamicState& state);
  /// These two come after bind_pipeline().
  void bind_set(VkDescriptorSet set);
  template <typename Constants>
  void push(const Constants& constants) {
    vk_.CmdPushConstants(passes_.open(), layout_, constant_stages, 0, sizeof constants, &constants);
  }
  void bind_vertices(VkBuffer buffer, VkDeviceSize offset);
  void bind_indices(const VkDescriptorBufferInfo& indices);
  /// With `counted`, run() counts the samples that pass.
  void draw_indexed(std::size_t first, std::size_t count, bool counted);
  void draw_one_triangle();

  /// For copies, outside a pass. They see all that came before this call.
  VkCommandBuffer after_barrier();

  /// Uploads what was staged and runs what was recorded, adding to the times of both. Returns the
  /// count of samples. Throws Error, naming the program, if an alarm was set.
  std::uint64_t run(VulkanStatistics& statistics);
  /// The bytes of one aspect of an image that has been drawn, valid until the next call.
  const std::byte* read_back(const GpuImage& image, VkImageAspectFlags aspect, const Box& box,
                             std::size_t bytes, VulkanStatistics& statistics);

 private:
  void stop_uniform_inlining();
  GpuBuffer& read_back_buffer(std::size_t bytes);

  const Gpu& gpu_;
  const Api& vk_;
  BuiltInShaders& shaders_;
  Pipelines& pipelines_;
  Samplers samplers_;
  DataStream data_;
  ImagePool images_;
  DescriptorPool descriptors_;
  Counters counters_;
  std::vector<GpuImage*> blanks_;
  std::vector<std::pair<const Program*, VkDescriptorBufferInfo>> alarms_;
  std::vector<Owned<VkFramebuffer>> framebuffers_;
  std::optional<GpuBuffer> read_back_;
  CommandList copies_;
  CommandList passes_;
  PassFormat format_;              ///< Of the present pass.
  Box area_;                       ///< Likewise.
  VkPipeline pipeline_ = nullptr;  ///< That is bound, like the next.
  VkPipelineLayout layout_ = nullptr;
  std::unordered_set<VkPipeline> drawn_with_;  ///< In this frame; kept only on lavapipe.
};

}  // namespace touchstone::vulkan
