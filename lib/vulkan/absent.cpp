// What touchstone::vulkan holds when the build has the Vulkan device switched off.
#include "touchstone/error.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone {

std::unique_ptr<VulkanDevice> make_vulkan_device(const VulkanOptions& /*options*/) {
  throw DeviceUnavailable("this build has no Vulkan device: configure with -DTOUCHSTONE_VULKAN=ON");
}

std::vector<DeviceInfo> vulkan_devices() { return {}; }

}  // namespace touchstone
