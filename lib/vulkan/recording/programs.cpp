#include "vulkan/recording/programs.hpp"

#include <initializer_list>

namespace touchstone::vulkan {
namespace {

// The build compiles these from shaders/.
constexpr std::initializer_list<std::uint32_t> scene_vertex{
#include "spirv/scene_vertex.inc"
};
constexpr std::initializer_list<std::uint32_t> scene_fragment{
#include "spirv/scene_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> screen_vertex{
#include "spirv/screen_vertex.inc"
};
constexpr std::initializer_list<std::uint32_t> screen_fragment{
#include "spirv/screen_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> shadow_vertex{
#include "spirv/shadow_vertex.inc"
};
constexpr std::initializer_list<std::uint32_t> shadow_fragment{
#include "spirv/shadow_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> depth_fragment{
#include "spirv/depth_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> multisampled_depth_fragment{
#include "spirv/multisampled_depth_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> box_mip_fragment{
#include "spirv/box_mip_fragment.inc"
};
constexpr std::initializer_list<std::uint32_t> idle_fragment{
#include "spirv/idle_fragment.inc"
};

Owned<VkShaderModule> load(const Gpu& gpu, std::span<const std::uint32_t> words) {
  return gpu.create(gpu.vk().CreateShaderModule, gpu.vk().DestroyShaderModule,
                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                     .codeSize = words.size_bytes(),
                     .pCode = words.data()},
                    "loading a shader");
}

}  // namespace

ProgramCode scene_code() { return {VertexInput::scene, scene_vertex, scene_fragment}; }

ProgramCode screen_code() { return {VertexInput::none, screen_vertex, screen_fragment, true}; }

ProgramCode shadow_code() { return {VertexInput::caster, shadow_vertex, shadow_fragment}; }

ProgramCode depth_copy_code(bool multisampled) {
  if (multisampled) return {VertexInput::none, screen_vertex, multisampled_depth_fragment, true};
  return {VertexInput::none, screen_vertex, depth_fragment, true};
}

Program::Program(const Gpu& gpu, const ProgramCode& code)
    : input(code.input),
      fills_target(code.fills_target),
      vertex(load(gpu, code.vertex)),
      fragment(load(gpu, code.fragment)) {}

Programs::Programs(const Gpu& gpu)
    : scene(gpu, scene_code()),
      screen(gpu, screen_code()),
      shadow(gpu, shadow_code()),
      depth_copy(gpu, depth_copy_code(false)),
      multisampled_depth_copy(gpu, depth_copy_code(true)),
      box_mip(gpu, {VertexInput::none, screen_vertex, box_mip_fragment, true}),
      idle(gpu, {VertexInput::none, screen_vertex, idle_fragment}) {}

}  // namespace touchstone::vulkan
