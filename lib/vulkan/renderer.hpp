// Draws a frame: puts its passes in order, runs them and reads the picture back.
#pragma once

#include <span>

#include "core/thread_pool.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/driver/stopwatch.hpp"
#include "vulkan/passes/pass_runner.hpp"

namespace touchstone::vulkan {

/// It holds all that frames leave on the GPU, but for held targets. After a call throws, it can
/// only be destroyed.
class Renderer {
 public:
  Renderer(Gpu& gpu, const Programs& programs, UserPrograms& user, Pipelines& pipelines,
           ThreadPool& threads);

  /// The frame has been checked, its user programs are prepared, and `settings` are effective.
  void render(const Frame& frame, const LookSettings& settings, bool keep_depth,
              Rendering& rendering);
  /// The last frame through its gamma ramp.
  Image ramped_image();
  /// The same as render() in the reference look, over `held` and with no picture to read back.
  /// Returns the count of dropped primitives.
  std::uint64_t go_on(const Frame& frame, HeldTargets& held);
  /// The pixels of a held target's image.
  TargetContents read(const GpuImage& image, const Box& box);

  /// Of the last frame.
  [[nodiscard]] const VulkanStatistics& statistics() const { return statistics_; }

 private:
  void begin_frame(const Frame& frame, const LookSettings& settings);
  [[nodiscard]] PassLook reference_look() const;
  ScenePass scene_look(const Frame& frame, const LookSettings& settings,
                       const FrameFormats& formats, FrameTargets& targets);
  GpuImage& draw_reflection(std::span<const Frame> faces, ScenePass pass, VkFormat format,
                            FrameTargets& targets);
  void run(const Stopwatch& since_begin);

  const Gpu& gpu_;
  const Programs& programs_;
  UserPrograms& user_;
  TextureStore textures_;
  Recorder recorder_;
  GeometryGatherer gatherer_;
  ScreenPasses screen_;

  // Of the present frame.
  VulkanStatistics statistics_;
  std::uint64_t dropped_ = 0;  ///< By the faces of the cube.
  GpuImage* shown_ = nullptr;  ///< What a screen shows, once `brightness_` has been applied.
  float brightness_ = 1;
};

}  // namespace touchstone::vulkan
