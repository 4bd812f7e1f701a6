// What happens when the driver fails or lacks something. A loader of our own stands before it.
#include <gmock/gmock.h>

#include <string_view>

#include "on_gpu.hpp"
#include "touchstone/compressed.hpp"
#include "vulkan/device.hpp"

namespace touchstone::failure_test {

using testing::HasSubstr;
using VulkanFailure = OnGpu;

struct Driver {
  PFN_vkAllocateMemory allocate = nullptr;
  PFN_vkQueueSubmit submit = nullptr;
  PFN_vkCreateGraphicsPipelines build = nullptr;
  PFN_vkGetPhysicalDeviceFeatures features = nullptr;
  PFN_vkGetPhysicalDeviceFormatProperties format_properties = nullptr;
  int allocations_left = -1;  // Negative for any number.
  bool lost = false;
  bool builds_pipelines = true;
  bool has_block_compression = true;
  VkFormat missing_format = VK_FORMAT_UNDEFINED;
};

Driver& driver() {
  static Driver state;
  return state;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* host, VkDeviceMemory* memory) {
  if (driver().allocations_left-- == 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return driver().allocate(device, info, host, memory);
}

VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos,
                                      VkFence fence) {
  return driver().lost ? VK_ERROR_DEVICE_LOST : driver().submit(queue, count, infos, fence);
}

VKAPI_ATTR VkResult VKAPI_CALL build(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                     const VkGraphicsPipelineCreateInfo* infos,
                                     const VkAllocationCallbacks* host, VkPipeline* pipelines) {
  if (!driver().builds_pipelines) return VK_ERROR_OUT_OF_HOST_MEMORY;
  return driver().build(device, cache, count, infos, host, pipelines);
}

VKAPI_ATTR void VKAPI_CALL features(VkPhysicalDevice device, VkPhysicalDeviceFeatures* found) {
  driver().features(device, found);
  if (!driver().has_block_compression) found->textureCompressionBC = VK_FALSE;
}

VKAPI_ATTR void VKAPI_CALL format_properties(VkPhysicalDevice device, VkFormat format,
                                             VkFormatProperties* found) {
  driver().format_properties(device, format, found);
  if (format == driver().missing_format) *found = {};
}

template <typename Function>
PFN_vkVoidFunction intercept(PFN_vkVoidFunction real, Function& keep, Function replacement) {
  keep = reinterpret_cast<Function>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL failing_loader(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction real = vulkan::system_loader()(instance, name);
  const std::string_view wanted = name;
  if (wanted == "vkAllocateMemory") return intercept(real, driver().allocate, allocate);
  if (wanted == "vkQueueSubmit") return intercept(real, driver().submit, submit);
  if (wanted == "vkCreateGraphicsPipelines") return intercept(real, driver().build, build);
  if (wanted == "vkGetPhysicalDeviceFeatures") return intercept(real, driver().features, features);
  if (wanted == "vkGetPhysicalDeviceFormatProperties") {
    return intercept(real, driver().format_properties, format_properties);
  }
  return real;
}

VKAPI_ATTR void VKAPI_CALL skip_scissor(VkCommandBuffer /*commands*/, std::uint32_t /*first*/,
                                        std::uint32_t /*count*/, const VkRect2D* /*scissors*/) {}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL careless_loader(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkCmdSetScissor") return reinterpret_cast<PFN_vkVoidFunction>(skip_scissor);
  return vulkan::system_loader()(instance, name);
}

Frame textured_frame() {
  return frame_of({4, 4}, {whole({4, 4}, opaque_white, {solid(gray(90))})});
}

TEST_F(VulkanFailure, RunningOutOfMemoryAnywhereIsAnErrorThatTheNextFrameSurvives) {
  driver() = {};
  gpu = vulkan::make_device(test_options(), failing_loader);
  const Frame frame = textured_frame();
  int failures = 0;
  for (;; ++failures) {
    driver().allocations_left = failures;
    const std::string error = error_of([&] { gpu->render(frame); });
    if (error == "(no error)") break;
    ASSERT_THAT(error, HasSubstr("the GPU ran out of memory"));
    EXPECT_THAT(error_of([&] { (void)gpu->ramped_image(); }), HasSubstr("no frame"));
  }
  EXPECT_GE(failures, 8);
  driver().allocations_left = -1;
  EXPECT_TRUE(same_pixels(Image({4, 4}, gray(90)), gpu->render(frame).image));
}

TEST_F(VulkanFailure, AFrameThatFailsLeavesHeldTargetsAsTheyWere) {
  driver() = {};
  gpu = vulkan::make_device(test_options(), failing_loader);
  const RenderPass window{.color = Texture::color_target({4, 4})};
  gpu->go_on(FrameBuilder::onto(window).clear({.color = gray(7)}).finish());
  const Frame frame = FrameBuilder::onto(window)
                          .draw(whole({4, 4}, gray(1), {.blend = blend::add}))
                          .begin_pass({.color = Texture::color_target({8, 8})})
                          .draw(whole({8, 8}, opaque_white, {solid(gray(90))}))
                          .finish();
  int failures = 0;
  for (;; ++failures) {
    driver().allocations_left = failures;
    const std::string error = error_of([&] { gpu->go_on(frame); });
    if (error == "(no error)") break;
    ASSERT_THAT(error, HasSubstr("the GPU ran out of memory"));
  }
  EXPECT_GE(failures, 3);
  driver().allocations_left = -1;
  EXPECT_EQ(gpu->read(window.color).color, Image({4, 4}, gray(8)));
}

TEST_F(VulkanFailure, ALostGpuIsAnErrorFromThenOn) {
  driver() = {};
  gpu = vulkan::make_device(test_options(), failing_loader);
  gpu->render(textured_frame());
  driver().lost = true;
  EXPECT_THAT(error_of([&] { gpu->render(textured_frame()); }), HasSubstr("the GPU was lost"));
  driver().lost = false;
  EXPECT_THAT(error_of([&] { gpu->render(textured_frame()); }), HasSubstr("make a new device"));
}

// The levels disagree with the blocks, which are all zero, to show which the GPU was given.
TEST_F(VulkanFailure, AGpuWithoutAFormatGetsTheDecodedLevels) {
  const auto drawn = [&](BlockFormat format) {
    const Size size{4, 4};
    const BlockChain zeros{format, size, {std::vector<std::uint8_t>(level_bytes(format, size))}};
    const TextureRef texture =
        Texture::from_levels({Image(size, gray(90))}, std::make_shared<BlockChain>(zeros));
    return pixel({whole(size, opaque_white, {texture})});
  };
  using enum BlockFormat;
  driver() = {.has_block_compression = false};
  gpu = vulkan::make_device(test_options(), failing_loader);
  for (const BlockFormat format : {bc1, bc1_opaque, bc2, bc3, bc5, bc7}) {
    EXPECT_EQ(drawn(format), gray(90)) << static_cast<int>(format);
  }
  EXPECT_EQ(drawn(rg16), opaque_black);
  driver().missing_format = VK_FORMAT_R16G16_UNORM;
  EXPECT_EQ(drawn(rg16), gray(90));
}

TEST_F(VulkanFailure, APipelineThatTheDriverCannotBuildFailsOnlyThatFrame) {
  driver() = {.builds_pipelines = false};
  gpu = vulkan::make_device(test_options(), failing_loader);
  EXPECT_EQ(error_of([&] { gpu->render(textured_frame()); }),
            "Vulkan: the driver ran out of memory while building a pipeline");
  driver().builds_pipelines = true;
  EXPECT_EQ(gpu->render(textured_frame()).image.at(1, 1), gray(90));
}

TEST_F(VulkanFailure, AValidationMessageFailsTheFrame) {
  int heard = 0;
  VulkanOptions options = test_options();
  options.on_validation_message = [&](std::string_view /*message*/) { ++heard; };
  const auto careless = vulkan::make_device(options, careless_loader);
  EXPECT_THAT(error_of([&] { careless->render(textured_frame()); }),
              HasSubstr("validation message"));
  EXPECT_GT(heard, 0);
}

}  // namespace touchstone::failure_test
