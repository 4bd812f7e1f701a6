// Records the post effects of one frame.
#pragma once

#include <array>
#include <vector>

#include "vulkan/looks/screen_passes.hpp"
#include "vulkan/user/device/user_programs.hpp"

namespace touchstone::vulkan {

/// Effects take turns to draw into two images. Each result is one of those, or the picture given.
class EffectChain {
 public:
  /// `scene` is the finished one, before effects and overlay.
  EffectChain(Recorder& recorder, UserPrograms& user, const FrameFormats& formats, GpuImage& scene);

  /// The picture to draw the overlay on; never the scene itself, if later effects will read that.
  GpuImage& before_overlay(ScreenPasses& screen, bool has_overlay);
  GpuImage& after_overlay(GpuImage& picture) { return run(late_, picture); }

 private:
  GpuImage& run(const std::vector<ActiveEffect>& effects, GpuImage& picture);

  Recorder& recorder_;
  GpuImage& scene_;
  float seconds_;
  VkColorComponentFlags channels_;
  std::vector<ActiveEffect> early_;
  std::vector<ActiveEffect> late_;
  std::array<GpuImage*, 2> pair_{};
};

}  // namespace touchstone::vulkan
