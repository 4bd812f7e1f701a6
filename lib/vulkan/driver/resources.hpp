// Buffers and images, each with its memory.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "touchstone/geometry.hpp"
#include "vulkan/driver/formats.hpp"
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
  cube,     ///< A texture whose layers are faces.
  volume,   ///< A texture whose layers are its depth.
  target,   ///< Drawn or copied to, and sampled.
  samples,  ///< A target whose samples are never layers, so that a `sampler2DMS` can read them.
};

struct ImageShape {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  Size size{1, 1};
  int levels = 1;
  int layers = 1;
  int samples = 1;  ///< Only a target of one layer has several.
  ImageUse use = ImageUse::target;

  [[nodiscard]] bool is_target() const {
    return use == ImageUse::target || use == ImageUse::samples;
  }

  friend bool operator==(const ImageShape&, const ImageShape&) = default;
};

constexpr VkExtent3D extent_of(Size size) { return {u32(size.width), u32(size.height), 1}; }

/// Where one layer of one level lies in an image, as copies name it.
struct ImagePart {
  VkImageSubresourceLayers layers{};
  VkOffset3D offset{};
};

/// How a shader reads an image.
struct ImageReading {
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  int layer = 0;                          ///< For VK_IMAGE_VIEW_TYPE_2D; the others have all.
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< If not its own, that with or without sRGB.
  std::array<VkComponentSwizzle, 4> swizzle{};
  bool stencil = false;  ///< In place of its depth.

  friend auto operator<=>(const ImageReading&, const ImageReading&) = default;
};

class GpuImage {
 public:
  /// Throws Error if the GPU has no such image.
  GpuImage(const Gpu& gpu, const ImageShape& shape);

  [[nodiscard]] VkImage handle() const { return image_.get(); }
  [[nodiscard]] const ImageShape& shape() const { return shape_; }
  /// Where the GPU lacks the shape's count of samples, each is a layer, and is drawn by itself.
  [[nodiscard]] int sample_layers() const { return sample_layers_; }
  /// Those that Vulkan knows of.
  [[nodiscard]] int gpu_samples() const { return shape_.samples / sample_layers_; }
  /// The pixels from `corner` on. Of depth and stencil, it is the depth.
  [[nodiscard]] ImagePart part(int layer = 0, int level = 0, PixelPosition corner = {}) const;

  /// One level of one layer, to draw to.
  VkImageView slice(int layer = 0, int level = 0) {
    return view({.type = VK_IMAGE_VIEW_TYPE_2D, .layer = layer}, level);
  }
  /// All its levels.
  VkImageView view(const ImageReading& reading) { return view(reading, std::nullopt); }

 private:
  VkImageView view(const ImageReading& reading, std::optional<int> level);

  const Gpu* gpu_;
  ImageShape shape_;
  int sample_layers_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  std::map<std::pair<ImageReading, std::optional<int>>, Owned<VkImageView>> views_;
};

}  // namespace touchstone::vulkan
