// The Vulkan functions that the device calls, found at run time, and their errors.
#pragma once

#define VK_NO_PROTOTYPES
#define VK_ENABLE_BETA_EXTENSIONS  // For VK_KHR_portability_subset.
#include <vulkan/vulkan.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "touchstone/export.hpp"

namespace touchstone::vulkan {

// clang-format off
#define TOUCHSTONE_VULKAN_FUNCTIONS(X) \
  X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
  X(BindBufferMemory) X(BindImageMemory) X(CmdBeginQuery) X(CmdBeginRenderPass) \
  X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) \
  X(CmdClearAttachments) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImage) \
  X(CmdCopyImageToBuffer) X(CmdDraw) X(CmdDrawIndexed) X(CmdEndQuery) X(CmdEndRenderPass) \
  X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool) X(CmdResolveImage) \
  X(CmdSetBlendConstants) X(CmdSetScissor) X(CmdSetStencilCompareMask) X(CmdSetStencilReference) \
  X(CmdSetStencilWriteMask) X(CmdSetViewport) X(CmdWriteTimestamp) X(CreateBuffer) \
  X(CreateCommandPool) X(CreateDebugUtilsMessengerEXT) X(CreateDescriptorPool) \
  X(CreateDescriptorSetLayout) X(CreateDevice) X(CreateFramebuffer) X(CreateGraphicsPipelines) \
  X(CreateImage) X(CreateImageView) X(CreatePipelineCache) X(CreatePipelineLayout) \
  X(CreateQueryPool) X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) X(DestroyBuffer) \
  X(DestroyCommandPool) X(DestroyDebugUtilsMessengerEXT) X(DestroyDescriptorPool) \
  X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFramebuffer) X(DestroyImage) \
  X(DestroyImageView) X(DestroyInstance) X(DestroyPipeline) X(DestroyPipelineCache) \
  X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroyRenderPass) X(DestroySampler) \
  X(DestroyShaderModule) X(DeviceWaitIdle) X(EndCommandBuffer) \
  X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices) X(FreeMemory) \
  X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetImageMemoryRequirements) \
  X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties) \
  X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceMemoryProperties) \
  X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties) \
  X(GetPipelineCacheData) X(GetQueryPoolResults) X(MapMemory) X(QueueSubmit) X(QueueWaitIdle) \
  X(ResetCommandPool) X(ResetDescriptorPool) X(UpdateDescriptorSets)
// clang-format on

/// The functions of one instance. Those of an extension that it lacks are null.
struct Api {
#define TOUCHSTONE_DECLARE(name) PFN_vk##name name = nullptr;
  TOUCHSTONE_VULKAN_FUNCTIONS(TOUCHSTONE_DECLARE)
#undef TOUCHSTONE_DECLARE
};

/// The function through which all others are found.
using Loader = PFN_vkGetInstanceProcAddr;

/// Opens the system's loader, once. Throws DeviceUnavailable if there is none.
TOUCHSTONE_API Loader system_loader();

Api load_api(Loader loader, VkInstance instance);

/// Throws Error if `result` is one. `doing` completes "while ...".
void check(VkResult result, std::string_view doing);

/// Vulkan counts in 32 bits.
template <typename Integer>
constexpr std::uint32_t u32(Integer value) {
  return static_cast<std::uint32_t>(value);
}

constexpr std::size_t rounded_up(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// Calls `enumerate(&count, items)` for the count and then for the items; none if it fails.
template <typename Item, typename Enumerate>
std::vector<Item> listed(Enumerate enumerate) {
  std::uint32_t count = 0;
  if (enumerate(&count, nullptr) < 0) return {};
  std::vector<Item> items(count);
  if (enumerate(&count, items.data()) < 0) return {};
  items.resize(count);
  return items;
}

}  // namespace touchstone::vulkan
