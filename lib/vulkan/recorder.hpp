// Records a frame's passes, holds what they need until they have run, and runs them.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/command_list.hpp"
#include "vulkan/frame_memory.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/samplers.hpp"

namespace touchstone::vulkan {

/// What a pass draws into: the same layer and level of each image that it has.
struct Target {
  GpuImage* color = nullptr;
  GpuImage* depth = nullptr;
  GpuImage* resolved = nullptr;  ///< Takes the mean of a multisampled `color`.
  int layer = 0;
  int level = 0;

  [[nodiscard]] Size size() const;
  [[nodiscard]] PassFormat format() const;
};

/// How a pass finds its target.
enum class Start : std::uint8_t {
  kept,
  cleared,
  undefined,  ///< For a pass that writes all of it.
};

class Recorder {
 public:
  Recorder(Gpu& gpu, Pipelines& pipelines);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  /// Ends the life of all that the calls below have given.
  void next_frame();

  /// Its contents are undefined. Call it outside a pass.
  GpuImage& take_image(const ImageShape& shape);
  Staged stage(std::size_t bytes) { return data_.take(bytes); }
  template <typename Element>
  VkDescriptorBufferInfo stage_array(std::span<const Element> elements) {
    const Staged staged = stage(elements.size_bytes());
    std::memcpy(staged.data, elements.data(), elements.size_bytes());
    return staged.place;
  }
  template <typename Block>
  VkDescriptorBufferInfo stage_block(const Block& block) {
    return stage_array(std::span(&block, 1));
  }
  VkDescriptorImageInfo sampled(VkImageView view, Sampling sampling,
                                Addressing address = {Address::clamp}) {
    return {samplers_.get(sampling, address), view, image_layout};
  }

  /// The pass sees all earlier ones. Start::cleared gives opaque black at depth 0, but for what
  /// `clear` names. The pass keeps within `clear.rect`, which is also its first scissor.
  void begin_pass(const Target& target, Start start, const Clear& clear = {});
  void end_pass();

  void set_viewport(const VkViewport& viewport);
  void set_scissor(const Box& box);
  /// Drops the depth if the pass has none.
  void clear(const Clear& clear, const Box& box);
  void bind_pipeline(const PipelineState& state);
  void bind_textures(std::span<const VkDescriptorImageInfo> textures);
  void bind_blocks(std::uint32_t set, std::span<const VkDescriptorBufferInfo> blocks);
  void bind_vertices(std::uint32_t stream, const VkDescriptorBufferInfo& vertices);
  void bind_indices(const VkDescriptorBufferInfo& indices);
  void draw_indexed(std::size_t first, std::size_t count);
  void draw_one_triangle();

  /// Uploads what was staged and runs what was recorded, adding to the times of both.
  void run(VulkanStatistics& statistics);
  /// Copies a picture of 4-byte pixels that has been drawn. Returns the milliseconds it took.
  double read_back(const GpuImage& image, std::span<std::byte> pixels);

 private:
  void bind_set(std::uint32_t set, VkWriteDescriptorSet write);

  const Gpu& gpu_;
  const Api& vk_;
  Pipelines& pipelines_;
  Samplers samplers_;
  DataStream data_;
  ImagePool images_;
  DescriptorPool descriptors_;
  std::vector<Owned<VkFramebuffer>> framebuffers_;
  std::optional<GpuBuffer> read_back_;
  CommandList copies_;
  CommandList passes_;
  PassFormat format_;  ///< Of the present pass.
};

}  // namespace touchstone::vulkan
