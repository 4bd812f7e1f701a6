// Our texel formats in Vulkan's terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "touchstone/texels.hpp"
#include "vulkan/driver/api.hpp"

namespace touchstone::vulkan {

/// What every depth target becomes, if its stencil values matter.
inline constexpr VkFormat depth_stencil_format = VK_FORMAT_D32_SFLOAT_S8_UINT;

VkFormat format_of(TexelFormat format);
/// The format that reads the same bits as sRGB, or else this one.
VkFormat with_srgb(VkFormat format);
/// Vulkan's, of a format that a target can have.
std::string_view name_of(VkFormat format);

constexpr bool has_stencil(VkFormat format) { return format == depth_stencil_format; }

constexpr bool has_depth(VkFormat format) {
  return has_stencil(format) || format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D16_UNORM;
}

constexpr bool has_integers(VkFormat format) {
  return format == VK_FORMAT_R32G32B32A32_SINT || format == VK_FORMAT_R32G32B32A32_UINT;
}

/// Color or depth.
constexpr VkImageAspectFlags first_aspect(VkFormat format) {
  return has_depth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

constexpr VkImageAspectFlags aspects_of(VkFormat format) {
  return first_aspect(format) | (has_stencil(format) ? u32(VK_IMAGE_ASPECT_STENCIL_BIT) : 0);
}

/// The bytes that the GPU takes for one of our words. A texel of 16 bits has a word to itself.
constexpr std::size_t word_bytes(VkFormat format) {
  return format == VK_FORMAT_R5G6B5_UNORM_PACK16 || format == VK_FORMAT_D16_UNORM ? 2 : 4;
}

/// Each turns the words of Texels into the GPU's bytes, or back.
void to_gpu(VkFormat format, std::span<const std::uint32_t> words, std::byte* bytes);
void from_gpu(VkFormat format, const std::byte* bytes, std::span<std::uint32_t> words);

}  // namespace touchstone::vulkan
