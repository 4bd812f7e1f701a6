#include "vulkan/driver/gpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/invariant.hpp"
#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

// The properties to look for, the better first.
std::array<VkMemoryPropertyFlags, 2> wanted_properties(Memory memory) {
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  switch (memory) {
    case Memory::device:
      return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    case Memory::upload:
      return {mapped, mapped};
    case Memory::read_back:
      return {mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mapped};
  }
  unreachable();
}

VkPhysicalDeviceFeatures used_of(const VkPhysicalDeviceFeatures& offered) {
  using F = VkPhysicalDeviceFeatures;
  F used{};
  for (VkBool32 F::*feature :
       {&F::fullDrawIndexUint32, &F::imageCubeArray, &F::independentBlend, &F::dualSrcBlend,
        &F::logicOp, &F::depthClamp, &F::samplerAnisotropy, &F::textureCompressionBC,
        &F::occlusionQueryPrecise, &F::fragmentStoresAndAtomics, &F::shaderImageGatherExtended,
        &F::shaderSampledImageArrayDynamicIndexing}) {
    used.*feature = offered.*feature;
  }
  return used;
}

}  // namespace

Gpu::Gpu(const Api& vk, Adapter adapter) : vk_(vk), adapter_(std::move(adapter)) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter_.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkPhysicalDeviceFeatures features = used_of(adapter_.features);
  void* more = adapter_.extensions.chain();
  if (adapter_.portability)
    adapter_.portability->pNext = std::exchange(more, &*adapter_.portability);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = more,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = u32(adapter_.extensions.names.size()),
                                .ppEnabledExtensionNames = adapter_.extensions.names.data(),
                                .pEnabledFeatures = &features};
  check(vk_.CreateDevice(adapter_.handle, &info, nullptr, &handle_),
        fmt::format("opening {}", adapter_.info.name));
  vk_.GetDeviceQueue(handle_, adapter_.queue_family, 0, &queue_);
  vk_.GetPhysicalDeviceMemoryProperties(adapter_.handle, &memory_);
}

Gpu::~Gpu() { vk_.DestroyDevice(handle_, nullptr); }

Owned<VkDeviceMemory> Gpu::allocate(const VkMemoryRequirements& needs, Memory memory) const {
  const std::string doing = fmt::format("taking {} bytes", needs.size);
  for (const VkMemoryPropertyFlags wanted : wanted_properties(memory)) {
    for (std::uint32_t index = 0; index < memory_.memoryTypeCount; ++index) {
      const VkMemoryType& type = memory_.memoryTypes[index];
      if ((needs.memoryTypeBits >> index & 1) != 0 && (type.propertyFlags & wanted) == wanted &&
          needs.size <= memory_.memoryHeaps[type.heapIndex].size) {
        return create(vk_.AllocateMemory, vk_.FreeMemory,
                      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                       .allocationSize = needs.size,
                       .memoryTypeIndex = index},
                      doing);
      }
    }
  }
  check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
  return {};
}

void Gpu::execute(VkCommandBuffer commands) {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  VkResult result = vk_.QueueSubmit(queue_, 1, &info, VK_NULL_HANDLE);
  if (result == VK_SUCCESS) result = vk_.QueueWaitIdle(queue_);
  lost_ |= result == VK_ERROR_DEVICE_LOST;
  check(result, "drawing");
}

void Gpu::check_alive() const {
  if (lost_) throw Error("Vulkan: the GPU was lost in an earlier frame; make a new device");
}

bool Gpu::supports(VkFormat format, VkFormatFeatureFlags features) const {
  VkFormatProperties properties{};
  vk_.GetPhysicalDeviceFormatProperties(adapter_.handle, format, &properties);
  return (properties.optimalTilingFeatures & features) == features;
}

bool Gpu::has(VkBool32 PortabilityFeatures::*feature) const {
  return !adapter_.portability || *adapter_.portability.*feature == VK_TRUE;
}

void Gpu::require(bool present, std::string_view use, std::string_view feature) const {
  if (present) return;
  throw Error(
      fmt::format("{} needs Vulkan's {}, which {} lacks", use, feature, adapter_.info.name));
}

void Gpu::require(VkBool32 VkPhysicalDeviceFeatures::*feature, std::string_view use,
                  std::string_view name) const {
  require(adapter_.features.*feature == VK_TRUE, use, fmt::format("feature {}", name));
}

void Gpu::check_limit(std::string_view what, std::uint64_t count, std::uint64_t most) const {
  if (count <= most) return;
  throw Error(
      fmt::format("{} takes at most {} {}, found {}", adapter_.info.name, most, what, count));
}

// Lavapipe offers it, but then reads a single level, and blurs what it magnifies.
bool Gpu::has_anisotropy() const {
  return adapter_.features.samplerAnisotropy == VK_TRUE && limits().maxSamplerAnisotropy >= 16 &&
         adapter_.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

// SwiftShader takes each sample's depth at its position mirrored in x.
bool Gpu::has_samples(int count) const {
  if (count == 1) return true;
  const VkPhysicalDeviceLimits& most = limits();
  return (u32(count) & most.framebufferColorSampleCounts & most.framebufferDepthSampleCounts &
          most.framebufferStencilSampleCounts & most.sampledImageColorSampleCounts &
          most.sampledImageDepthSampleCounts & most.sampledImageStencilSampleCounts) != 0 &&
         most.standardSampleLocations == VK_TRUE && !adapter_.is_swiftshader;
}

int Gpu::viewport_side() const {
  // Beyond this, a float no longer holds a position to 1/256 of a pixel with bits to spare.
  constexpr std::uint32_t longest = 32768;
  const VkPhysicalDeviceLimits& most = limits();
  return static_cast<int>(std::bit_floor(
      std::min({most.maxViewportDimensions[0], most.maxViewportDimensions[1], longest})));
}

int Gpu::subpixel_bits() const {
  constexpr std::uint32_t most = 8;  // What floats hold across the largest viewport.
  return static_cast<int>(std::min(limits().subPixelPrecisionBits, most));
}

}  // namespace touchstone::vulkan
