#include "vulkan/driver/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

VkImageCreateInfo describe(const ImageShape& shape, int sample_layers) {
  const bool is_volume = shape.use == ImageUse::volume;
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = shape.format,
      .extent = {u32(shape.size.width), u32(shape.size.height), u32(is_volume ? shape.layers : 1)},
      .mipLevels = u32(shape.levels),
      .arrayLayers = u32(is_volume ? 1 : shape.layers * sample_layers),
      .samples = static_cast<VkSampleCountFlagBits>(shape.samples / sample_layers),
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
               VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (shape.use == ImageUse::cube) info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  if (with_srgb(shape.format) != shape.format) info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  if (shape.is_target()) {
    info.usage |= has_depth(shape.format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                          : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  }
  return info;
}

void check_support(const Gpu& gpu, const VkImageCreateInfo& info) {
  VkImageFormatProperties most{};
  const VkResult result = gpu.vk().GetPhysicalDeviceImageFormatProperties(
      gpu.adapter().handle, info.format, info.imageType, info.tiling, info.usage, info.flags,
      &most);
  if (result != VK_SUCCESS || (most.sampleCounts & info.samples) == 0) {
    gpu.require(false,
                fmt::format("such a {}, with {} to a pixel,",
                            info.imageType == VK_IMAGE_TYPE_3D ? "volume" : "texture or target",
                            info.samples == 1 ? "one sample"
                                              : fmt::format("{} samples", u32(info.samples))),
                fmt::format("format {}", name_of(info.format)));
  }
  gpu.check_limit("layers in a texture", info.arrayLayers, most.maxArrayLayers);
  gpu.check_limit("texels along a side of such a texture",
                  std::max({info.extent.width, info.extent.height, info.extent.depth}),
                  most.maxExtent.width);
}

void check_side(const Gpu& gpu, const ImageShape& shape) {
  const VkPhysicalDeviceLimits& limits = gpu.limits();
  const std::uint32_t longest =
      !shape.is_target() ? limits.maxImageDimension2D
                         : std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth,
                                     limits.maxFramebufferHeight, u32(gpu.viewport_side())});
  if (u32(std::max(shape.size.width, shape.size.height)) > longest) {
    throw Error(fmt::format("{} takes pictures of at most {} pixels a side, found {}x{}",
                            gpu.adapter().info.name, longest, shape.size.width, shape.size.height));
  }
}

}  // namespace

GpuBuffer::GpuBuffer(const Gpu& gpu, std::size_t size, Memory memory) : size_(size) {
  const Api& vk = gpu.vk();
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (memory == Memory::device) {
    usage |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  }
  buffer_ =
      gpu.create(vk.CreateBuffer, vk.DestroyBuffer,
                 {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
                 "making a buffer");
  VkMemoryRequirements needs{};
  vk.GetBufferMemoryRequirements(gpu.handle(), handle(), &needs);
  memory_ = gpu.allocate(needs, memory);
  check(vk.BindBufferMemory(gpu.handle(), handle(), memory_.get(), 0), "making a buffer");
  if (memory == Memory::device) return;
  check(vk.MapMemory(gpu.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_),
        "mapping a buffer");
}

GpuImage::GpuImage(const Gpu& gpu, const ImageShape& shape)
    : gpu_(&gpu),
      shape_(shape),
      sample_layers_(
          shape.use == ImageUse::samples || gpu.has_samples(shape.samples) ? 1 : shape.samples) {
  const VkImageCreateInfo info = describe(shape, sample_layers_);
  check_side(gpu, shape);
  check_support(gpu, info);
  const Api& vk = gpu.vk();
  image_ = gpu.create(vk.CreateImage, vk.DestroyImage, info, "making an image");
  VkMemoryRequirements needs{};
  vk.GetImageMemoryRequirements(gpu.handle(), handle(), &needs);
  memory_ = gpu.allocate(needs, Memory::device);
  check(vk.BindImageMemory(gpu.handle(), handle(), memory_.get(), 0), "making an image");
}

ImagePart GpuImage::part(int layer, int level, PixelPosition corner) const {
  const bool is_volume = shape_.use == ImageUse::volume;
  return {{first_aspect(shape_.format), u32(level), u32(is_volume ? 0 : layer), 1},
          {corner.x, corner.y, is_volume ? layer : 0}};
}

VkImageView GpuImage::view(const ImageReading& reading, std::optional<int> level) {
  Owned<VkImageView>& view = views_[{reading, level}];
  if (view) return view.get();
  VkImageAspectFlags aspects = level ? aspects_of(shape_.format) : first_aspect(shape_.format);
  if (reading.stencil && has_stencil(shape_.format)) aspects = VK_IMAGE_ASPECT_STENCIL_BIT;
  const bool is_one_layer = reading.type == VK_IMAGE_VIEW_TYPE_2D;
  const auto [r, g, b, a] = reading.swizzle;
  view = gpu_->create(
      gpu_->vk().CreateImageView, gpu_->vk().DestroyImageView,
      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
       .image = handle(),
       .viewType = reading.type,
       .format = reading.format == VK_FORMAT_UNDEFINED ? shape_.format : reading.format,
       .components = {r, g, b, a},
       .subresourceRange = {.aspectMask = aspects,
                            .baseMipLevel = u32(level.value_or(0)),
                            .levelCount = u32(level ? 1 : shape_.levels),
                            .baseArrayLayer = u32(is_one_layer ? reading.layer : 0),
                            .layerCount = is_one_layer ? 1 : VK_REMAINING_ARRAY_LAYERS}},
      "making an image view");
  return view.get();
}

}  // namespace touchstone::vulkan
