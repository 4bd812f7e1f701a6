#include "vulkan/programs/gpu_programs.hpp"

#include <algorithm>

#include "vulkan/programs/fragment_shader.hpp"

namespace touchstone::vulkan {
namespace {

using program::LookUp;
using program::Resource;

std::vector<TextureUse> uses_of(const Program& program) {
  std::vector<TextureUse> uses;
  for (const LookUp& look_up : program.schedule.look_ups) {
    using enum LookUp::Kind;
    const bool filters =
        look_up.kind == sample || look_up.kind == gather || look_up.kind == level_of_detail;
    const TextureUse use{look_up.texture, filters ? look_up.sampler : look_up.texture,
                         (look_up.arguments >> u32(program::Argument::reference) & 1) != 0,
                         filters};
    if (std::ranges::count(uses, use) == 0) uses.push_back(use);
  }
  std::ranges::stable_sort(uses, std::greater(), [](const TextureUse& use) {
    return std::pair(use.compares, use.filters);
  });
  return uses;
}

VkDescriptorType descriptor_type(Resource::Kind kind) {
  constexpr std::array types{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLER,
                             VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
  return types.at(u32(kind));
}

// In the order that EmbeddedProgram numbers them.
std::vector<ShaderBinding> bindings_of(const Program& program) {
  std::vector<ShaderBinding> bindings(program.interface.blocks.size(),
                                      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER});
  for (const Resource& resource : program.interface.resources) {
    if (resource.element == 0) bindings.push_back({descriptor_type(resource.kind)});
    bindings.back().count = resource.element + 1;
  }
  if (may_not_end(program)) bindings.push_back({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
  return bindings;
}

void check_limits(const Gpu& gpu, const Program& program, const VaryingLayout& layout) {
  const VkPhysicalDeviceLimits& most = gpu.limits();
  gpu.check_limit("varyings", layout.varyings.size(), 4 * (most.maxVertexInputAttributes - 1));
  // The position takes one location's worth.
  gpu.check_limit(
      "locations of varyings, with that of rhw", layout.locations.size(),
      std::min(most.maxVertexOutputComponents, most.maxFragmentInputComponents) / 4 - 1);
  gpu.check_limit("uniform blocks", program.interface.blocks.size(),
                  most.maxPerStageDescriptorUniformBuffers);
  for (const program::UniformBlock& block : program.interface.blocks) {
    gpu.check_limit("bytes in a uniform block", block.words * sizeof(program::Word),
                    most.maxUniformBufferRange);
    gpu.require(block.binding ||
                    gpu.adapter().extensions.block_layout.uniformBufferStandardLayout == VK_TRUE,
                "a block of push constants", "feature uniformBufferStandardLayout");
  }
}

}  // namespace

GpuProgram::GpuProgram(const Gpu& gpu, const Program& program)
    : gpu_(gpu),
      program_(program),
      layout_(program),
      uses_(uses_of(program)),
      may_not_end_(vulkan::may_not_end(program)) {
  check_limits(gpu, program, layout_);
  for (const program::Port& port : program.interface.outputs) {
    if (port.built_in != program::BuiltIn::none) continue;
    outputs_.has_second |= port.blend_index != 0;
    if (port.blend_index != 0) continue;
    outputs_.locations |= 1U << port.location;
    has_alpha_ |= port.location == 0 && port.type == program::Scalar::real;
  }
}

const Shaders& GpuProgram::shaders(Features features) {
  if (const auto found = variants_.find(features); found != variants_.end()) return found->second;
  const auto vertex = vertex_shader(layout_);
  const auto fragment = fragment_shader(gpu_, program_, layout_, features);
  const ShaderCode code{VertexInput::varyings, u32(layout_.varyings.size()), vertex, fragment,
                        bindings_of(program_)};
  return variants_.try_emplace(features, gpu_, code).first->second;
}

void GpuPrograms::drop_unreachable() {
  std::erase_if(entries_, [&](const auto& item) {
    if (!item.second.owner.expired()) return false;
    for (const auto& [features, shaders] : item.second.program.variants_)
      pipelines_.release(shaders);
    return true;
  });
}

GpuProgram& GpuPrograms::get(const ProgramRef& program) {
  auto found = entries_.find(program.get());
  if (found == entries_.end()) {
    found = entries_.emplace(program.get(), Entry{program, {gpu_, *program}}).first;
  }
  return found->second.program;
}

}  // namespace touchstone::vulkan
