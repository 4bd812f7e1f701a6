#include "vulkan/driver/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "touchstone/error.hpp"

namespace touchstone::vulkan {
namespace {

// The format that reads the same bits as sRGB, if there is one.
VkFormat decoding(VkFormat format) {
  switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
      return VK_FORMAT_R8G8B8A8_SRGB;
    case VK_FORMAT_BC1_RGB_UNORM_BLOCK:
      return VK_FORMAT_BC1_RGB_SRGB_BLOCK;
    case VK_FORMAT_BC1_RGBA_UNORM_BLOCK:
      return VK_FORMAT_BC1_RGBA_SRGB_BLOCK;
    case VK_FORMAT_BC2_UNORM_BLOCK:
      return VK_FORMAT_BC2_SRGB_BLOCK;
    case VK_FORMAT_BC3_UNORM_BLOCK:
      return VK_FORMAT_BC3_SRGB_BLOCK;
    case VK_FORMAT_BC7_UNORM_BLOCK:
      return VK_FORMAT_BC7_SRGB_BLOCK;
    default:
      return format;
  }
}

VkImageUsageFlags usage_of(const ImageShape& shape) {
  constexpr VkImageUsageFlags texture = VK_IMAGE_USAGE_SAMPLED_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (shape.use == ImageUse::texture) return texture;
  if (has_depth(shape.format)) return texture | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  return (shape.samples == 1 ? texture : 0) | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

VkImageCreateFlags flags_of(const ImageShape& shape) {
  if (shape.use == ImageUse::cube) return VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  const bool may_be_decoded = shape.samples == 1 && decoding(shape.format) != shape.format;
  return may_be_decoded ? u32(VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) : 0;
}

void check_side(const Gpu& gpu, const ImageShape& shape) {
  const VkPhysicalDeviceLimits& limits = gpu.limits();
  const std::uint32_t longest =
      shape.use == ImageUse::texture
          ? limits.maxImageDimension2D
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
             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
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

GpuImage::GpuImage(const Gpu& gpu, const ImageShape& shape) : gpu_(&gpu), shape_(shape) {
  check_side(gpu, shape);
  const Api& vk = gpu.vk();
  image_ = gpu.create(vk.CreateImage, vk.DestroyImage,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                       .flags = flags_of(shape),
                       .imageType = VK_IMAGE_TYPE_2D,
                       .format = shape.format,
                       .extent = extent_of(shape.size),
                       .mipLevels = u32(shape.levels),
                       .arrayLayers = u32(shape.layers),
                       .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                       .usage = usage_of(shape)},
                      "making an image");
  VkMemoryRequirements needs{};
  vk.GetImageMemoryRequirements(gpu.handle(), handle(), &needs);
  memory_ = gpu.allocate(needs, Memory::device);
  check(vk.BindImageMemory(gpu.handle(), handle(), memory_.get(), 0), "making an image");
}

VkImageView GpuImage::array(bool decode) {
  return view({VK_IMAGE_VIEW_TYPE_2D_ARRAY, decode ? decoding(shape_.format) : shape_.format, 0, 0,
               aspects_of(shape_.format)});
}

VkImageView GpuImage::view(const ViewKey& key) {
  for (const auto& [known, view] : views_) {
    if (known == key) return view.get();
  }
  const bool whole = key.type != VK_IMAGE_VIEW_TYPE_2D;
  auto view = gpu_->create(gpu_->vk().CreateImageView, gpu_->vk().DestroyImageView,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = handle(),
                            .viewType = key.type,
                            .format = key.format,
                            .subresourceRange = {.aspectMask = key.aspects,
                                                 .baseMipLevel = u32(key.level),
                                                 .levelCount = u32(whole ? shape_.levels : 1),
                                                 .baseArrayLayer = u32(key.layer),
                                                 .layerCount = u32(whole ? shape_.layers : 1)}},
                           "making an image view");
  return views_.emplace_back(key, std::move(view)).second.get();
}

}  // namespace touchstone::vulkan
