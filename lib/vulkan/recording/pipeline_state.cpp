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

BlendState blend_state(const Blend& blend) {
  return {blend_factor(blend.source), blend_factor(blend.destination),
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

PipelineState pipeline_state(const State& state, const ResolvedState& resolved) {
  PipelineState pipeline{.depth_test = compare_op(state.depth_test),
                         .depth_write = state.depth_write,
                         .front = stencil_state(resolved.front_stencil),
                         .back = stencil_state(resolved.back_stencil),
                         .channels = 0};
  if (resolved.write_mask == 0) return pipeline;
  const ColorMask& mask = state.color_mask;
  pipeline.color = blend_state(resolved.color_blend);
  if (mask.a) pipeline.alpha = blend_state(resolved.alpha_blend);
  pipeline.logic_op = static_cast<VkLogicOp>(state.logic_op.value_or(LogicOp::copy));
  pipeline.channels = u32(mask.r) | u32(mask.g) << 1 | u32(mask.b) << 2 | u32(mask.a) << 3;
  return pipeline;
}

DynamicState dynamic_state(const State& state, const ResolvedState& resolved) {
  return {face(resolved.front_stencil), face(resolved.back_stencil), state.blend_constant};
}

}  // namespace touchstone::vulkan
