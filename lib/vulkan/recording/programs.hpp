// Pairs of shaders, and the built-in ones.
#pragma once

#include <cstdint>
#include <span>

#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

/// What a program's vertex stage reads.
enum class VertexInput : std::uint8_t {
  none,    ///< It makes its own triangle.
  scene,   ///< GpuVertex and SurfacePoint.
  caster,  ///< A position. Its depth is biased.
};

struct ProgramCode {
  VertexInput input = VertexInput::none;
  std::span<const std::uint32_t> vertex{};  ///< SPIR-V.
  std::span<const std::uint32_t> fragment{};
  bool fills_target = false;  ///< It is known to write every pixel; a user's may discard some.
};

ProgramCode scene_code();
ProgramCode screen_code();
ProgramCode shadow_code();
ProgramCode depth_copy_code(bool multisampled);

struct Program {
  Program(const Gpu& gpu, const ProgramCode& code);

  VertexInput input;
  bool fills_target;
  Owned<VkShaderModule> vertex;
  Owned<VkShaderModule> fragment;
};

struct Programs {
  explicit Programs(const Gpu& gpu);

  Program scene;
  Program screen;
  Program shadow;
  Program depth_copy;
  Program multisampled_depth_copy;
  Program box_mip;
  Program idle;  ///< Reads and writes nothing.
};

}  // namespace touchstone::vulkan
