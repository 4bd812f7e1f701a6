#include "vulkan/recording/samplers.hpp"

#include <algorithm>
#include <bit>

#include "program/textures/texel_value.hpp"
#include "vulkan/recording/pipeline_state.hpp"

namespace touchstone::vulkan {
namespace {

VkSamplerAddressMode address_mode(Address address) {
  constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                             VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                             VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  return modes.at(u32(address));
}

VkSamplerCreateInfo filtering(const Gpu& gpu, const SamplerState& state) {
  const Sampling& sampling = state.sampling;
  const Filter& filter = sampling.filter;
  const bool mixes = !is_integer(state.format);
  const auto texel_filter = [&](TexelFilter which) {
    return mixes && which == TexelFilter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  };
  // Without mips, the detail must still be able to pass 0, where the filter changes.
  const auto level = [&](float detail) {
    return filter.mip == MipFilter::none ? std::min(detail, 0.25F) : detail;
  };
  const float most_bias = gpu.limits().maxSamplerLodBias;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = texel_filter(filter.magnify),
          .minFilter = texel_filter(filter.minify),
          .mipmapMode = mixes && filter.mip == MipFilter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                 : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = address_mode(sampling.address.u),
          .addressModeV = address_mode(sampling.address.v),
          .addressModeW = address_mode(sampling.address_w),
          .mipLodBias = std::clamp(filter.level_bias, -most_bias, most_bias),
          .anisotropyEnable = u32(mixes && sampling.anisotropy > 1 && gpu.has_anisotropy()),
          .maxAnisotropy = static_cast<float>(sampling.anisotropy),
          .compareEnable = u32(state.compares),
          .compareOp = compare_op(sampling.compare),
          .minLod = level(std::min(filter.min_level, filter.max_level)),
          .maxLod = level(filter.max_level)};
}

void check_support(const Gpu& gpu, const SamplerState& state, const VkSamplerCreateInfo& info) {
  gpu.require(!state.compares || gpu.has(&PortabilityFeatures::mutableComparisonSamplers),
              "a shadow sampler", "feature mutableComparisonSamplers");
  gpu.require(info.mipLodBias == 0 || gpu.has(&PortabilityFeatures::samplerMipLodBias),
              "a level_bias", "feature samplerMipLodBias");
  gpu.require(state.swizzle() == SamplerState{}.swizzle() ||
                  gpu.has(&PortabilityFeatures::imageViewFormatSwizzle),
              "a swizzle", "feature imageViewFormatSwizzle");
  gpu.require(
      state.sampling.seamless || gpu.adapter().extensions.seams.nonSeamlessCubeMap == VK_TRUE,
      "a cube with seams", "feature nonSeamlessCubeMap");
}

Owned<VkSampler> make_sampler(const Gpu& gpu, const SamplerState& state) {
  const Sampling& sampling = state.sampling;
  const Extensions& extensions = gpu.adapter().extensions;
  VkSamplerCreateInfo info = filtering(gpu, state);
  check_support(gpu, state, info);
  if (!sampling.seamless) info.flags = VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT;

  const bool is_whole = is_integer(state.format);
  std::array<float, 4> color = sampling.border;
  if (!is_whole && !is_float(state.format)) {
    for (float& channel : color) channel = std::clamp(channel, 0.F, 1.F);
  }
  const auto [r, g, b, a] = color;
  const auto [red, green, blue, alpha] = state.swizzle();
  const VkSamplerBorderColorComponentMappingCreateInfoEXT swizzle{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT,
      .components = {red, green, blue, alpha},
      .srgb = u32(state.format == TexelFormat::srgba8)};
  const bool swizzles_border = extensions.border_swizzle.borderColorSwizzle == VK_TRUE;
  const VkSamplerCustomBorderColorCreateInfoEXT border{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
      .pNext = swizzles_border ? &swizzle : nullptr,
      .customBorderColor = is_whole ? std::bit_cast<VkClearColorValue>(
                                          program::to_channels(state.format, {r, g, b, a}))
                                    : VkClearColorValue{.float32 = {r, g, b, a}}};
  info.borderColor =
      is_whole ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  const std::array addresses{sampling.address.u, sampling.address.v, sampling.address_w};
  if (std::ranges::count(addresses, Address::border) > 0 && sampling.border != Sampling{}.border) {
    gpu.require(extensions.border_color.customBorderColorWithoutFormat == VK_TRUE, "a border color",
                "feature customBorderColorWithoutFormat");
    gpu.require(swizzles_border || state.compares || sampling.swizzle == Sampling{}.swizzle,
                "a swizzled border color", "feature borderColorSwizzle");
    info.pNext = &border;
    info.borderColor = is_whole ? VK_BORDER_COLOR_INT_CUSTOM_EXT : VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
  }
  return gpu.create(gpu.vk().CreateSampler, gpu.vk().DestroySampler, info, "making a sampler");
}

}  // namespace

bool SamplerState::mixes_texels() const {
  const Filter& filter = sampling.filter;
  return !compares && !is_integer(format) &&
         (filter.minify == TexelFilter::linear || filter.magnify == TexelFilter::linear ||
          filter.mip == MipFilter::linear);
}

std::array<VkComponentSwizzle, 4> SamplerState::swizzle() const {
  constexpr std::array components{VK_COMPONENT_SWIZZLE_R,    VK_COMPONENT_SWIZZLE_G,
                                  VK_COMPONENT_SWIZZLE_B,    VK_COMPONENT_SWIZZLE_A,
                                  VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_ONE};
  std::array<VkComponentSwizzle, 4> result{};
  if (compares) return result;
  for (std::size_t i = 0; i < result.size(); ++i) {
    Swizzle from = sampling.swizzle[i];
    // Drivers differ in what they give beside a depth.
    if (!is_color(format) && (from == Swizzle::g || from == Swizzle::b)) from = Swizzle::zero;
    if (!is_color(format) && from == Swizzle::a) from = Swizzle::one;
    if (u32(from) != i) result[i] = components.at(u32(from));
  }
  return result;
}

VkSampler Samplers::get(const SamplerState& state) {
  for (const auto& [known, sampler] : samplers_) {
    if (known == state) return sampler.get();
  }
  return samplers_.emplace_back(state, make_sampler(gpu_, state)).second.get();
}

void Samplers::next_frame() {
  constexpr std::size_t many = 256;
  if (samplers_.size() > many) samplers_.clear();
}

}  // namespace touchstone::vulkan
