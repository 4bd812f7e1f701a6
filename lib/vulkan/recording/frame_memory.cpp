#include "vulkan/recording/frame_memory.hpp"

#include <algorithm>
#include <array>

#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

constexpr std::size_t least_chunk = std::size_t{4} << 20;
constexpr std::uint32_t sets_in_pool = 256;

Owned<VkDescriptorPool> make_pool(const Gpu& gpu) {
  const std::array<VkDescriptorPoolSize, 2> sizes{
      {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets_in_pool * binding_counts[texture_set]},
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets_in_pool * binding_counts[block_set]}}};
  return gpu.create(gpu.vk().CreateDescriptorPool, gpu.vk().DestroyDescriptorPool,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                     .maxSets = sets_in_pool,
                     .poolSizeCount = u32(sizes.size()),
                     .pPoolSizes = sizes.data()},
                    "making a descriptor pool");
}

}  // namespace

Staged DataStream::take(std::size_t bytes) {
  const std::size_t alignment =
      std::max<std::size_t>(gpu_.limits().minUniformBufferOffsetAlignment, 16);
  const std::size_t padded = rounded_up(bytes, alignment);
  auto chunk = std::ranges::find_if(
      chunks_, [&](const Chunk& c) { return c.staging.size() - c.taken >= padded; });
  if (chunk == chunks_.end()) {
    // With room to spare, so that frames that grow slowly do not allocate every time.
    const std::size_t size = std::max(padded + padded / 8, least_chunk);
    chunk = chunks_.insert(chunk, {{gpu_, size, Memory::upload}, {gpu_, size, Memory::device}});
  }
  const std::size_t offset = chunk->taken;
  chunk->taken += padded;
  return {chunk->staging.data() + offset, {chunk->device.handle(), offset, bytes}};
}

void DataStream::flush(CommandList& commands) {
  for (Chunk& chunk : chunks_) {
    if (chunk.flushed == chunk.taken) continue;
    const VkBufferCopy copy{chunk.flushed, chunk.flushed, chunk.taken - chunk.flushed};
    gpu_.vk().CmdCopyBuffer(commands.open(), chunk.staging.handle(), chunk.device.handle(), 1,
                            &copy);
    chunk.flushed = chunk.taken;
  }
}

void DataStream::next_frame() {
  std::erase_if(chunks_, [](const Chunk& chunk) { return chunk.taken == 0; });
  for (Chunk& chunk : chunks_) chunk.taken = chunk.flushed = 0;
}

GpuImage& ImagePool::take(const ImageShape& shape) {
  auto slot = std::ranges::find_if(
      slots_, [&](const Slot& s) { return !s.taken && s.image.shape() == shape; });
  if (slot == slots_.end()) slot = slots_.insert(slot, {GpuImage(gpu_, shape)});
  slot->taken = slot->used = true;
  return slot->image;
}

void ImagePool::give_back(const GpuImage& image) {
  std::ranges::find(slots_, &image, [](const Slot& slot) { return &slot.image; })->taken = false;
}

void ImagePool::next_frame() {
  slots_.remove_if([](const Slot& slot) { return !slot.used; });
  for (Slot& slot : slots_) slot.taken = slot.used = false;
}

VkDescriptorSet DescriptorPool::take(VkDescriptorSetLayout layout) {
  const std::size_t pool = taken_++ / sets_in_pool;
  if (pool == pools_.size()) pools_.push_back(make_pool(gpu_));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[pool].get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  check(gpu_.vk().AllocateDescriptorSets(gpu_.handle(), &info, &set), "making a descriptor set");
  return set;
}

void DescriptorPool::next_frame() {
  pools_.resize((taken_ + sets_in_pool - 1) / sets_in_pool);
  for (const auto& pool : pools_) gpu_.vk().ResetDescriptorPool(gpu_.handle(), pool.get(), 0);
  taken_ = 0;
}

}  // namespace touchstone::vulkan
