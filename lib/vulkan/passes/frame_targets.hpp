// The images that stand for a frame's targets while its passes are recorded.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "vulkan/looks/frame_formats.hpp"
#include "vulkan/looks/screen_passes.hpp"
#include "vulkan/passes/held_targets.hpp"

namespace touchstone::vulkan {

/// The *scene's* targets are the picture, and each depth target that a pass uses with it. They have
/// the look's formats, size and samples. Every call is made outside a render pass.
class FrameTargets {
 public:
  /// Without `held`, every target starts fresh.
  FrameTargets(Recorder& recorder, ScreenPasses& screen, const Frame& frame,
               const FrameFormats& formats, HeldTargets* held);

  /// Whether the pass draws the picture, or only a depth target of the scene.
  [[nodiscard]] bool is_of_scene(const RenderPass& pass) const;
  /// Of a target of that kind and size in such a pass.
  [[nodiscard]] ImageShape shape(TextureKind kind, Size size, bool of_scene) const;

  TargetImage& image(const TextureRef& target);
  /// What a pass draws into for that one target.
  Attachments attachments(const TextureRef& target);
  /// The same, given its starting value if it is fresh.
  Attachments filled(const TextureRef& target);
  /// What a color target holds, as RGBA8 of its own size, with its mips.
  GpuImage& texture(const TextureRef& target);

  /// Tells `held` what was drawn. Call it once the passes have run, so that a failure changes
  /// nothing.
  void commit();

 private:
  struct Entry {
    TargetImage state{};
    TargetImage* held = nullptr;
    GpuImage* resolved = nullptr;   ///< If it is multisampled color.
    GpuImage* converted = nullptr;  ///< Its texture, if `state.image` is not fit to be that.
  };

  Entry& entry(const TextureRef& target);

  Recorder& recorder_;
  ScreenPasses& screen_;
  FrameFormats formats_;
  HeldTargets* held_;
  std::unordered_set<const Texture*> of_scene_;
  std::unordered_map<const Texture*, Entry> entries_;
};

}  // namespace touchstone::vulkan
