// The GPU device, in the library touchstone::vulkan. docs/reference/vulkan.md describes it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/profile.hpp"

namespace touchstone {

struct VulkanOptions {
  /// Part of a name in vulkan_devices(), in any case. Empty: that in the environment variable
  /// TOUCHSTONE_GPU, or else the best.
  std::string gpu{};
  int threads = 0;          ///< For preparing triangles. 0: the cores that the process may use.
  bool keep_depth = false;  ///< Whether renderings hold the depth buffer.
  /// Runs under the Khronos validation layer, as TOUCHSTONE_VULKAN_VALIDATION=1 in the environment
  /// also does. A message from the layer then makes the frame throw Error.
  bool validate = false;
  /// Hears each such message too, and those about leaks when the device is destroyed.
  std::function<void(std::string_view)> on_validation_message{};
  /// Builds the pipelines of the scene's layers and blends at once, and not on their first use.
  bool prebuild_pipelines = false;
  /// Where compiled pipelines and shaders are kept between runs. By default `touchstone` in the
  /// user's cache folder; an empty path keeps nothing.
  std::optional<std::filesystem::path> cache_folder{};
  bool user_shaders = true;  ///< Off, every frame is drawn as if it had none.
};

/// What one frame cost.
struct VulkanStatistics {
  double prepare_ms = 0;     ///< On the CPU: the look, triangles, staging and recording commands.
  double upload_ms = 0;      ///< On the GPU: copying vertices and new textures.
  double draw_ms = 0;        ///< On the GPU: every pass.
  double read_back_ms = 0;   ///< The GPU's copy of the picture, and the CPU's into the Rendering.
  std::size_t batches = 0;   ///< Draw calls of all passes, after joining.
  std::size_t textures = 0;  ///< Held on the GPU after the frame.
  std::size_t texture_arrays = 0;  ///< That they lie in.
  std::size_t pipelines = 0;       ///< Held after the frame.
  int samples = 1;                 ///< The most of any pass.
};

/// Running out of memory throws Error and leaves the device usable, as does a state that the GPU
/// lacks; once the GPU is lost, every frame throws Error.
class TOUCHSTONE_API VulkanDevice : public Device {
 public:
  /// Of the last frame drawn.
  [[nodiscard]] virtual VulkanStatistics statistics() const = 0;

  /// The built-in profile "vulkan", fitted to this GPU's limits. The device's pictures lie
  /// within its bounds.
  [[nodiscard]] virtual Profile profile() const = 0;

  /// The last frame as a screen should show it: through the gamma ramp of its
  /// LookSettings::brightness. Throws Error unless the last frame was a render that succeeded.
  [[nodiscard]] virtual Image ramped_image() = 0;
};

/// Throws DeviceUnavailable if there is no Vulkan loader, no suitable GPU or none of that name, or
/// if the build has TOUCHSTONE_VULKAN off.
TOUCHSTONE_API std::unique_ptr<VulkanDevice> make_vulkan_device(const VulkanOptions& options = {});

/// The GPUs that can be used, the best first; none without a loader or a driver.
TOUCHSTONE_API std::vector<DeviceInfo> vulkan_devices();

}  // namespace touchstone
