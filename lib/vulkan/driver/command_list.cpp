#include "vulkan/driver/command_list.hpp"

#include <array>

#include "vulkan/driver/stopwatch.hpp"

namespace touchstone::vulkan {
namespace {

constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

}  // namespace

CommandList::CommandList(Gpu& gpu) : gpu_(gpu) {
  const Api& vk = gpu.vk();
  pool_ = gpu.create(vk.CreateCommandPool, vk.DestroyCommandPool,
                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                      .queueFamilyIndex = gpu.adapter().queue_family},
                     "making a command pool");
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .commandBufferCount = 1};
  check(vk.AllocateCommandBuffers(gpu.handle(), &info, &buffer_), "making a command buffer");
  if (gpu.adapter().timestamp_bits == 0) return;
  timestamps_ = gpu.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                           {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                            .queryCount = 2},
                           "making a timer");
}

VkCommandBuffer CommandList::open() {
  if (recording_) return buffer_;
  const Api& vk = gpu_.vk();
  check(vk.ResetCommandPool(gpu_.handle(), pool_.get(), 0), "recording commands");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk.BeginCommandBuffer(buffer_, &info), "recording commands");
  recording_ = true;
  if (timestamps_) {
    vk.CmdResetQueryPool(buffer_, timestamps_.get(), 0, 2);
    vk.CmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timestamps_.get(), 0);
  }
  return buffer_;
}

void CommandList::barrier() { barrier(nullptr); }

void CommandList::initialize(const GpuImage& image) {
  const VkImageMemoryBarrier transition{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = any_access,
      .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
      .newLayout = image_layout,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image.handle(),
      .subresourceRange = {aspects_of(image.shape().format), 0, VK_REMAINING_MIP_LEVELS, 0,
                           VK_REMAINING_ARRAY_LAYERS}};
  barrier(&transition);
}

void CommandList::barrier(const VkImageMemoryBarrier* transition) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = any_access | VK_ACCESS_HOST_READ_BIT};
  gpu_.vk().CmdPipelineBarrier(open(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,
                               1, &memory, 0, nullptr, transition != nullptr ? 1 : 0, transition);
}

double CommandList::run() {
  if (!recording_) return 0;
  const Api& vk = gpu_.vk();
  barrier();
  if (timestamps_) {
    vk.CmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
  }
  recording_ = false;
  check(vk.EndCommandBuffer(buffer_), "recording commands");
  const Stopwatch stopwatch;
  gpu_.execute(buffer_);
  if (!timestamps_) return stopwatch.milliseconds();

  std::array<std::uint64_t, 2> ticks{};
  check(vk.GetQueryPoolResults(gpu_.handle(), timestamps_.get(), 0, 2, sizeof ticks, ticks.data(),
                               sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "reading the timer");
  const std::uint64_t valid = ~std::uint64_t{0} >> (64 - gpu_.adapter().timestamp_bits);
  return static_cast<double>((ticks[1] - ticks[0]) & valid) * gpu_.limits().timestampPeriod * 1e-6;
}

}  // namespace touchstone::vulkan
