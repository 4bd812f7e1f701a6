#include "vulkan/driver/formats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/triangles.hpp"

namespace touchstone::vulkan {
namespace {

// In the order of TexelFormat.
constexpr std::array<std::pair<VkFormat, std::string_view>, 13> formats{{
    {VK_FORMAT_R8G8B8A8_UNORM, "R8G8B8A8_UNORM"},
    {VK_FORMAT_R8G8B8A8_SRGB, "R8G8B8A8_SRGB"},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, "R5G6B5_UNORM_PACK16"},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, "B10G11R11_UFLOAT_PACK32"},
    {VK_FORMAT_R16G16B16A16_UNORM, "R16G16B16A16_UNORM"},
    {VK_FORMAT_R16G16B16A16_SFLOAT, "R16G16B16A16_SFLOAT"},
    {VK_FORMAT_R32G32B32A32_SFLOAT, "R32G32B32A32_SFLOAT"},
    {VK_FORMAT_R32G32B32A32_SINT, "R32G32B32A32_SINT"},
    {VK_FORMAT_R32G32B32A32_UINT, "R32G32B32A32_UINT"},
    {VK_FORMAT_D32_SFLOAT, "D32_SFLOAT"},
    {VK_FORMAT_D16_UNORM, "D16_UNORM"},
    {VK_FORMAT_R32_UINT, "R32_UINT"},
    {depth_stencil_format, "D32_SFLOAT_S8_UINT"},
}};

constexpr std::array<std::pair<VkFormat, VkFormat>, 6> srgb_twins{{
    {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC1_RGB_SRGB_BLOCK},
    {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
    {VK_FORMAT_BC2_UNORM_BLOCK, VK_FORMAT_BC2_SRGB_BLOCK},
    {VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK},
    {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK},
}};

constexpr float depth16_steps = 65535;

}  // namespace

VkFormat format_of(TexelFormat format) { return formats.at(u32(format)).first; }

VkFormat with_srgb(VkFormat format) {
  for (const auto& [plain, srgb] : srgb_twins) {
    if (plain == format) return srgb;
  }
  return format;
}

std::string_view name_of(VkFormat format) {
  for (const auto& [known, name] : formats) {
    if (known == format) return name;
  }
  return "of compressed blocks";
}

void to_gpu(VkFormat format, std::span<const std::uint32_t> words, std::byte* bytes) {
  if (word_bytes(format) == sizeof(std::uint32_t)) {
    std::memcpy(bytes, words.data(), words.size_bytes());
    return;
  }
  std::ranges::transform(words, reinterpret_cast<std::uint16_t*>(bytes), [&](std::uint32_t word) {
    if (!has_depth(format)) return static_cast<std::uint16_t>(word);
    const double depth = std::clamp(clean(std::bit_cast<float>(word)), 0.F, 1.F);
    return static_cast<std::uint16_t>(nearest_whole(depth * depth16_steps));
  });
}

void from_gpu(VkFormat format, const std::byte* bytes, std::span<std::uint32_t> words) {
  if (word_bytes(format) == sizeof(std::uint32_t)) {
    std::memcpy(words.data(), bytes, words.size_bytes());
    return;
  }
  const std::span halves(reinterpret_cast<const std::uint16_t*>(bytes), words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const float depth = static_cast<float>(halves[i]) / depth16_steps;
    const std::uint32_t word = has_depth(format) ? std::bit_cast<std::uint32_t>(depth) : halves[i];
    std::memcpy(&words[i], &word, sizeof word);  // They may be the floats of a DepthImage.
  }
}

}  // namespace touchstone::vulkan
