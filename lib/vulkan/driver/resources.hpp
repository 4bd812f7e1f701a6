// Buffers and images, each with its memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "touchstone/geometry.hpp"
#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

class GpuBuffer {
 public:
  GpuBuffer(const Gpu& gpu, std::size_t size, Memory memory);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Null for Memory::device.
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(mapped_); }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  std::size_t size_;
  void* mapped_ = nullptr;
};

/// Every image stays in this layout, so none is tracked. A frame has few passes, and the GPUs that
/// gain from other layouts gain little beside reading the picture back.
inline constexpr VkImageLayout image_layout = VK_IMAGE_LAYOUT_GENERAL;

enum class ImageUse : std::uint8_t {
  texture,  ///< Copied to, and sampled.
  target,   ///< Drawn or copied to, and sampled.
  cube,     ///< A target of six layers.
};

struct ImageShape {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  Size size{1, 1};
  int levels = 1;
  int layers = 1;
  int samples = 1;
  ImageUse use = ImageUse::target;

  friend bool operator==(const ImageShape&, const ImageShape&) = default;
};

constexpr bool has_stencil(VkFormat format) {
  return format == VK_FORMAT_D32_SFLOAT_S8_UINT || format == VK_FORMAT_D16_UNORM_S8_UINT;
}

constexpr bool has_depth(VkFormat format) {
  return has_stencil(format) || format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D16_UNORM;
}

constexpr VkImageAspectFlags aspects_of(VkFormat format) {
  if (has_stencil(format)) return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  return has_depth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

constexpr VkExtent3D extent_of(Size size) { return {u32(size.width), u32(size.height), 1}; }

class GpuImage {
 public:
  /// Throws Error if it is larger than the GPU allows.
  GpuImage(const Gpu& gpu, const ImageShape& shape);

  [[nodiscard]] VkImage handle() const { return image_.get(); }
  [[nodiscard]] const ImageShape& shape() const { return shape_; }

  /// One level of one layer.
  VkImageView slice(int layer = 0, int level = 0) {
    return view({VK_IMAGE_VIEW_TYPE_2D, shape_.format, layer, level, aspects_of(shape_.format)});
  }
  /// The depth without the stencil, as a shader must have it.
  VkImageView depth() {
    return view({VK_IMAGE_VIEW_TYPE_2D, shape_.format, 0, 0, VK_IMAGE_ASPECT_DEPTH_BIT});
  }
  /// All of it. With `decode`, a texture of colors is read as linear light.
  VkImageView array(bool decode = false);
  VkImageView cube() {
    return view({VK_IMAGE_VIEW_TYPE_CUBE, shape_.format, 0, 0, VK_IMAGE_ASPECT_COLOR_BIT});
  }

 private:
  struct ViewKey {
    VkImageViewType type;
    VkFormat format;
    int layer;
    int level;
    VkImageAspectFlags aspects;

    friend bool operator==(const ViewKey&, const ViewKey&) = default;
  };

  VkImageView view(const ViewKey& key);

  const Gpu* gpu_;
  ImageShape shape_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  std::vector<std::pair<ViewKey, Owned<VkImageView>>> views_;
};

}  // namespace touchstone::vulkan
