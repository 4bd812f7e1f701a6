#include "vulkan/recording/pipelines.hpp"

#include <array>
#include <cstddef>

#include "vulkan/driver/resources.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {
namespace {

Owned<VkDescriptorSetLayout> make_set_layout(const Gpu& gpu, std::uint32_t set) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t binding = 0; binding < binding_counts.at(set); ++binding) {
    bindings.push_back({.binding = binding,
                        .descriptorType = set == texture_set
                                              ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                              : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                        .descriptorCount = 1,
                        .stageFlags = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  return gpu.create(gpu.vk().CreateDescriptorSetLayout, gpu.vk().DestroyDescriptorSetLayout,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                     .bindingCount = u32(bindings.size()),
                     .pBindings = bindings.data()},
                    "making a descriptor layout");
}

Owned<VkRenderPass> make_render_pass(const Gpu& gpu, const PassFormat& format,
                                     VkAttachmentLoadOp load) {
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](VkFormat of, int samples, VkAttachmentLoadOp first) {
    if (of == VK_FORMAT_UNDEFINED) return VkAttachmentReference{VK_ATTACHMENT_UNUSED, image_layout};
    attachments.push_back({.format = of,
                           .samples = static_cast<VkSampleCountFlagBits>(samples),
                           .loadOp = first,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .stencilLoadOp = first,
                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .initialLayout = image_layout,
                           .finalLayout = image_layout});
    return VkAttachmentReference{u32(attachments.size() - 1), image_layout};
  };
  const auto color = attach(format.color, format.samples, load);
  const auto depth = attach(format.depth, format.samples, load);
  const auto resolved = attach(format.samples > 1 ? format.color : VK_FORMAT_UNDEFINED, 1,
                               VK_ATTACHMENT_LOAD_OP_DONT_CARE);
  const VkSubpassDescription subpass{
      .colorAttachmentCount = u32(format.color != VK_FORMAT_UNDEFINED),
      .pColorAttachments = &color,
      .pResolveAttachments = resolved.attachment != VK_ATTACHMENT_UNUSED ? &resolved : nullptr,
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

VertexLayout vertex_layout(const PipelineState& state) {
  if (state.program->input == VertexInput::none) return {};
  if (state.program->input == VertexInput::caster) {
    return {{{0, sizeof(Float3)}}, {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}}};
  }
  // Draws that have no surface all read the first point, as their one instance's.
  const VkVertexInputRate rate = (state.features & feature::surface) != 0
                                     ? VK_VERTEX_INPUT_RATE_VERTEX
                                     : VK_VERTEX_INPUT_RATE_INSTANCE;
  return {{{0, sizeof(GpuVertex)}, {1, sizeof(SurfacePoint), rate}},
          {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(GpuVertex, x)},
           {1, 0, VK_FORMAT_R16G16B16A16_UNORM, offsetof(GpuVertex, color)},
           {2, 0, VK_FORMAT_R16G16B16A16_UNORM, offsetof(GpuVertex, specular)},
           {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(GpuVertex, uv)},
           {4, 0, VK_FORMAT_R16G16_SINT, offsetof(GpuVertex, layers)},
           {5, 1, VK_FORMAT_R32G32B32_SFLOAT, offsetof(SurfacePoint, position)},
           {6, 1, VK_FORMAT_R32G32B32_SFLOAT, offsetof(SurfacePoint, normal)},
           {7, 1, VK_FORMAT_B8G8R8A8_UNORM, offsetof(SurfacePoint, tint)}}};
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
VkPipelineRasterizationStateCreateInfo rasterization(const PipelineState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = VK_TRUE,
          .frontFace = VK_FRONT_FACE_CLOCKWISE,
          .depthBiasEnable = u32(state.program->input == VertexInput::caster),
          .depthBiasConstantFactor = 1,
          .depthBiasSlopeFactor = 1.5F,
          .lineWidth = 1};
}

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

VkPipelineColorBlendAttachmentState blending(const PipelineState& state) {
  return {.blendEnable = u32(state.color != BlendState{} || state.alpha != BlendState{}),
          .srcColorBlendFactor = state.color.source,
          .dstColorBlendFactor = state.color.destination,
          .colorBlendOp = state.color.equation,
          .srcAlphaBlendFactor = state.alpha.source,
          .dstAlphaBlendFactor = state.alpha.destination,
          .alphaBlendOp = state.alpha.equation,
          .colorWriteMask = state.channels};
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

Pipelines::Pipelines(const Gpu& gpu, VkPipelineCache cache) : gpu_(gpu), cache_(cache) {
  const Api& vk = gpu.vk();
  std::vector<VkDescriptorSetLayout> sets;
  for (std::uint32_t set = 0; set < binding_counts.size(); ++set) {
    sets.push_back(set_layouts_.emplace_back(make_set_layout(gpu, set)).get());
  }
  layout_ = gpu.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                        .setLayoutCount = u32(sets.size()),
                        .pSetLayouts = sets.data()},
                       "making the pipeline layout");
}

VkRenderPass Pipelines::render_pass(const PassFormat& format, VkAttachmentLoadOp load) {
  Owned<VkRenderPass>& pass = render_passes_[{format, load}];
  if (!pass) pass = make_render_pass(gpu_, format, load);
  return pass.get();
}

VkPipeline Pipelines::pipeline(const PassFormat& format, const PipelineState& state) {
  auto found = pipelines_.find({format, state});
  if (found == pipelines_.end()) {
    found = pipelines_.emplace(std::pair(format, state), build(format, state)).first;
  }
  return found->second.get();
}

void Pipelines::release(const Program& program) {
  std::erase_if(pipelines_,
                [&](const auto& entry) { return entry.first.second.program == &program; });
}

Owned<VkPipeline> Pipelines::build(const PassFormat& format, const PipelineState& state) {
  const VkSpecializationInfo constants{1, &features_constant, sizeof state.features,
                                       &state.features};
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, state.program->vertex, nullptr),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, state.program->fragment, &constants)};
  const VertexLayout vertices = vertex_layout(state);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = u32(vertices.streams.size()),
      .pVertexBindingDescriptions = vertices.streams.data(),
      .vertexAttributeDescriptionCount = u32(vertices.attributes.size()),
      .pVertexAttributeDescriptions = vertices.attributes.data()};
  const auto raster = rasterization(state);
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(format.samples)};
  const auto depth = depth_and_stencil(state);
  const auto attachment = blending(state);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .logicOpEnable = u32(state.logic_op != VK_LOGIC_OP_COPY),
      .logicOp = state.logic_op,
      .attachmentCount = u32(format.color != VK_FORMAT_UNDEFINED),
      .pAttachments = &attachment};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = u32(stages.size()),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &triangle_list,
      .pViewportState = &one_viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &set_by_commands,
      .layout = layout(),
      .renderPass = render_pass(format, VK_ATTACHMENT_LOAD_OP_CLEAR)};
  VkPipeline pipeline = nullptr;
  const Api& vk = gpu_.vk();
  check(vk.CreateGraphicsPipelines(gpu_.handle(), cache_, 1, &info, nullptr, &pipeline),
        "building a pipeline");
  return {pipeline, {gpu_.handle(), vk.DestroyPipeline}};
}

}  // namespace touchstone::vulkan
