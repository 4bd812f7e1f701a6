#include "vulkan/recording/shaders.hpp"

#include "vulkan/programs/varyings.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

constexpr ShaderBinding texture{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};

// The build compiles these from shaders/.
std::span<const std::uint32_t> spirv(const std::string& name) {
  static const std::map<std::string, std::vector<std::uint32_t>> all{
#include "shaders.inc"
  };
  return all.at(name);
}

Owned<VkShaderModule> load(const Gpu& gpu, std::span<const std::uint32_t> words) {
  if (words.empty()) return {};
  return gpu.create(gpu.vk().CreateShaderModule, gpu.vk().DestroyShaderModule,
                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                     .codeSize = words.size_bytes(),
                     .pCode = words.data()},
                    "loading a shader");
}

Owned<VkDescriptorSetLayout> make_set_layout(const Gpu& gpu, std::span<const ShaderBinding> given) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const auto [type, count] : given) {
    bindings.push_back({u32(bindings.size()), type, count, VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  return gpu.create(gpu.vk().CreateDescriptorSetLayout, gpu.vk().DestroyDescriptorSetLayout,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                     .bindingCount = u32(bindings.size()),
                     .pBindings = bindings.data()},
                    "making a descriptor layout");
}

Owned<VkPipelineLayout> make_layout(const Gpu& gpu, VkDescriptorSetLayout set) {
  static_assert(sizeof(CopyConstants) <= sizeof(DrawConstants));
  const VkPushConstantRange constants{constant_stages, 0, sizeof(DrawConstants)};
  return gpu.create(gpu.vk().CreatePipelineLayout, gpu.vk().DestroyPipelineLayout,
                    {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                     .setLayoutCount = 1,
                     .pSetLayouts = &set,
                     .pushConstantRangeCount = 1,
                     .pPushConstantRanges = &constants},
                    "making a pipeline layout");
}

}  // namespace

Shaders::Shaders(const Gpu& gpu, const ShaderCode& code)
    : input(code.input),
      varyings(code.varyings),
      bindings(code.bindings),
      vertex(load(gpu, code.vertex)),
      fragment(load(gpu, code.fragment)),
      set_layout(make_set_layout(gpu, bindings)),
      layout(make_layout(gpu, set_layout.get())) {}

BuiltInShaders::BuiltInShaders(const Gpu& gpu)
    : fixed(gpu, {.input = VertexInput::fixed,
                  .vertex = spirv("fixed_vertex"),
                  .fragment = spirv("fixed"),
                  .bindings = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, texture, texture}}),
      positions(gpu, {.input = VertexInput::varyings, .vertex = vertex_shader({})}),
      idle(gpu, {.vertex = spirv("cover"), .fragment = spirv("idle")}),
      gpu_(gpu) {}

const Shaders& BuiltInShaders::covering(const std::string& name) {
  const ShaderCode code{.vertex = spirv("cover"), .fragment = spirv(name), .bindings = {texture}};
  return covering_.try_emplace(name, gpu_, code).first->second;
}

}  // namespace touchstone::vulkan
