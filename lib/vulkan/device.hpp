// Makes the device on a given loader, which lets a test stand between it and the driver.
#pragma once

#include <memory>

#include "touchstone/vulkan_device.hpp"
#include "vulkan/driver/api.hpp"

namespace touchstone::vulkan {

TOUCHSTONE_API std::unique_ptr<VulkanDevice> make_device(const VulkanOptions& options,
                                                         Loader loader);

}  // namespace touchstone::vulkan
