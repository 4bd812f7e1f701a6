// A draw's tests and blending, in Vulkan's terms.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "core/resolved_state.hpp"
#include "vulkan/recording/shader_interface.hpp"
#include "vulkan/recording/shaders.hpp"

namespace touchstone::vulkan {

inline constexpr std::uint8_t all_channels = 0xF;

struct BlendState {
  VkBlendFactor source = VK_BLEND_FACTOR_ONE;
  VkBlendFactor destination = VK_BLEND_FACTOR_ZERO;
  VkBlendOp equation = VK_BLEND_OP_ADD;

  friend auto operator<=>(const BlendState&, const BlendState&) = default;
};

/// The stencil test of one face, less its reference and masks.
struct StencilState {
  VkStencilOp fail = VK_STENCIL_OP_KEEP;
  VkStencilOp pass = VK_STENCIL_OP_KEEP;
  VkStencilOp depth_fail = VK_STENCIL_OP_KEEP;
  VkCompareOp compare = VK_COMPARE_OP_ALWAYS;

  friend auto operator<=>(const StencilState&, const StencilState&) = default;
};

/// What a draw fixes in its pipeline. The defaults overwrite the first attachment.
struct PipelineState {
  const Shaders* shaders = nullptr;
  Features features = 0;
  VkCompareOp depth_test = VK_COMPARE_OP_ALWAYS;
  bool depth_write = false;
  StencilState front{};  ///< For triangles that run clockwise.
  StencilState back{};
  BlendState color{};
  BlendState alpha{};
  VkLogicOp logic_op = VK_LOGIC_OP_COPY;
  /// For each color attachment. Those that are not written have no channels.
  std::array<std::uint8_t, max_color_targets> channels{all_channels};
  std::uint8_t blended = 0;  ///< Bit i is set if attachment i may be blended.
  VkSampleMask sample_mask = 0xFF;

  friend auto operator<=>(const PipelineState&, const PipelineState&) = default;
};

/// The numbers that are set by commands, so that new ones cost no pipeline.
struct DynamicState {
  struct Face {
    std::uint8_t reference = 0;
    std::uint8_t read_mask = 0;
    std::uint8_t write_mask = 0;

    friend bool operator==(const Face&, const Face&) = default;
  };

  Face front{};
  Face back{};
  std::array<float, 4> blend_constant{};

  friend bool operator==(const DynamicState&, const DynamicState&) = default;
};

VkCompareOp compare_op(Compare compare);

/// The colors that a fragment shader gives.
struct Outputs {
  std::uint32_t locations = 1;  ///< As bits.
  bool has_second = false;      ///< At location 0, for blending.
};

/// `resolved` is of `state`. States that have the same effect compare equal. It has no shaders yet,
/// and covers every sample.
PipelineState pipeline_state(const State& state, const ResolvedState& resolved,
                             Outputs outputs = {});
DynamicState dynamic_state(const State& state, const ResolvedState& resolved,
                           const RenderPass& pass);

}  // namespace touchstone::vulkan
