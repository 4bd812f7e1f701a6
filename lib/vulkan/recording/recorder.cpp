#include "vulkan/recording/recorder.hpp"

#include <array>

#include "core/mips.hpp"
#include "vulkan/driver/stopwatch.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

VkRect2D rectangle(const Box& box) {
  return {{box.left, box.top}, {u32(box.width()), u32(box.height())}};
}

VkClearValue clear_value(Rgba8 color) {
  return {.color = {.float32 = {unit(color.r), unit(color.g), unit(color.b), unit(color.a)}}};
}

VkClearValue depth_stencil_value(const Clear& clear) {
  return {.depthStencil = {clear.depth.value_or(0), clear.stencil.value_or(0)}};
}

VkOffset3D corner_of(const Box& box) { return {box.left, box.top, 0}; }

VkExtent3D extent_of(const Box& box) { return {u32(box.width()), u32(box.height()), 1}; }

// Older lavapipes read every binding of a set, used or not, so the spare ones repeat the first.
template <typename Descriptor>
std::vector<Descriptor> whole_set(std::uint32_t set, std::span<const Descriptor> given) {
  std::vector<Descriptor> all(given.begin(), given.end());
  all.resize(binding_counts.at(set), given.front());
  return all;
}

}  // namespace

Size Attachments::size() const {
  Size size = (color != nullptr ? color : depth)->shape().size;
  for (int above = 0; above < level; ++above) size = halved(size);
  return size;
}

PassFormat Attachments::format() const {
  return {.color = color != nullptr ? color->shape().format : VK_FORMAT_UNDEFINED,
          .depth = depth != nullptr ? depth->shape().format : VK_FORMAT_UNDEFINED,
          .samples = (color != nullptr ? color : depth)->shape().samples};
}

Recorder::Recorder(Gpu& gpu, const Programs& programs, Pipelines& pipelines)
    : gpu_(gpu),
      vk_(gpu.vk()),
      programs_(programs),
      pipelines_(pipelines),
      samplers_(gpu),
      data_(gpu),
      images_(gpu),
      descriptors_(gpu),
      copies_(gpu),
      passes_(gpu) {}

void Recorder::next_frame() {
  drawn_with_.clear();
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

void Recorder::begin_pass(const Attachments& target, InitialContents start, const Clear& clear) {
  format_ = target.format();
  constexpr std::array loads{VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_LOAD_OP_CLEAR,
                             VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  VkRenderPass pass = pipelines_.render_pass(format_, loads.at(u32(start)));
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clears;
  for (GpuImage* image : {target.color, target.depth, target.resolved}) {
    if (image == nullptr) continue;
    views.push_back(image->slice(target.layer, target.level));
    clears.push_back(image == target.depth ? depth_stencil_value(clear)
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
  set_dynamic_state({});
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
  VkImageAspectFlags aspects = 0;
  if (clear.depth && has_depth(format_.depth)) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (clear.stencil && has_stencil(format_.depth)) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  if (aspects != 0) fill(aspects, depth_stencil_value(clear));
}

void Recorder::bind_pipeline(const PipelineState& state) {
  pipeline_ = pipelines_.pipeline(format_, state);
  vk_.CmdBindPipeline(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
}

void Recorder::set_dynamic_state(const DynamicState& state) {
  const auto set = [&](VkStencilFaceFlags faces, const DynamicState::Face& face) {
    vk_.CmdSetStencilReference(passes_.open(), faces, face.reference);
    vk_.CmdSetStencilCompareMask(passes_.open(), faces, face.read_mask);
    vk_.CmdSetStencilWriteMask(passes_.open(), faces, face.write_mask);
  };
  set(VK_STENCIL_FACE_FRONT_AND_BACK, state.front);
  if (state.back != state.front) set(VK_STENCIL_FACE_BACK_BIT, state.back);
  vk_.CmdSetBlendConstants(passes_.open(), unit(state.blend_constant).data());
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

void Recorder::draw_indexed(std::size_t first, std::size_t count, std::size_t base_vertex) {
  stop_uniform_inlining();
  vk_.CmdDrawIndexed(passes_.open(), u32(count), 1, u32(first),
                     static_cast<std::int32_t>(base_vertex), 0);
}

void Recorder::draw_one_triangle() {
  stop_uniform_inlining();
  vk_.CmdDraw(passes_.open(), 3, 1, 0, 0);
}

// If a shader branches on a uniform, the lavapipe of Mesa 22.3 compiles it again with the values
// folded in whenever blocks or pipelines are bound, and never frees the result. It gives that up
// for good when an attempt changes nothing, as one does if no block has been bound since the last
// draw. So an empty draw with another pipeline comes between the blocks and a pipeline's first
// draw.
void Recorder::stop_uniform_inlining() {
  if (!gpu_.adapter().is_lavapipe || !drawn_with_.insert(pipeline_).second) return;
  vk_.CmdBindPipeline(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pipelines_.pipeline(format_, {.program = &programs_.idle, .channels = 0}));
  vk_.CmdDraw(passes_.open(), 0, 1, 0, 0);
  vk_.CmdBindPipeline(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
}

void Recorder::copy(const GpuImage& from, const GpuImage& to, const CopiedPixels& pixels) {
  const Box& box = pixels.box;
  const VkImageSubresourceLayers layers{aspects_of(to.shape().format), 0, 0, 1};
  const VkImageCopy copy{layers,
                         {box.left + pixels.dx, box.top + pixels.dy, 0},
                         layers,
                         corner_of(box),
                         extent_of(box)};
  passes_.barrier();
  vk_.CmdCopyImage(passes_.open(), from.handle(), image_layout, to.handle(), image_layout, 1,
                   &copy);
}

void Recorder::copy(const Image& from, const GpuImage& to, const CopiedPixels& pixels) {
  const Box& box = pixels.box;
  const std::size_t row_bytes = box.width() * sizeof(Rgba8);
  const Staged staged = stage(row_bytes * box.height());
  for (int row = 0; row < box.height(); ++row) {
    std::memcpy(staged.data + row * row_bytes,
                &from.at(box.left + pixels.dx, box.top + row + pixels.dy), row_bytes);
  }
  const VkBufferImageCopy copy{.bufferOffset = staged.place.offset,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageOffset = corner_of(box),
                               .imageExtent = extent_of(box)};
  passes_.barrier();
  vk_.CmdCopyBufferToImage(passes_.open(), staged.place.buffer, to.handle(), image_layout, 1,
                           &copy);
}

void Recorder::run(VulkanStatistics& statistics) {
  data_.flush(copies_);
  statistics.upload_ms += copies_.run();
  statistics.draw_ms += passes_.run();
}

double Recorder::read_bytes(const GpuImage& image, VkImageAspectFlags aspect, const Box& box,
                            std::span<std::byte> bytes) {
  constexpr std::size_t most_to_spare = std::size_t{64} << 20;
  if (!read_back_ || read_back_->size() < bytes.size() ||
      read_back_->size() > bytes.size() + most_to_spare) {
    read_back_.emplace(gpu_, bytes.size(), Memory::read_back);
  }
  const VkBufferImageCopy copy{.imageSubresource = {aspect, 0, 0, 1},
                               .imageOffset = corner_of(box),
                               .imageExtent = extent_of(box)};
  vk_.CmdCopyImageToBuffer(copies_.open(), image.handle(), image_layout, read_back_->handle(), 1,
                           &copy);
  const double gpu_milliseconds = copies_.run();
  const Stopwatch stopwatch;
  std::memcpy(bytes.data(), read_back_->data(), bytes.size());
  return gpu_milliseconds + stopwatch.milliseconds();
}

}  // namespace touchstone::vulkan
