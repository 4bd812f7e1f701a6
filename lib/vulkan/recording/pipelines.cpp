#include "vulkan/recording/pipelines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "vulkan/driver/resources.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

// Up to the last that the pass has.
std::span<const VkFormat> colors_of(const PassFormat& format) {
  std::span<const VkFormat> colors = format.colors;
  while (!colors.empty() && colors.back() == VK_FORMAT_UNDEFINED) {
    colors = colors.first(colors.size() - 1);
  }
  return colors;
}

Owned<VkRenderPass> make_render_pass(const Gpu& gpu, const PassFormat& format,
                                     VkAttachmentLoadOp load) {
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](VkFormat of) {
    if (of == VK_FORMAT_UNDEFINED) return VkAttachmentReference{VK_ATTACHMENT_UNUSED, image_layout};
    attachments.push_back({.format = of,
                           .samples = static_cast<VkSampleCountFlagBits>(format.samples),
                           .loadOp = load,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .stencilLoadOp = load,
                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .initialLayout = image_layout,
                           .finalLayout = image_layout});
    return VkAttachmentReference{u32(attachments.size() - 1), image_layout};
  };
  std::vector<VkAttachmentReference> colors;
  for (const VkFormat color : colors_of(format)) colors.push_back(attach(color));
  gpu.check_limit("color targets in a pass", colors.size(), gpu.limits().maxColorAttachments);
  const auto depth = attach(format.depth);
  const VkSubpassDescription subpass{
      .colorAttachmentCount = u32(colors.size()),
      .pColorAttachments = colors.data(),
      .pDepthStencilAttachment = format.depth != VK_FORMAT_UNDEFINED ? &depth : nullptr};
  return gpu.create(gpu.vk().CreateRenderPass, gpu.vk().DestroyRenderPass,
                    {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                     .attachmentCount = u32(attachments.size()),
                     .pAttachments = attachments.data(),
                     .subpassCount = 1,
                     .pSubpasses = &subpass},
                    "making a render pass");
}

struct VertexLayout {
  std::vector<VkVertexInputBindingDescription> streams;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

VertexLayout vertex_layout(const Shaders& shaders) {
  if (shaders.input == VertexInput::none) return {};
  VertexLayout layout{{{0, sizeof(GpuVertex)}}, {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}}};
  if (shaders.input == VertexInput::fixed) {
    layout.attributes.insert(layout.attributes.end(),
                             {{1, 0, VK_FORMAT_R16G16B16A16_UNORM, offsetof(GpuVertex, color)},
                              {2, 0, VK_FORMAT_R16G16B16A16_UNORM, offsetof(GpuVertex, specular)},
                              {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(GpuVertex, uv)},
                              {4, 0, VK_FORMAT_R16G16_SINT, offsetof(GpuVertex, layers)}});
    return layout;
  }
  constexpr std::array formats{VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
                               VK_FORMAT_R32G32B32A32_UINT};
  const std::uint32_t words = position_words + shaders.varyings;
  layout.streams[0].stride = words * sizeof(float);
  for (std::uint32_t first = position_words; first < words; first += 4) {
    layout.attributes.push_back(
        {first / 4, 0, formats.at(std::min(words - first, 4U) - 1), u32(first * sizeof(float))});
  }
  return layout;
}

VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const Owned<VkShaderModule>& code,
                                      const VkSpecializationInfo* constants) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = code.get(),
          .pName = "main",
          .pSpecializationInfo = constants};
}

// Culling is done as triangles are assembled.
constexpr VkPipelineRasterizationStateCreateInfo rasterization{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .depthClampEnable = VK_TRUE,
    .frontFace = VK_FRONT_FACE_CLOCKWISE,
    .lineWidth = 1};

VkPipelineDepthStencilStateCreateInfo depth_and_stencil(const PipelineState& state) {
  const auto face = [](const StencilState& stencil) {
    return VkStencilOpState{stencil.fail, stencil.pass, stencil.depth_fail, stencil.compare};
  };
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = u32(state.depth_write || state.depth_test != VK_COMPARE_OP_ALWAYS),
          .depthWriteEnable = u32(state.depth_write),
          .depthCompareOp = state.depth_test,
          .stencilTestEnable = u32(state.front != StencilState{} || state.back != StencilState{}),
          .front = face(state.front),
          .back = face(state.back)};
}

std::vector<VkPipelineColorBlendAttachmentState> blending(const Gpu& gpu, const PassFormat& format,
                                                          const PipelineState& state) {
  std::vector<VkPipelineColorBlendAttachmentState> all;
  for (const VkFormat color : colors_of(format)) {
    const std::uint8_t channels = color != VK_FORMAT_UNDEFINED ? state.channels.at(all.size()) : 0;
    const bool blends =
        (state.blended >> all.size() & 1) != 0 && channels != 0 && !has_integers(color);
    gpu.require(!blends || gpu.supports(color, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT),
                "such a blend", fmt::format("blending of {}", name_of(color)));
    all.push_back({.blendEnable = u32(blends),
                   .srcColorBlendFactor = state.color.source,
                   .dstColorBlendFactor = state.color.destination,
                   .colorBlendOp = state.color.equation,
                   .srcAlphaBlendFactor = state.alpha.source,
                   .dstAlphaBlendFactor = state.alpha.destination,
                   .alphaBlendOp = state.alpha.equation,
                   .colorWriteMask = channels});
    if (all.back().blendEnable != all[0].blendEnable ||
        all.back().colorWriteMask != all[0].colorWriteMask) {
      gpu.require(&VkPhysicalDeviceFeatures::independentBlend,
                  "a draw that treats its targets differently", "independentBlend");
    }
  }
  return all;
}

VkPipelineMultisampleStateCreateInfo multisampling(const PassFormat& format,
                                                   const PipelineState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
          .rasterizationSamples = static_cast<VkSampleCountFlagBits>(format.samples),
          .pSampleMask = &state.sample_mask,
          .alphaToCoverageEnable =
              u32(format.samples > 1 && (state.features & feature::alpha_to_coverage) != 0)};
}

constexpr VkPipelineInputAssemblyStateCreateInfo triangle_list{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT,
                                    VK_DYNAMIC_STATE_SCISSOR,
                                    VK_DYNAMIC_STATE_BLEND_CONSTANTS,
                                    VK_DYNAMIC_STATE_STENCIL_REFERENCE,
                                    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
                                    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
constexpr VkPipelineDynamicStateCreateInfo set_by_commands{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = dynamic_states.size(),
    .pDynamicStates = dynamic_states.data()};
constexpr VkSpecializationMapEntry features_constant{0, 0, sizeof(std::uint32_t)};

}  // namespace

VkRenderPass Pipelines::render_pass(const PassFormat& format, VkAttachmentLoadOp load) {
  Owned<VkRenderPass>& pass = render_passes_[{format, load}];
  if (!pass) pass = make_render_pass(gpu_, format, load);
  return pass.get();
}

VkPipeline Pipelines::pipeline(const PassFormat& format, const PipelineState& state) {
  auto found = pipelines_.find({format, state});
  if (found == pipelines_.end()) {
    found = pipelines_.emplace(std::pair(format, state), build(format, state)).first;
    ++built_;
  }
  return found->second.get();
}

void Pipelines::release(const Shaders& shaders) {
  std::erase_if(pipelines_,
                [&](const auto& entry) { return entry.first.second.shaders == &shaders; });
}

Owned<VkPipeline> Pipelines::build(const PassFormat& format, const PipelineState& state) {
  const VkSpecializationInfo constants{1, &features_constant, sizeof state.features,
                                       &state.features};
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, state.shaders->vertex, nullptr),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, state.shaders->fragment, &constants)};
  const VertexLayout vertices = vertex_layout(*state.shaders);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = u32(vertices.streams.size()),
      .pVertexBindingDescriptions = vertices.streams.data(),
      .vertexAttributeDescriptionCount = u32(vertices.attributes.size()),
      .pVertexAttributeDescriptions = vertices.attributes.data()};
  const auto samples = multisampling(format, state);
  const auto depth = depth_and_stencil(state);
  const auto attachments = blending(gpu_, format, state);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .logicOpEnable = u32(state.logic_op != VK_LOGIC_OP_COPY),
      .logicOp = state.logic_op,
      .attachmentCount = u32(attachments.size()),
      .pAttachments = attachments.data()};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = state.shaders->fragment ? 2U : 1U,
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &triangle_list,
      .pViewportState = &one_viewport,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &samples,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &set_by_commands,
      .layout = state.shaders->layout.get(),
      .renderPass = render_pass(format, VK_ATTACHMENT_LOAD_OP_CLEAR)};
  VkPipeline pipeline = nullptr;
  const Api& vk = gpu_.vk();
  check(vk.CreateGraphicsPipelines(gpu_.handle(), cache_, 1, &info, nullptr, &pipeline),
        "building a pipeline");
  return {pipeline, {gpu_.handle(), vk.DestroyPipeline}};
}

}  // namespace touchstone::vulkan
