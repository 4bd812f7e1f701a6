#include "vulkan/recording/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/mips.hpp"
#include "program/limits.hpp"
#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

VkRect2D rectangle(const Box& box) {
  return {{box.left, box.top}, {u32(box.width()), u32(box.height())}};
}

VkClearValue depth_stencil_value(const ClearValues& clear) {
  return {.depthStencil = {clear.depth.value_or(0), clear.stencil.value_or(0)}};
}

bool sets_all(const ClearValues& clear, const PassFormat& format) {
  for (std::size_t i = 0; i < format.colors.size(); ++i) {
    if (format.colors[i] != VK_FORMAT_UNDEFINED && !clear.colors[i]) return false;
  }
  return (clear.depth || !has_depth(format.depth)) && (clear.stencil || !has_stencil(format.depth));
}

}  // namespace

Attachments Attachments::of(GpuImage& image, int layer, int level) {
  Attachments attachments{.layer = layer, .level = level};
  (has_depth(image.shape().format) ? attachments.depth : attachments.colors[0]) = &image;
  return attachments;
}

Size Attachments::size() const {
  Size size = first().shape().size;
  for (int above = 0; above < level; ++above) size = halved(size);
  return size;
}

PassFormat Attachments::format() const {
  const auto format_of = [](const GpuImage* image) {
    return image != nullptr ? image->shape().format : VK_FORMAT_UNDEFINED;
  };
  PassFormat format{.depth = format_of(depth), .samples = first().gpu_samples()};
  std::ranges::transform(colors, format.colors.begin(), format_of);
  return format;
}

Recorder::Recorder(Gpu& gpu, BuiltInShaders& shaders, Pipelines& pipelines)
    : gpu_(gpu),
      vk_(gpu.vk()),
      shaders_(shaders),
      pipelines_(pipelines),
      samplers_(gpu),
      data_(gpu),
      images_(gpu),
      descriptors_(gpu),
      counters_(gpu),
      copies_(gpu),
      passes_(gpu) {}

void Recorder::next_frame() {
  drawn_with_.clear();
  framebuffers_.clear();
  blanks_.clear();
  descriptors_.next_frame();
  samplers_.next_frame();
  images_.next_frame();
  data_.next_frame();
}

GpuImage& Recorder::take_image(const ImageShape& shape) {
  GpuImage& image = images_.take(shape);
  passes_.initialize(image);
  return image;
}

GpuImage& Recorder::blank(const ImageShape& shape) {
  const auto found = std::ranges::find(blanks_, shape, &GpuImage::shape);
  return found != blanks_.end() ? **found : *blanks_.emplace_back(&take_image(shape));
}

// Vulkan rounds a block's size up to a whole vector.
VkDescriptorBufferInfo Recorder::stage_block(std::span<const std::byte> bytes) {
  const Staged staged = stage(rounded_up(bytes.size(), 16));
  std::memcpy(staged.data, bytes.data(), bytes.size());
  return staged.place;
}

VkDescriptorBufferInfo Recorder::alarm(const Program& program) {
  for (const auto& [owner, word] : alarms_) {
    if (owner == &program) return word;
  }
  return alarms_.emplace_back(&program, stage_block(std::array<std::byte, 4>{})).second;
}

VkDescriptorSet Recorder::make_set(const Shaders& shaders, const Descriptors& descriptors) {
  if (shaders.bindings.empty()) return nullptr;
  VkDescriptorSet set = descriptors_.take(shaders);
  std::vector<VkWriteDescriptorSet> writes;
  const VkDescriptorBufferInfo* buffer = descriptors.buffers.data();
  const VkDescriptorImageInfo* image = descriptors.images.data();
  for (const auto [type, count] : shaders.bindings) {
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstSet = set,
                      .dstBinding = u32(writes.size()),
                      .descriptorCount = count,
                      .descriptorType = type});
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
      writes.back().pBufferInfo = std::exchange(buffer, buffer + count);
    } else {
      writes.back().pImageInfo = std::exchange(image, image + count);
    }
  }
  vk_.UpdateDescriptorSets(gpu_.handle(), u32(writes.size()), writes.data(), 0, nullptr);
  return set;
}

void Recorder::begin_pass(const Attachments& target, const ClearValues& clear) {
  format_ = target.format();
  const bool clears_all = sets_all(clear, format_);
  VkRenderPass pass = pipelines_.render_pass(
      format_, clears_all ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD);
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clears;
  const auto attach = [&](GpuImage* image, VkClearValue value) {
    if (image == nullptr) return;
    views.push_back(image->slice(target.layer, target.level));
    clears.push_back(value);
  };
  for (std::size_t i = 0; i < target.colors.size(); ++i) {
    attach(target.colors[i], {clear.colors[i].value_or(VkClearColorValue{})});
  }
  attach(target.depth, depth_stencil_value(clear));
  const Box all = area_ = clip_box(target.size());
  framebuffers_.push_back(gpu_.create(vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                                      {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass,
                                       .attachmentCount = u32(views.size()),
                                       .pAttachments = views.data(),
                                       .width = u32(all.width()),
                                       .height = u32(all.height()),
                                       .layers = 1},
                                      "making a framebuffer"));
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = framebuffers_.back().get(),
                                   .renderArea = rectangle(all),
                                   .clearValueCount = u32(clears.size()),
                                   .pClearValues = clears.data()};
  vk_.CmdBeginRenderPass(after_barrier(), &info, VK_SUBPASS_CONTENTS_INLINE);
  set_viewport(all);
  set_scissor(all);
  set_dynamic_state({});
  if (!clears_all) this->clear(clear, all);
}

void Recorder::end_pass() { vk_.CmdEndRenderPass(passes_.open()); }

void Recorder::set_viewport(const Box& box) {
  const VkViewport viewport{static_cast<float>(box.left),
                            static_cast<float>(box.top),
                            static_cast<float>(box.width()),
                            static_cast<float>(box.height()),
                            0,
                            1};
  vk_.CmdSetViewport(passes_.open(), 0, 1, &viewport);
}

void Recorder::set_scissor(const Box& box) {
  const int margin = gpu_.misplaces_scissor(format_.samples) ? 1 : 0;
  const VkRect2D scissor = rectangle(intersect(
      area_, {box.left - margin, box.top - margin, box.right + margin, box.bottom + margin}));
  vk_.CmdSetScissor(passes_.open(), 0, 1, &scissor);
}

void Recorder::clear(const ClearValues& clear, const Box& box) {
  const auto fill = [&](const VkClearAttachment& attachment) {
    const VkClearRect rect{rectangle(box), 0, 1};
    vk_.CmdClearAttachments(passes_.open(), 1, &attachment, 1, &rect);
  };
  for (std::uint32_t i = 0; i < clear.colors.size(); ++i) {
    if (const auto& color = clear.colors[i]) fill({VK_IMAGE_ASPECT_COLOR_BIT, i, {*color}});
  }
  VkImageAspectFlags aspects = 0;
  if (clear.depth && has_depth(format_.depth)) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (clear.stencil && has_stencil(format_.depth)) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  if (aspects != 0) fill({aspects, 0, depth_stencil_value(clear)});
}

void Recorder::bind_pipeline(const PipelineState& state) {
  pipeline_ = pipelines_.pipeline(format_, state);
  layout_ = state.shaders->layout.get();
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
  vk_.CmdSetBlendConstants(passes_.open(), state.blend_constant.data());
}

void Recorder::bind_set(VkDescriptorSet set) {
  vk_.CmdBindDescriptorSets(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set, 0,
                            nullptr);
}

void Recorder::bind_vertices(VkBuffer buffer, VkDeviceSize offset) {
  vk_.CmdBindVertexBuffers(passes_.open(), 0, 1, &buffer, &offset);
}

void Recorder::bind_indices(const VkDescriptorBufferInfo& indices) {
  vk_.CmdBindIndexBuffer(passes_.open(), indices.buffer, indices.offset, VK_INDEX_TYPE_UINT32);
}

void Recorder::draw_indexed(std::size_t first, std::size_t count, bool counted) {
  stop_uniform_inlining();
  const Counters::Query query = counted ? counters_.take(copies_) : Counters::Query{};
  if (counted) {
    vk_.CmdBeginQuery(passes_.open(), query.pool, query.index, VK_QUERY_CONTROL_PRECISE_BIT);
  }
  vk_.CmdDrawIndexed(passes_.open(), u32(count), 1, u32(first), 0, 0);
  if (counted) vk_.CmdEndQuery(passes_.open(), query.pool, query.index);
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
                      pipelines_.pipeline(format_, {.shaders = &shaders_.idle, .channels = {}}));
  vk_.CmdDraw(passes_.open(), 0, 1, 0, 0);
  vk_.CmdBindPipeline(passes_.open(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
}

VkCommandBuffer Recorder::after_barrier() {
  passes_.barrier();
  return passes_.open();
}

std::uint64_t Recorder::run(VulkanStatistics& statistics) {
  const auto alarms = std::exchange(alarms_, {});
  constexpr std::size_t word = sizeof(std::uint32_t);
  for (std::size_t i = 0; i < alarms.size(); ++i) {
    const VkBufferCopy copy{alarms[i].second.offset, i * word, word};
    vk_.CmdCopyBuffer(after_barrier(), alarms[i].second.buffer,
                      read_back_buffer(alarms.size() * word).handle(), 1, &copy);
  }
  data_.flush(copies_);
  statistics.upload_ms += copies_.run();
  statistics.draw_ms += passes_.run();
  for (std::size_t i = 0; i < alarms.size(); ++i) {
    if (reinterpret_cast<const std::uint32_t*>(read_back_->data())[i] == 0) continue;
    const program::Limit& limit = program::limits::turns;
    throw Error(fmt::format("{}: expected at most {} {}, found more",
                            touchstone::name_of(*alarms[i].first), limit.most, limit.what));
  }
  return counters_.collect();
}

const std::byte* Recorder::read_back(const GpuImage& image, VkImageAspectFlags aspect,
                                     const Box& box, std::size_t bytes,
                                     VulkanStatistics& statistics) {
  const GpuBuffer& buffer = read_back_buffer(bytes);
  const VkBufferImageCopy copy{.imageSubresource = {aspect, 0, 0, 1},
                               .imageOffset = {box.left, box.top, 0},
                               .imageExtent = extent_of({box.width(), box.height()})};
  vk_.CmdCopyImageToBuffer(copies_.open(), image.handle(), image_layout, buffer.handle(), 1, &copy);
  statistics.read_back_ms += copies_.run();
  return buffer.data();
}

GpuBuffer& Recorder::read_back_buffer(std::size_t bytes) {
  constexpr std::size_t most_to_spare = std::size_t{64} << 20;
  if (!read_back_ || read_back_->size() < bytes || read_back_->size() > bytes + most_to_spare) {
    read_back_.emplace(gpu_, bytes, Memory::read_back);
  }
  return *read_back_;
}

}  // namespace touchstone::vulkan
