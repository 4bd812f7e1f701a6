#include "vulkan/recording/samplers.hpp"

#include "core/invariant.hpp"

namespace touchstone::vulkan {
namespace {

VkSamplerAddressMode address_mode(Address address) {
  switch (address) {
    case Address::wrap:
      return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case Address::mirror:
      return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
    case Address::clamp:
    case Address::border:  // Samplers have only three border colors, so the shader mixes it in.
      return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  }
  unreachable();
}

}  // namespace

VkSampler Samplers::get(Sampling sampling, Addressing address) {
  // Without the feature, a frame with shadows is refused, and in others nothing reads this sampler.
  if (sampling == Sampling::shadow && !gpu_.has(&PortabilityFeatures::mutableComparisonSamplers)) {
    sampling = Sampling::point;
  }
  Owned<VkSampler>& sampler = samplers_[{sampling, address.u, address.v}];
  if (sampler) return sampler.get();

  const VkFilter filter = sampling == Sampling::point ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  const bool anisotropic = sampling == Sampling::anisotropic;
  const bool blends_levels = anisotropic || sampling == Sampling::trilinear;
  sampler = gpu_.create(
      gpu_.vk().CreateSampler, gpu_.vk().DestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = filter,
       .minFilter = filter,
       .mipmapMode = blends_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
       .addressModeU = address_mode(address.u),
       .addressModeV = address_mode(address.v),
       .anisotropyEnable = u32(anisotropic && gpu_.has_anisotropy()),
       .maxAnisotropy = 16,
       .compareEnable = u32(sampling == Sampling::shadow),
       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
       .maxLod = VK_LOD_CLAMP_NONE},
      "making a sampler");
  return sampler.get();
}

}  // namespace touchstone::vulkan
