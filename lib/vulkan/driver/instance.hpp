// A Vulkan instance: the GPUs that it offers, and the validation layer's messages.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/device.hpp"
#include "vulkan/driver/api.hpp"

namespace touchstone::vulkan {

using PortabilityFeatures = VkPhysicalDevicePortabilitySubsetFeaturesKHR;

/// The extensions that some programs and samplers need. A feature is off if the GPU lacks it.
struct Extensions {
  /// Links the features of those in `names`, and returns the first.
  void* chain();

  std::vector<const char*> names{};  ///< Those that the GPU has.
  VkPhysicalDeviceCustomBorderColorFeaturesEXT border_color{};
  VkPhysicalDeviceBorderColorSwizzleFeaturesEXT border_swizzle{};
  VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT seams{};
  VkPhysicalDeviceUniformBufferStandardLayoutFeatures block_layout{};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote{};
  VkPhysicalDeviceShaderTerminateInvocationFeatures terminate{};
};

/// A GPU that has all that the device needs.
struct Adapter {
  VkPhysicalDevice handle = nullptr;
  DeviceInfo info{};
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceFeatures features{};
  Extensions extensions{};
  std::uint32_t queue_family = 0;
  std::uint32_t timestamp_bits = 0;
  /// What it has of Vulkan, if it is layered on another API, as MoltenVK is. Others have it all.
  std::optional<PortabilityFeatures> portability{};
  bool is_lavapipe = false;
  bool is_swiftshader = false;
};

/// The system's loader, with its drivers kept loaded until the process ends. Throws
/// DeviceUnavailable without either.
Loader resident_loader();

class Instance {
 public:
  using Listener = std::function<void(std::string_view)>;

  /// Throws DeviceUnavailable without a driver, and Error if `validate` finds no layer.
  Instance(Loader loader, bool validate, Listener listener = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] const Api& api() const { return api_; }
  /// The best first.
  [[nodiscard]] std::vector<Adapter> adapters() const;
  /// The best whose name holds `name`, in any case. Throws DeviceUnavailable if there is none.
  [[nodiscard]] Adapter adapter(std::string_view name) const;
  /// Throws Error if the validation layer has spoken since the last call.
  void check_messages();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT* data,
                                             void* instance);

  Listener listener_;
  std::mutex mutex_;
  std::vector<std::string> messages_;
  Api api_;
  VkInstance handle_ = nullptr;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace touchstone::vulkan
