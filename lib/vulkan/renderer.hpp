// Draws a frame's passes, and reads their targets back.
#pragma once

#include <optional>

#include "core/thread_pool.hpp"
#include "touchstone/vulkan_device.hpp"
#include "vulkan/passes/pass_runner.hpp"

namespace touchstone::vulkan {

/// It holds all that frames leave on the GPU, but for held targets. After a call throws, it can
/// only be destroyed. Its frames are plain.
class Renderer {
 public:
  Renderer(Gpu& gpu, BuiltInShaders& shaders, GpuPrograms& programs, Pipelines& pipelines,
           ThreadPool& threads);

  /// Sets all of `rendering` but its warnings. `shown` is an RGBA8 target of the frame.
  void render(const Frame& frame, const TextureRef& shown, bool keep_depth, Rendering& rendering);
  /// What the last render() left in `shown`.
  Image shown_image();
  DrawCounts go_on(const Frame& frame, HeldTargets& held);
  TargetContents read(const TextureRef& target, const Box& box, HeldTargets& held);

  /// Of the last frame.
  [[nodiscard]] const VulkanStatistics& statistics() const { return statistics_; }

 private:
  /// `read` are the targets that must hold something afterward, drawn to or not.
  DrawCounts run(const Frame& frame, FrameTargets& targets, std::span<const TextureRef> read);
  template <typename Pixel>
  void read_back(const GpuImage& image, const Box& box, BasicImage<Pixel>& picture);
  void read_words(const GpuImage& image, const Box& box, std::span<std::uint32_t> words);
  void read_depth(const GpuImage& image, TexelFormat format, const Box& box, DepthImage& depth);

  GpuPrograms& programs_;
  ThreadPool& threads_;
  TextureStore textures_;
  Recorder recorder_;
  GeometryGatherer gatherer_;
  VulkanStatistics statistics_;
  const GpuImage* shown_ = nullptr;
};

}  // namespace touchstone::vulkan
