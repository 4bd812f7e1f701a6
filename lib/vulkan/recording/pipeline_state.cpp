#include "vulkan/recording/pipeline_state.hpp"

#include <array>

#include "core/state_tables.hpp"

namespace touchstone::vulkan {
namespace {

// These enums of ours are in Vulkan's order.
static_assert(u32(StencilOp::decrement_wrap) == VK_STENCIL_OP_DECREMENT_AND_WRAP);
static_assert(u32(BlendEquation::max) == VK_BLEND_OP_MAX);
static_assert(u32(LogicOp::set) == VK_LOGIC_OP_SET);

// VkBlendFactor lists each of these and then its inverse.
VkBlendFactor blend_factor(BlendFactor factor) {
  constexpr std::array operands{VK_BLEND_FACTOR_ZERO,           VK_BLEND_FACTOR_SRC_COLOR,
                                VK_BLEND_FACTOR_SRC_ALPHA,      VK_BLEND_FACTOR_DST_COLOR,
                                VK_BLEND_FACTOR_DST_ALPHA,      VK_BLEND_FACTOR_CONSTANT_COLOR,
                                VK_BLEND_FACTOR_CONSTANT_ALPHA, VK_BLEND_FACTOR_SRC_ALPHA_SATURATE};
  const auto [operand, inverted] = term(factor);
  return static_cast<VkBlendFactor>(operands.at(u32(operand)) + u32(inverted));
}

// The same of the second color, if it is of the first.
VkBlendFactor of_second(VkBlendFactor factor) {
  constexpr std::array<std::array<VkBlendFactor, 2>, 4> twins{
      {{VK_BLEND_FACTOR_SRC_COLOR, VK_BLEND_FACTOR_SRC1_COLOR},
       {VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR},
       {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_SRC1_ALPHA},
       {VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA}}};
  for (const auto& [first, second] : twins) {
    if (factor == first) return second;
  }
  return factor;
}

BlendState blend_state(const Blend& blend, Outputs outputs, Features& features) {
  const auto factor = [&](BlendFactor given, bool reads_second) {
    const VkBlendFactor first = blend_factor(given);
    if (!reads_second || !outputs.has_second || of_second(first) == first) return first;
    features |= feature::second_color;
    return of_second(first);
  };
  return {factor(blend.source, blend.source_reads_second),
          factor(blend.destination, blend.destination_reads_second),
          static_cast<VkBlendOp>(blend.equation)};
}

StencilState stencil_state(const Stencil& stencil) {
  return {static_cast<VkStencilOp>(stencil.fail), static_cast<VkStencilOp>(stencil.pass),
          static_cast<VkStencilOp>(stencil.depth_fail), compare_op(stencil.compare)};
}

DynamicState::Face face(const Stencil& stencil) {
  return {stencil.reference, stencil.read_mask, stencil.write_mask};
}

}  // namespace

// VkCompareOp is a bit for each ordering that passes.
VkCompareOp compare_op(Compare compare) {
  const Orderings passes = passing(compare);
  return static_cast<VkCompareOp>(u32(passes.less) | u32(passes.equal) << 1 |
                                  u32(passes.greater) << 2);
}

PipelineState pipeline_state(const State& state, const ResolvedState& resolved, Outputs outputs) {
  PipelineState pipeline{.depth_test = compare_op(state.depth_test),
                         .depth_write = state.depth_write,
                         .front = stencil_state(resolved.front_stencil),
                         .back = stencil_state(resolved.back_stencil),
                         .channels = {}};
  if (resolved.write_mask == 0) return pipeline;
  const ColorMask& mask = state.color_mask;
  pipeline.color = blend_state(resolved.color_blend, outputs, pipeline.features);
  if (mask.a) pipeline.alpha = blend_state(resolved.alpha_blend, outputs, pipeline.features);
  pipeline.logic_op = static_cast<VkLogicOp>(state.logic_op.value_or(LogicOp::copy));
  const TargetBits& bits = state.targets;
  for (std::size_t i = 0; i < max_color_targets; ++i) {
    if ((outputs.locations >> i & 1) == 0) continue;
    const auto has = [&](bool channel, std::uint32_t targets) {
      return u32(channel) & targets >> i;
    };
    pipeline.channels[i] =
        static_cast<std::uint8_t>(has(mask.r, bits.r) | has(mask.g, bits.g) << 1 |
                                  has(mask.b, bits.b) << 2 | has(mask.a, bits.a) << 3);
  }
  if (pipeline.color != BlendState{} || pipeline.alpha != BlendState{})
    pipeline.blended = bits.blend;
  return pipeline;
}

DynamicState dynamic_state(const State& state, const ResolvedState& resolved,
                           const RenderPass& pass) {
  // Several targets share one constant, which the GPU clamps for each.
  const TexelFormat format =
      pass.color && pass.more_colors.empty() ? pass.color->format() : TexelFormat::rgba32f;
  return {face(resolved.front_stencil), face(resolved.back_stencil),
          blend_channels(state.blend_constant, format)};
}

}  // namespace touchstone::vulkan
