#include "vulkan/looks/frame_formats.hpp"

#include <algorithm>
#include <cmath>

#include "core/state_tables.hpp"

namespace touchstone::vulkan {
namespace {

constexpr VkFormatFeatureFlags drawable = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
                                          VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;

// The packed formats have no alpha.
VkFormat color_format(const Gpu& gpu, bool has_alpha, const LookSettings& settings) {
  if (!settings.linear_light && !settings.sixteen_bit) return output_format;
  const VkFormat packed =
      settings.sixteen_bit ? VK_FORMAT_R5G6B5_UNORM_PACK16 : VK_FORMAT_B10G11R11_UFLOAT_PACK32;
  const VkFormat wide = settings.sixteen_bit ? output_format : VK_FORMAT_R16G16B16A16_SFLOAT;
  if (settings.half_float_frame || has_alpha) return wide;
  return gpu.first_supported({packed, wide}, drawable);
}

VkFormat depth_format(const Gpu& gpu, bool sixteen_bit, bool with_stencil) {
  if (!with_stencil) return sixteen_bit ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT;
  constexpr VkFormatFeatureFlags attachable = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (sixteen_bit && gpu.supports(VK_FORMAT_D16_UNORM_S8_UINT, attachable)) {
    return VK_FORMAT_D16_UNORM_S8_UINT;
  }
  gpu.require(gpu.supports(depth_stencil_format, attachable), "a stencil buffer",
              "format D32_SFLOAT_S8_UINT");
  return depth_stencil_format;
}

int share_of(int side, float share) {
  return std::max(static_cast<int>(std::lround(static_cast<float>(side) * share)), 1);
}

}  // namespace

FrameFormats choose_formats(const Gpu& gpu, const Frame& frame, const LookSettings& settings,
                            bool with_stencil) {
  const Size size = frame.size();
  const bool has_alpha = std::ranges::any_of(frame.commands(), writes_alpha);
  FrameFormats formats{.scene = {.color = color_format(gpu, has_alpha, settings),
                                 .depth = depth_format(gpu, settings.sixteen_bit, with_stencil),
                                 .samples = gpu.sample_count(settings.samples)},
                       .scene_size = {share_of(size.width, settings.frame_share),
                                      share_of(size.height, settings.frame_share)},
                       .is_float = settings.linear_light,
                       .has_alpha = has_alpha,
                       .size = size,
                       .other_depth = depth_format(gpu, false, with_stencil)};
  if (settings.dither) formats.dither_levels = {255, 255, 255};
  if (settings.sixteen_bit) {
    formats.finished = formats.scene.color;
    formats.dither_levels = {31, 63, 31};
  }
  return formats;
}

}  // namespace touchstone::vulkan
