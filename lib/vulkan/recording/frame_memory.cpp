#include "vulkan/recording/frame_memory.hpp"

#include <algorithm>
#include <numeric>

namespace touchstone::vulkan {
namespace {

constexpr std::size_t least_chunk = std::size_t{4} << 20;
constexpr std::uint32_t descriptors_in_pool = 1024;
constexpr std::uint32_t queries_in_pool = 256;

Owned<VkDescriptorPool> make_pool(const Gpu& gpu) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type :
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}) {
    sizes.push_back({type, descriptors_in_pool});
  }
  return gpu.create(gpu.vk().CreateDescriptorPool, gpu.vk().DestroyDescriptorPool,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                     .maxSets = descriptors_in_pool,
                     .poolSizeCount = u32(sizes.size()),
                     .pPoolSizes = sizes.data()},
                    "making a descriptor pool");
}

}  // namespace

Staged DataStream::take(std::size_t bytes) {
  const std::size_t alignment =
      std::max<VkDeviceSize>({gpu_.limits().minUniformBufferOffsetAlignment,
                              gpu_.limits().minStorageBufferOffsetAlignment, 16});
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

VkDescriptorSet DescriptorPool::take(const Shaders& shaders) {
  std::uint32_t count = 0;
  for (const ShaderBinding& binding : shaders.bindings) count += binding.count;
  if (count > room_) {
    if (in_use_ == pools_.size()) pools_.push_back(make_pool(gpu_));
    ++in_use_;
    room_ = descriptors_in_pool;
  }
  room_ -= count;
  VkDescriptorSetLayout layout = shaders.set_layout.get();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[in_use_ - 1].get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  check(gpu_.vk().AllocateDescriptorSets(gpu_.handle(), &info, &set), "making a descriptor set");
  return set;
}

void DescriptorPool::next_frame() {
  pools_.resize(in_use_);
  for (const auto& pool : pools_) gpu_.vk().ResetDescriptorPool(gpu_.handle(), pool.get(), 0);
  in_use_ = room_ = 0;
}

Counters::Query Counters::take(CommandList& earlier) {
  const Api& vk = gpu_.vk();
  if (taken_ / queries_in_pool == pools_.size()) {
    pools_.push_back(gpu_.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                                 {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_OCCLUSION,
                                  .queryCount = queries_in_pool},
                                 "making counters"));
  }
  const Query query{pools_[taken_ / queries_in_pool].get(), taken_ % queries_in_pool};
  vk.CmdResetQueryPool(earlier.open(), query.pool, query.index, 1);
  ++taken_;
  return query;
}

std::uint64_t Counters::collect() {
  std::vector<std::uint64_t> counts(taken_);
  for (std::uint32_t first = 0; first < taken_; first += queries_in_pool) {
    const std::uint32_t count = std::min(taken_ - first, queries_in_pool);
    check(gpu_.vk().GetQueryPoolResults(gpu_.handle(), pools_[first / queries_in_pool].get(), 0,
                                        count, count * sizeof counts[0], &counts[first],
                                        sizeof counts[0],
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading counters");
  }
  taken_ = 0;
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

}  // namespace touchstone::vulkan
