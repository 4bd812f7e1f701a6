// One opened GPU: its queue, its memory, what it supports, and the objects made on it.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include "vulkan/driver/api.hpp"
#include "vulkan/driver/instance.hpp"

namespace touchstone::vulkan {

template <typename Handle>
struct Destroyer {
  using Function = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  VkDevice device = nullptr;
  Function destroy = nullptr;

  void operator()(Handle handle) const { destroy(device, handle, nullptr); }
};

/// An object of a Gpu, which must outlive it.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle>>;

enum class Memory : std::uint8_t {
  device,     ///< Only the GPU touches it.
  upload,     ///< The CPU writes it.
  read_back,  ///< The CPU reads it.
};

class Gpu {
 public:
  Gpu(const Api& vk, Adapter adapter);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] const Api& vk() const { return vk_; }
  [[nodiscard]] VkDevice handle() const { return handle_; }
  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return adapter_.properties.limits; }

  /// Calls one of the vkCreate functions, and pairs the result with `destroy`.
  template <typename Handle, typename Info>
  Owned<Handle> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*,
                                                 const VkAllocationCallbacks*, Handle*),
                       typename Destroyer<Handle>::Function destroy,
                       const std::type_identity_t<Info>& info, std::string_view doing) const {
    Handle made = nullptr;
    check(make(handle_, &info, nullptr, &made), doing);
    return {made, {handle_, destroy}};
  }

  [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs,
                                               Memory memory) const;

  /// Runs the commands and waits for them.
  void execute(VkCommandBuffer commands);
  /// Throws Error if the GPU has been lost.
  void check_alive() const;
  /// After a failure, this must come before objects are destroyed.
  void wait_idle() const { vk_.DeviceWaitIdle(handle_); }

  [[nodiscard]] bool supports(VkFormat format, VkFormatFeatureFlags features) const;
  [[nodiscard]] bool filters(VkFormat format) const {
    return supports(format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  }
  [[nodiscard]] bool has(VkBool32 PortabilityFeatures::*feature) const;
  /// Throws Error, naming `use` and `feature`, unless that is `present`.
  void require(bool present, std::string_view use, std::string_view feature) const;
  void require(VkBool32 VkPhysicalDeviceFeatures::*feature, std::string_view use,
               std::string_view name) const;
  /// Throws Error, naming `what`, if `count` is more than `most`.
  void check_limit(std::string_view what, std::uint64_t count, std::uint64_t most) const;
  /// Whether samplers filter anisotropically between blended levels.
  [[nodiscard]] bool has_anisotropy() const;
  /// Whether color, depth and stencil can all be drawn with that many, at the standard positions.
  [[nodiscard]] bool has_samples(int count) const;
  /// With several samples, lavapipe's scissor is half a pixel off. The GPU then gets a wider one,
  /// and shaders apply the true one.
  [[nodiscard]] bool misplaces_scissor(int samples) const {
    return adapter_.is_lavapipe && samples > 1 && has_samples(samples);
  }
  /// The side of the square viewport: a power of two, so that positions scale exactly.
  [[nodiscard]] int viewport_side() const;
  /// The bits of a position below a pixel that the rasterizer keeps.
  [[nodiscard]] int subpixel_bits() const;

 private:
  const Api& vk_;
  Adapter adapter_;
  VkPhysicalDeviceMemoryProperties memory_{};
  VkDevice handle_ = nullptr;
  VkQueue queue_ = nullptr;
  bool lost_ = false;
};

}  // namespace touchstone::vulkan
