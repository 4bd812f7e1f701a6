// Draws a frame: puts its passes in order, runs them and reads the picture back.
#pragma once

#include <span>

#include "core/thread_pool.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/frame_formats.hpp"
#include "vulkan/geometry.hpp"
#include "vulkan/scene_pass.hpp"
#include "vulkan/screen_passes.hpp"
#include "vulkan/texture_store.hpp"

namespace touchstone::vulkan {

/// It holds all that frames leave on the GPU. After a call throws, it can only be destroyed.
class Renderer {
 public:
  Renderer(Gpu& gpu, const Programs& programs, UserPrograms& user, Pipelines& pipelines,
           ThreadPool& threads);

  /// The frame has been checked, its user programs are prepared, and `settings` are effective.
  VulkanStatistics render(const Frame& frame, const LookSettings& settings, bool keep_depth,
                          Rendering& rendering);
  /// The last frame through its gamma ramp.
  Image ramped_image();

 private:
  void upload_textures(const Frame& frame, const LookSettings& settings);
  ScenePass scene_pass(const Frame& frame, const LookSettings& settings,
                       const FrameFormats& formats);
  GpuImage& draw_reflection(std::span<const Frame> faces, ScenePass pass, VkFormat format);
  void draw(const ScenePass& pass, std::span<const Command> commands);

  const Gpu& gpu_;
  const Programs& programs_;
  UserPrograms& user_;
  TextureStore textures_;
  Recorder recorder_;
  GeometryGatherer gatherer_;
  ScreenPasses screen_;

  // Of the present frame.
  VulkanStatistics statistics_;
  std::uint64_t dropped_ = 0;
  GpuImage* shown_ = nullptr;  ///< What a screen shows, once `brightness_` has been applied.
  float brightness_ = 1;
};

}  // namespace touchstone::vulkan
