#include "vulkan/recorder.hpp"

#include <array>

#include "core/mips.hpp"
#include "vulkan/shader_interface.hpp"
#include "vulkan/stopwatch.hpp"

namespace touchstone::vulkan {
namespace {

VkRect2D rectangle(const Box& box) {
  return {{box.left, box.top}, {u32(box.width()), u32(box.height())}};
}

VkClearValue clear_value(Rgba8 color) {
  return {.color = {.float32 = {unit(color.r), unit(color.g), unit(color.b), unit(color.a)}}};
}

VkClearValue clear_value(float depth) { return {.depthStencil = {depth, 0}}; }

// Older lavapipes read every binding of a set, used or not, so the spare ones repeat the first.
template <typename Descriptor>
std::vector<Descriptor> whole_set(std::uint32_t set, std::span<const Descriptor> given) {
  std::vector<Descriptor> all(given.begin(), given.end());
  all.resize(binding_counts.at(set), given.front());
  return all;
}

}  // namespace

Size Target::size() const {
  Size size = (color != nullptr ? color : depth)->shape().size;
  for (int above = 0; above < level; ++above) size = halved(size);
  return size;
}

PassFormat Target::format() const {
  return {.color = color != nullptr ? color->shape().format : VK_FORMAT_UNDEFINED,
          .depth = depth != nullptr ? depth->shape().format : VK_FORMAT_UNDEFINED,
          .samples = color != nullptr ? color->shape().samples : 1};
}

Recorder::Recorder(Gpu& gpu, Pipelines& pipelines)
    : gpu_(gpu),
      vk_(gpu.vk()),
      pipelines_(pipelines),
      samplers_(gpu),
      data_(gpu),
      images_(gpu),
      descriptors_(gpu),
      copies_(gpu),
      passes_(gpu) {}

void Recorder::next_frame() {
  framebuffers_.clear();
  descriptors_.next_frame();
  images_.next_frame();
  data_.next_frame();
}

GpuImage& Recorder::take_image(const ImageShape& shape) {
  GpuImage& image = images_.take(shape);
  passes_.initialize(image);
  return image;
}

void Recorder::begin_pass(const Target& target, Start start, const Clear& clear) {
  format_ = target.format();
  constexpr std::array loads{VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_LOAD_OP_CLEAR,
                             VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  VkRenderPass pass = pipelines_.render_pass(format_, loads.at(u32(start)));
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clears;
  for (GpuImage* image : {target.color, target.depth, target.resolved}) {
    if (image == nullptr) continue;
    views.push_back(image->slice(target.layer, target.level));
    clears.push_back(image == target.depth ? clear_value(clear.depth.value_or(0))
                                           : clear_value(clear.color.value_or(opaque_black)));
  }
  const Size size = target.size();
  framebuffers_.push_back(gpu_.create(vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                                      {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass,
                                       .attachmentCount = u32(views.size()),
                                       .pAttachments = views.data(),
                                       .width = u32(size.width),
                                       .height = u32(size.height),
                                       .layers = 1},
                                      "making a framebuffer"));
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = framebuffers_.back().get(),
                                   .renderArea = rectangle(clip_box(size, clear.rect)),
                                   .clearValueCount = u32(clears.size()),
                                   .pClearValues = clears.data()};
  passes_.barrier();
  vk_.CmdBeginRenderPass(passes_.open(), &info, VK_SUBPASS_CONTENTS_INLINE);
  set_viewport({0, 0, as_floats(size)[0], as_floats(size)[1], 0, 1});
  set_scissor(clip_box(size, clear.rect));
}

void Recorder::end_pass() { vk_.CmdEndRenderPass(passes_.open()); }

void Recorder::set_viewport(const VkViewport& viewport) {
  vk_.CmdSetViewport(passes_.open(), 0, 1, &viewport);
}

void Recorder::set_scissor(const Box& box) {
  const VkRect2D scissor = rectangle(box);
  vk_.CmdSetScissor(passes_.open(), 0, 1, &scissor);
}

void Recorder::clear(const Clear& clear, const Box& box) {
  const auto fill = [&](VkImageAspectFlags aspect, VkClearValue value) {
    const VkClearAttachment attachment{aspect, 0, value};
    const VkClearRect rect{rectangle(box), 0, 1};
    vk_.CmdClearAttachments(passes_.open(), 1, &attachment, 1, &rect);
  };
  if (clear.color) fill(VK_IMAGE_ASPECT_COLOR_BIT, clear_value(*clear.color));
  if (clear.depth && format_.depth != VK_FORMAT_UNDEFINED) {
    fill(VK_IMAGE_ASPECT_DEPTH_BIT, clear_value(*clear.depth));
  }
}

void Recorder::bind_pipeline(const PipelineState& state) {
  vk_.CmdBindPipeline(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines_.pipeline(format_, state));
}

void Recorder::bind_textures(std::span<const VkDescriptorImageInfo> textures) {
  const auto all = whole_set(texture_set, textures);
  bind_set(texture_set, {.descriptorCount = u32(all.size()),
                         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                         .pImageInfo = all.data()});
}

void Recorder::bind_blocks(std::uint32_t set, std::span<const VkDescriptorBufferInfo> blocks) {
  const auto all = whole_set(set, blocks);
  bind_set(set, {.descriptorCount = u32(all.size()),
                 .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                 .pBufferInfo = all.data()});
}

// One write runs on from binding 0 through those that follow.
void Recorder::bind_set(std::uint32_t set, VkWriteDescriptorSet write) {
  write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
  write.dstSet = descriptors_.take(pipelines_.set_layout(set));
  vk_.UpdateDescriptorSets(gpu_.handle(), 1, &write, 0, nullptr);
  vk_.CmdBindDescriptorSets(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.layout(),
                            set, 1, &write.dstSet, 0, nullptr);
}

void Recorder::bind_vertices(std::uint32_t stream, const VkDescriptorBufferInfo& vertices) {
  vk_.CmdBindVertexBuffers(passes_.open(), stream, 1, &vertices.buffer, &vertices.offset);
}

void Recorder::bind_indices(const VkDescriptorBufferInfo& indices) {
  vk_.CmdBindIndexBuffer(passes_.open(), indices.buffer, indices.offset, VK_INDEX_TYPE_UINT32);
}

void Recorder::draw_indexed(std::size_t first, std::size_t count) {
  vk_.CmdDrawIndexed(passes_.open(), u32(count), 1, u32(first), 0, 0);
}

void Recorder::draw_one_triangle() { vk_.CmdDraw(passes_.open(), 3, 1, 0, 0); }

void Recorder::run(VulkanStatistics& statistics) {
  data_.flush(copies_);
  statistics.upload_ms += copies_.run();
  statistics.draw_ms += passes_.run();
}

double Recorder::read_back(const GpuImage& image, std::span<std::byte> pixels) {
  if (!read_back_ || read_back_->size() != pixels.size()) {
    read_back_.emplace(gpu_, pixels.size(), Memory::read_back);
  }
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = extent_of(image.shape().size)};
  vk_.CmdCopyImageToBuffer(copies_.open(), image.handle(), image_layout, read_back_->handle(), 1,
                           &copy);
  const double gpu_milliseconds = copies_.run();
  const Stopwatch stopwatch;
  std::memcpy(pixels.data(), read_back_->data(), pixels.size());
  return gpu_milliseconds + stopwatch.milliseconds();
}

}  // namespace touchstone::vulkan
