#include "vulkan/driver/api.hpp"

#include <fmt/core.h>

#include <string>

#include "core/platform/process.hpp"
#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

#ifdef _WIN32
constexpr const char* loader_name = "vulkan-1.dll";
#else
constexpr const char* loader_name = "libvulkan.so.1";
#endif

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "the driver ran out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
      return "the GPU ran out of memory";
    case VK_ERROR_DEVICE_LOST:
      return "the GPU was lost";
    default:
      return fmt::format("the driver failed with VkResult {}", static_cast<int>(result));
  }
}

}  // namespace

Loader system_loader() {
  // It is never closed: drivers leave threads and exit handlers behind.
  static void* const entry = platform::load_function(loader_name, "vkGetInstanceProcAddr").address;
  if (entry == nullptr) {
    throw DeviceUnavailable(fmt::format("no Vulkan loader: {} cannot be opened", loader_name));
  }
  return reinterpret_cast<Loader>(entry);
}

Api load_api(Loader loader, VkInstance instance) {
  Api api;
#define TOUCHSTONE_LOAD(name) \
  api.name = reinterpret_cast<PFN_vk##name>(loader(instance, "vk" #name));
  TOUCHSTONE_VULKAN_FUNCTIONS(TOUCHSTONE_LOAD)
#undef TOUCHSTONE_LOAD
  return api;
}

void check(VkResult result, std::string_view doing) {
  if (result < 0) throw Error(fmt::format("Vulkan: {} while {}", describe(result), doing));
}

}  // namespace touchstone::vulkan
