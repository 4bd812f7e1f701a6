// GPUs with less than ours. A loader of our own stands before the driver, and hides what it has.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "like_software.hpp"
#include "touchstone/shader_compiler.hpp"
#include "touchstone/verify.hpp"
#include "vulkan/device.hpp"

namespace touchstone::limits_test {

using testing::HasSubstr;

constexpr std::uint32_t most_index = 16383;
constexpr int viewport_side = 256;

struct Driver {
  VkInstance instance = nullptr;
  int vertex_bases = 0;
  int zero_strides = 0;
  bool enabled_the_subset = false;
};

Driver& driver() {
  static Driver state;
  return state;
}

#define REAL(name) reinterpret_cast<PFN_##name>(vulkan::system_loader()(driver().instance, #name))

VKAPI_ATTR void VKAPI_CALL properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* found) {
  REAL(vkGetPhysicalDeviceProperties2)(device, found);
  VkPhysicalDeviceLimits& limits = found->properties.limits;
  limits.maxDrawIndexedIndexValue = most_index;
  limits.maxViewportDimensions[1] = viewport_side + 100;
  limits.subPixelPrecisionBits = 4;
}

VKAPI_ATTR void VKAPI_CALL features(VkPhysicalDevice device, VkPhysicalDeviceFeatures* found) {
  REAL(vkGetPhysicalDeviceFeatures)(device, found);
  found->logicOp = found->occlusionQueryPrecise = VK_FALSE;
}

// The driver does not know the subset's features, and so leaves them all off.
VKAPI_ATTR VkResult VKAPI_CALL extensions(VkPhysicalDevice device, const char* layer,
                                          std::uint32_t* count, VkExtensionProperties* found) {
  const VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, found);
  if (found != nullptr) {
    *std::find_if(found, found + *count, [](const VkExtensionProperties& extension) {
      return std::string_view(extension.extensionName) != VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME;
    }) = {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
  }
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* host, VkDevice* device) {
  // The subset's name is the last, and its features come first.
  const auto* first = static_cast<const VkBaseInStructure*>(info->pNext);
  VkDeviceCreateInfo plain = *info;
  driver().enabled_the_subset =
      first->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR &&
      std::string_view(plain.ppEnabledExtensionNames[--plain.enabledExtensionCount]) ==
          VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
  plain.pNext = first->pNext;
  return REAL(vkCreateDevice)(gpu, &plain, host, device);
}

VKAPI_ATTR VkResult VKAPI_CALL build(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                     const VkGraphicsPipelineCreateInfo* info,
                                     const VkAllocationCallbacks* host, VkPipeline* made) {
  const auto& input = *info->pVertexInputState;
  for (const auto& stream :
       std::span(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount)) {
    driver().zero_strides += stream.stride == 0 ? 1 : 0;
  }
  return REAL(vkCreateGraphicsPipelines)(device, cache, count, info, host, made);
}

VKAPI_ATTR void VKAPI_CALL bind_vertices(VkCommandBuffer commands, std::uint32_t first,
                                         std::uint32_t count, const VkBuffer* buffers,
                                         const VkDeviceSize* offsets) {
  ++driver().vertex_bases;
  REAL(vkCmdBindVertexBuffers)(commands, first, count, buffers, offsets);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lesser_loader(VkInstance instance, const char* name) {
  driver().instance = instance;
  const auto any = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  const std::string_view wanted = name;
  if (wanted == "vkGetPhysicalDeviceProperties2") return any(properties);
  if (wanted == "vkGetPhysicalDeviceFeatures") return any(features);
  if (wanted == "vkEnumerateDeviceExtensionProperties") return any(extensions);
  if (wanted == "vkCreateDevice") return any(create_device);
  if (wanted == "vkCreateGraphicsPipelines") return any(build);
  if (wanted == "vkCmdBindVertexBuffers") return any(bind_vertices);
  return vulkan::system_loader()(instance, name);
}

class LesserGpu : public LikeSoftware {
 protected:
  void SetUp() override {
    LikeSoftware::SetUp();
    driver() = {};
    if (gpu) gpu = vulkan::make_device(test_options(), lesser_loader);
  }

  std::string refusal(const State& state) {
    return error_of([&] { pixel({whole({4, 4}, opaque_white, state)}); });
  }
};

TEST_F(LesserGpu, IndicesStayWithinItsLimit) {
  const Size size{250, 250};
  Draw mesh = RandomDraws(1, size).jittered_mesh(1.2, 0xFF010101);
  mesh.state.blend = blend::add;
  EXPECT_TRUE(same_pixels(Image(size, gray(1)), draw(size, {mesh})));
  EXPECT_GT(driver().vertex_bases, static_cast<int>(mesh.vertices.size() / (most_index + 1)));
  EXPECT_GT(mesh.vertices.size(), 2 * most_index);
}

TEST_F(LesserGpu, ItsProfileAllowsForItsViewport) {
  EXPECT_EQ(gpu->profile().viewport_side, viewport_side);
  const Size size{240, 200};
  std::vector<Vertex> corners =
      RandomDraws(2, size).triangles({.shape = Shape::large, .count = 40});
  for (Vertex& corner : corners)
    corner = {.x = 5 * corner.x - 480, .y = corner.y, .color = 0xFF050505};
  const Frame frame = frame_of(size, {Draw{.state = {.blend = blend::add}, .vertices = corners}});
  const Image image = gpu->render(frame).image;
  EXPECT_TRUE(verify(frame, image, {gpu->profile()}).passed);
  EXPECT_FALSE(verify(frame, image, {load_profile("vulkan")}).passed);
  EXPECT_THAT(error_of([&] { draw({257, 1}, {}); }), HasSubstr("at most 256 pixels a side"));
}

TEST_F(LesserGpu, UsesNothingThatThePortabilitySubsetLeavesOut) {
  EXPECT_EQ(pixel({whole({4, 4}, gray(9))}), gray(9));
  EXPECT_TRUE(driver().enabled_the_subset);
  EXPECT_EQ(driver().zero_strides, 0);
}

TEST_F(LesserGpu, AStateThatItLacksIsAnErrorThatNamesTheFeature) {
  EXPECT_THAT(refusal({.logic_op = LogicOp::invert}), HasSubstr("feature logicOp"));
  EXPECT_THAT(refusal({.counted = true}), HasSubstr("draw 0: counted needs"));
  EXPECT_THAT(refusal({.blend = {BlendFactor::constant_alpha}}),
              HasSubstr("constantAlphaColorBlendFactors"));
  EXPECT_THAT(refusal({.stencil_back = Stencil{.reference = 1}}),
              HasSubstr("separateStencilMaskRef"));
  EXPECT_EQ(refusal({.stencil_back = Stencil{.pass = StencilOp::invert}}), "(no error)");
}

TEST_F(LesserGpu, SoIsASamplerThatItLacks) {
  if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  Draw comparing = whole({4, 4});
  comparing.program = WithPrograms::fragment(R"(
      layout(binding = 0) uniform sampler2DShadow t;
      void main() { result = vec4(texture(t, vec3(0))); })");
  comparing.program.set_texture("t", Texture::depth_target({1, 1}));
  EXPECT_THAT(error_of([&] { pixel({comparing}); }),
              HasSubstr("draw 0: test.frag: a shadow sampler needs"));
}

}  // namespace touchstone::limits_test
