// Pairs of shaders with their layouts, and the device's own.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

/// What a vertex shader reads.
enum class VertexInput : std::uint8_t {
  none,      ///< It makes its own triangle.
  fixed,     ///< A GpuVertex.
  varyings,  ///< A position, and a program's varyings.
};

/// One binding of the only descriptor set, which the fragment shader reads.
struct ShaderBinding {
  VkDescriptorType type{};
  std::uint32_t count = 1;
};

struct ShaderCode {
  VertexInput input = VertexInput::none;
  std::uint32_t varyings = 0;
  std::span<const std::uint32_t> vertex{};    ///< SPIR-V.
  std::span<const std::uint32_t> fragment{};  ///< May be empty.
  std::vector<ShaderBinding> bindings{};
};

/// Every layout has these push constants, so they outlast a change of pipeline.
inline constexpr VkShaderStageFlags constant_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

struct Shaders {
  Shaders(const Gpu& gpu, const ShaderCode& code);

  VertexInput input;
  std::uint32_t varyings;
  std::vector<ShaderBinding> bindings;
  Owned<VkShaderModule> vertex;
  Owned<VkShaderModule> fragment;
  Owned<VkDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout> layout;
};

class BuiltInShaders {
 public:
  explicit BuiltInShaders(const Gpu& gpu);

  /// The fragment shader of that name in CMakeLists.txt, which covers its target and reads one
  /// texture.
  const Shaders& covering(const std::string& name);

  const Shaders fixed;
  const Shaders positions;  ///< For a draw whose fragments have no color to test or write.
  const Shaders idle;       ///< They read and write nothing.

 private:
  const Gpu& gpu_;
  std::map<std::string, Shaders> covering_;
};

}  // namespace touchstone::vulkan
