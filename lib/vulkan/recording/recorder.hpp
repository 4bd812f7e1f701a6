// Records a frame's passes, holds what they need until they have run, and runs them.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/commands.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/driver/command_list.hpp"
#include "vulkan/recording/frame_memory.hpp"
#include "vulkan/recording/pipelines.hpp"
#include "vulkan/recording/samplers.hpp"

namespace touchstone::vulkan {

/// What a pass draws into: the same layer and level of each image that it has.
struct Attachments {
  GpuImage* color = nullptr;
  GpuImage* depth = nullptr;
  GpuImage* resolved = nullptr;  ///< Takes the mean of a multisampled `color`.
  int layer = 0;
  int level = 0;

  [[nodiscard]] Size size() const;
  [[nodiscard]] PassFormat format() const;
  /// The color that a shader can read.
  [[nodiscard]] GpuImage& single_sampled() const {
    return resolved != nullptr ? *resolved : *color;
  }
};

/// What a pass finds in its attachments.
enum class InitialContents : std::uint8_t {
  kept,
  cleared,
  undefined,  ///< For a pass that writes all of it.
};

class Recorder {
 public:
  Recorder(Gpu& gpu, const Programs& programs, Pipelines& pipelines);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  /// Ends the life of all that the calls below have given.
  void next_frame();

  /// Its contents are undefined. Call it outside a pass.
  GpuImage& take_image(const ImageShape& shape);
  /// Lets take_image() give it out again in this frame.
  void give_back(const GpuImage& image) { images_.give_back(image); }
  /// Readies an image from elsewhere as take_image() does, discarding what it held.
  void initialize(const GpuImage& image) { passes_.initialize(image); }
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

  /// The pass sees all earlier ones. InitialContents::cleared gives opaque black, depth 0 and
  /// stencil 0, but for what `clear` names. The pass keeps within `clear.rect`, which is also its
  /// first scissor.
  void begin_pass(const Attachments& target, InitialContents start, const Clear& clear = {});
  void end_pass();

  void set_viewport(const VkViewport& viewport);
  void set_scissor(const Box& box);
  /// Drops the depth or stencil value if the pass has no place for it.
  void clear(const Clear& clear, const Box& box);
  void bind_pipeline(const PipelineState& state);
  void set_dynamic_state(const DynamicState& state);
  void bind_textures(std::span<const VkDescriptorImageInfo> textures);
  void bind_blocks(std::uint32_t set, std::span<const VkDescriptorBufferInfo> blocks);
  void bind_vertices(std::uint32_t stream, const VkDescriptorBufferInfo& vertices);
  void bind_indices(const VkDescriptorBufferInfo& indices);
  void draw_indexed(std::size_t first, std::size_t count, std::size_t base_vertex = 0);
  void draw_one_triangle();

  /// Each sets pixels of level 0, outside a pass. `from` has the format and samples of `to`.
  void copy(const GpuImage& from, const GpuImage& to, const CopiedPixels& pixels);
  void copy(const Image& from, const GpuImage& to, const CopiedPixels& pixels);

  /// Uploads what was staged and runs what was recorded, adding to the times of both.
  void run(VulkanStatistics& statistics);
  /// Copies one aspect of an image that has been drawn. Returns the milliseconds it took.
  template <typename Pixel>
  double read_back(const GpuImage& image, VkImageAspectFlags aspect, const Box& box,
                   BasicImage<Pixel>& picture) {
    const Size size{box.width(), box.height()};
    if (picture.size() != size) picture = BasicImage<Pixel>::uninitialized(size);
    return read_bytes(image, aspect, box, std::as_writable_bytes(picture.pixels()));
  }

 private:
  void bind_set(std::uint32_t set, VkWriteDescriptorSet write);
  void stop_uniform_inlining();
  double read_bytes(const GpuImage& image, VkImageAspectFlags aspect, const Box& box,
                    std::span<std::byte> bytes);

  const Gpu& gpu_;
  const Api& vk_;
  const Programs& programs_;
  Pipelines& pipelines_;
  Samplers samplers_;
  DataStream data_;
  ImagePool images_;
  DescriptorPool descriptors_;
  std::vector<Owned<VkFramebuffer>> framebuffers_;
  std::optional<GpuBuffer> read_back_;
  CommandList copies_;
  CommandList passes_;
  PassFormat format_;                          ///< Of the present pass.
  VkPipeline pipeline_ = nullptr;              ///< That is bound.
  std::unordered_set<VkPipeline> drawn_with_;  ///< In this frame; kept only on lavapipe.
};

}  // namespace touchstone::vulkan
