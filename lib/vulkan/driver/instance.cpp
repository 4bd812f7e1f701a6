#include "vulkan/driver/instance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/letter_case.hpp"
#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

bool offers(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& e) { return e.extensionName == name; });
}

VkInstance create_instance(Loader loader, bool validate) {
  const auto enumerate = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      loader(nullptr, "vkEnumerateInstanceExtensionProperties"));
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(loader(nullptr, "vkCreateInstance"));
  const bool portability = offers(
      listed<VkExtensionProperties>([&](auto... list) { return enumerate(nullptr, list...); }),
      "VK_KHR_portability_enumeration");
  std::vector<const char*> extensions;
  if (portability) extensions.push_back("VK_KHR_portability_enumeration");
  if (validate) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Touchstone",
                                      .apiVersion = VK_API_VERSION_1_3};  // The most that we use.
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .flags = portability ? u32(VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR) : 0,
      .pApplicationInfo = &application,
      .enabledLayerCount = validate ? 1U : 0U,
      .ppEnabledLayerNames = &validation_layer,
      .enabledExtensionCount = u32(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = nullptr;
  const VkResult result = create(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED) {
    throw DeviceUnavailable("no Vulkan driver is installed");
  }
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw Error(fmt::format("validation was asked for, but {} is not installed", validation_layer));
  }
  check(result, "starting");
  return instance;
}

template <typename Action>
void for_each_extension(Extensions& all, const Action& action) {
  action(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME, all.border_color,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT);
  action(VK_EXT_BORDER_COLOR_SWIZZLE_EXTENSION_NAME, all.border_swizzle,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BORDER_COLOR_SWIZZLE_FEATURES_EXT);
  action(VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME, all.seams,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NON_SEAMLESS_CUBE_MAP_FEATURES_EXT);
  action(VK_KHR_UNIFORM_BUFFER_STANDARD_LAYOUT_EXTENSION_NAME, all.block_layout,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES);
  action(VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME, all.demote,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES);
  action(VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME, all.terminate,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES);
}

void find_extensions(const Api& vk, const std::vector<VkExtensionProperties>& offered,
                     Adapter& adapter) {
  Extensions& found = adapter.extensions;
  for_each_extension(found, [&](const char* name, auto& features, VkStructureType type) {
    if (!offers(offered, name)) return;
    found.names.push_back(name);
    features.sType = type;
  });
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, found.chain()};
  if (offers(offered, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) {
    found.names.push_back(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    adapter.portability = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR,
                           features.pNext};
    features.pNext = &*adapter.portability;
  }
  vk.GetPhysicalDeviceFeatures2(adapter.handle, &features);
}

void identify(const Api& vk, Adapter& adapter) {
  const auto extensions = listed<VkExtensionProperties>([&](auto... list) {
    return vk.EnumerateDeviceExtensionProperties(adapter.handle, nullptr, list...);
  });
  const bool names_driver = offers(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
  VkPhysicalDeviceDriverProperties driver{.sType =
                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = names_driver ? &driver : nullptr};
  vk.GetPhysicalDeviceProperties2(adapter.handle, &all);
  adapter.properties = all.properties;
  adapter.is_lavapipe = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  adapter.is_swiftshader = driver.driverID == VK_DRIVER_ID_GOOGLE_SWIFTSHADER;
  find_extensions(vk, extensions, adapter);
  adapter.info = {.kind = DeviceKind::vulkan,
                  .name = all.properties.deviceName,
                  .driver = names_driver
                                ? fmt::format("{} {}", driver.driverName, driver.driverInfo)
                                : fmt::format("version {:#x}", all.properties.driverVersion)};
}

std::optional<Adapter> examine(const Api& vk, VkPhysicalDevice handle) {
  Adapter adapter{.handle = handle};
  identify(vk, adapter);
  vk.GetPhysicalDeviceFeatures(handle, &adapter.features);
  VkFormatProperties depth{};
  vk.GetPhysicalDeviceFormatProperties(handle, VK_FORMAT_D32_SFLOAT, &depth);
  const auto families = listed<VkQueueFamilyProperties>([&](auto... list) {
    vk.GetPhysicalDeviceQueueFamilyProperties(handle, list...);
    return VK_SUCCESS;
  });
  const auto family = std::ranges::find_if(
      families, [](const auto& f) { return (f.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; });
  if (family == families.end() || adapter.properties.apiVersion < VK_API_VERSION_1_1 ||
      adapter.features.depthClamp == VK_FALSE ||
      (depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0) {
    return std::nullopt;
  }
  adapter.queue_family = u32(family - families.begin());
  adapter.timestamp_bits = family->timestampValidBits;
  return adapter;
}

std::ptrdiff_t rank(const Adapter& adapter) {
  constexpr std::array order{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                             VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                             VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER};
  return std::ranges::find(order, adapter.properties.deviceType) - order.begin();
}

}  // namespace

void* Extensions::chain() {
  void* first = nullptr;
  for_each_extension(*this, [&](const char* /*name*/, auto& features, VkStructureType type) {
    if (features.sType == type) features.pNext = std::exchange(first, &features);
  });
  return first;
}

Loader resident_loader() {
  const Loader loader = system_loader();
  // Drivers are unloaded with the last instance, and NVIDIA's stops loading after a few dozen
  // times.
  [[maybe_unused]] static volatile VkInstance never_destroyed = create_instance(loader, false);
  return loader;
}

Instance::Instance(Loader loader, bool validate, Listener listener)
    : listener_(std::move(listener)), handle_(create_instance(loader, validate)) {
  api_ = load_api(loader, handle_);
  if (!validate) return;
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = hear,
      .pUserData = this};
  const VkResult result = api_.CreateDebugUtilsMessengerEXT(handle_, &info, nullptr, &messenger_);
  if (result < 0) api_.DestroyInstance(handle_, nullptr);
  check(result, "starting validation");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    api_.DestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
  }
  api_.DestroyInstance(handle_, nullptr);
}

std::vector<Adapter> Instance::adapters() const {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice handle : listed<VkPhysicalDevice>(
           [&](auto... list) { return api_.EnumeratePhysicalDevices(handle_, list...); })) {
    if (auto adapter = examine(api_, handle)) adapters.push_back(std::move(*adapter));
  }
  std::ranges::stable_sort(adapters, {}, rank);
  return adapters;
}

Adapter Instance::adapter(std::string_view name) const {
  const std::string wanted = lowercase(std::string(name));
  std::string names;
  for (const Adapter& adapter : adapters()) {
    if (lowercase(adapter.info.name).find(wanted) != std::string::npos) {
      return adapter;
    }
    names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", adapter.info.name);
  }
  if (names.empty()) {
    throw DeviceUnavailable("no GPU has Vulkan 1.1 with depth clamping and 32-bit float depth");
  }
  throw DeviceUnavailable(fmt::format("no GPU is named \"{}\"; found {}", name, names));
}

void Instance::check_messages() {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> messages = std::exchange(messages_, {});
  if (messages.empty()) return;
  throw Error(fmt::format("Vulkan: validation message 1 of {}: {}", messages.size(), messages[0]));
}

VkBool32 Instance::hear(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                        VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                        const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  // A program may have an output that its pass has no target for, and Vulkan allows that.
  const char* const kind = data->pMessageIdName;
  if (kind != nullptr && std::string_view(kind).ends_with("OutputNotConsumed")) return VK_FALSE;
  auto& self = *static_cast<Instance*>(instance);
  const std::scoped_lock lock(self.mutex_);
  self.messages_.emplace_back(data->pMessage);
  if (self.listener_) self.listener_(data->pMessage);
  return VK_FALSE;
}

}  // namespace touchstone::vulkan
