#include "vulkan/passes/bindings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "touchstone/error.hpp"
#include "vulkan/passes/copies.hpp"

namespace touchstone::vulkan {
namespace {

using program::Dimension;
using program::Resource;

FilterMode filter_mode(const Filter& filter, Addressing address) {
  if (address.u == Address::border || address.v == Address::border) return FilterMode::general;
  if (filter == Filter::bilinear) return FilterMode::bilinear;
  if (filter == Filter::trilinear) return FilterMode::trilinear;
  return filter == Filter::point ? FilterMode::point : FilterMode::general;
}

// `stage` is a State or a Stage2.
template <typename Stage>
StageBinding binding_of(const Stage& stage, const TextureFinder& find) {
  const Filter& filter = stage.filter;
  StageBinding binding{find(stage.texture).image, stage.address,
                       filter_mode(filter, stage.address)};
  if (binding.mode != FilterMode::general) return binding;
  binding.general = {.border = unit(stage.border),
                     .level_bias = filter.level_bias,
                     .min_level = filter.min_level,
                     .max_level = filter.max_level,
                     .mip = u32(filter.mip),
                     .address = {u32(stage.address.u), u32(stage.address.v)},
                     .minify = u32(filter.minify),
                     .magnify = u32(filter.magnify)};
  return binding;
}

// The shader mixes a border in, so that it needs no extension.
VkDescriptorImageInfo descriptor_of(const StageBinding& stage, Recorder& recorder) {
  if (stage.array == nullptr) return recorder.sampled(recorder.blank({}).view({}));
  constexpr std::array filters{Filter::bilinear, Filter::point, Filter::trilinear,
                               Filter::bilinear};
  const auto unbordered = [](Address address) {
    return address == Address::border ? Address::clamp : address;
  };
  return recorder.sampled(
      stage.array->view({}),
      {{filters.at(u32(stage.mode)), {unbordered(stage.address.u), unbordered(stage.address.v)}}});
}

VkImageViewType view_type(const Resource& resource) {
  if (resource.shape == Dimension::volume) return VK_IMAGE_VIEW_TYPE_3D;
  if (resource.shape == Dimension::cube) {
    return resource.layered ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  }
  return resource.layered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

// Vulkan wants a texture for each variable that the code names, even where it is never read.
VkImageView blank_view(const Resource& resource, Recorder& recorder) {
  ImageShape shape{
      VK_FORMAT_D16_UNORM};  // It suits a sampler that compares, and one that does not.
  if (resource.multisampled) shape = {.samples = 4, .use = ImageUse::samples};
  if (resource.shape == Dimension::volume) shape = {.use = ImageUse::volume};
  if (resource.type == program::Scalar::signed_integer) shape.format = VK_FORMAT_R32G32B32A32_SINT;
  if (resource.type == program::Scalar::unsigned_integer) shape.format = VK_FORMAT_R32_UINT;
  if (resource.shape == Dimension::cube) shape = {shape.format, {1, 1}, 1, 6, 1, ImageUse::cube};
  return recorder.blank(shape).view({.type = view_type(resource)});
}

class ProgramTextures {
 public:
  ProgramTextures(const BoundProgram& bound, const GpuProgram& program, const DrawSources& sources)
      : bound_(bound), uses_(program.uses()), sources_(sources) {}

  [[nodiscard]] VkDescriptorImageInfo descriptor(std::size_t index) const {
    const Resource& resource = bound_.program()->interface.resources[index];
    Recorder& recorder = sources_.recorder;
    const auto use = std::ranges::find_if(uses_, [&](const TextureUse& each) {
      return each.texture == index || each.sampler == index;
    });
    if (use == uses_.end()) return recorder.sampled(blank_view(resource, recorder));
    const SamplerState state = state_of(*use);
    check_other_uses(resource, index, state);
    return recorder.sampled(use->texture == index ? view(resource, index, state) : nullptr, state);
  }

 private:
  [[nodiscard]] SamplerState state_of(const TextureUse& use) const {
    SamplerState state{bound_.textures()[use.sampler].sampling,
                       bound_.textures()[use.texture].texture->format(), use.compares};
    if (state.sampling.srgb && state.format == TexelFormat::rgba8)
      state.format = TexelFormat::srgba8;
    if (!use.filters) state.sampling = {.filter = Filter::point, .swizzle = state.sampling.swizzle};
    if (bound_.textures()[use.texture].texture->shape() != TextureShape::cube) {
      state.sampling.seamless = true;
    }
    return state;
  }

  // In Vulkan, the swizzle and sRGB belong to the texture, and comparing belongs to the sampler.
  void check_other_uses(const Resource& resource, std::size_t index,
                        const SamplerState& first) const {
    if (resource.kind == Resource::Kind::both) return;
    for (const TextureUse& use : uses_) {
      if (!use.filters) continue;
      const SamplerState other = state_of(use);
      if ((use.texture == index &&
           (other.swizzle() != first.swizzle() || other.format != first.format)) ||
          (use.sampler == index && (other.compares != first.compares ||
                                    is_integer(other.format) != is_integer(first.format)))) {
        throw Error(
            fmt::format("`{}`: Vulkan cannot use one variable in ways that differ in their "
                        "swizzle, sRGB, comparing or integers",
                        resource.name));
      }
    }
  }

  [[nodiscard]] VkImageView view(const Resource& resource, std::size_t index,
                                 const SamplerState& state) const {
    const Gpu& gpu = sources_.recorder.gpu();
    auto [image, layer] = sources_.find(bound_.textures()[index].texture);
    if (state.compares && is_color(state.format)) {
      throw Error(fmt::format("`{}`: Vulkan compares only depths, found colors", resource.name));
    }
    if (image->sample_layers() > 1) image = &layers_as_samples(sources_.recorder, *image);
    if (state.mixes_texels() && !gpu.filters(image->shape().format)) {
      gpu.require(has_depth(image->shape().format), "a linear filter",
                  fmt::format("filtering of {}", name_of(image->shape().format)));
      image = &depths_as_red(sources_.recorder, *image);
    }
    const ImageShape& shape = image->shape();
    return image->view(
        {.type = view_type(resource),
         .layer = layer,
         .format = state.format == TexelFormat::srgba8 ? with_srgb(shape.format) : shape.format,
         .swizzle = state.swizzle()});
  }

  const BoundProgram& bound_;
  const std::vector<TextureUse>& uses_;
  const DrawSources& sources_;
};

}  // namespace

FixedBindings::FixedBindings(const State& state, const TextureFinder& find)
    : block{.adds_specular = u32(state.specular)} {
  if (state.texture) color = binding_of(state, find);
  if (state.fog) {
    block.fogs = 1;
    block.fog_color = {unit(state.fog->r), unit(state.fog->g), unit(state.fog->b)};
  }
  if (state.stage2) {
    stage2 = binding_of(*state.stage2, find);
    block.combine = u32(state.stage2->combine);
    block.opacity = state.stage2->opacity;
  }
}

Features FixedBindings::features() const {
  const bool is_general = color.mode == FilterMode::general || stage2.mode == FilterMode::general;
  return (stage2.array != nullptr ? feature::stage2 : 0) |
         (is_general ? feature::general_filter : 0);
}

bool FixedBindings::join(const FixedBindings& other) {
  if (block != other.block || stage2 != other.stage2) return false;
  if (color.array == nullptr) color = other.color;
  return other.color.array == nullptr || color == other.color;
}

Descriptors FixedBindings::descriptors(Recorder& recorder) const {
  FixedBlock whole = block;
  whole.filters = {color.mode, stage2.mode};
  whole.general_filters = {color.general, stage2.general};
  return {{recorder.stage_block(std::as_bytes(std::span(&whole, 1)))},
          {descriptor_of(color, recorder), descriptor_of(stage2, recorder)}};
}

Descriptors descriptors_of(const BoundProgram& bound, const DrawSources& sources) {
  const Program& program = *bound.program();
  const GpuProgram& on_gpu = sources.programs.get(bound.program());
  Descriptors descriptors;
  for (const program::UniformBlock& block : program.interface.blocks) {
    descriptors.buffers.push_back(sources.recorder.stage_block(
        std::as_bytes(bound.uniforms().span().subspan(block.first, block.words))));
  }
  if (on_gpu.may_not_end()) descriptors.buffers.push_back(sources.recorder.alarm(program));
  const ProgramTextures textures(bound, on_gpu, sources);
  for (std::size_t i = 0; i < program.interface.resources.size(); ++i) {
    descriptors.images.push_back(textures.descriptor(i));
  }
  return descriptors;
}

}  // namespace touchstone::vulkan
