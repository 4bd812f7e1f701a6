// The images that stand for a frame's targets while its passes are recorded.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "vulkan/passes/held_targets.hpp"
#include "vulkan/recording/recorder.hpp"

namespace touchstone::vulkan {

/// What a clear, which has a color, puts in a target of that format.
VkClearColorValue clear_color(const Clear& clear, TexelFormat format);

/// Every call is made outside a render pass.
class FrameTargets {
 public:
  /// Without `held`, every target starts fresh. Depth has a stencil value only if `with_stencil`.
  FrameTargets(Recorder& recorder, HeldTargets* held, bool with_stencil);

  [[nodiscard]] VkFormat format(TexelFormat of) const;
  /// For a pass that draws to the target. If it is fresh, this adds its starting value to
  /// `opening`, in the place of the color attachment `location`.
  GpuImage& drawn_to(const TextureRef& target, ClearValues& opening, std::size_t location = 0);
  /// What it holds at level 0.
  GpuImage& filled(const TextureRef& target);
  /// What a target holds, with its mips; or a stack that has targets among its parts.
  GpuImage& texture(const TextureRef& target);

  /// Tells `held` what was drawn. Call it once the passes have run, so that a failure changes
  /// nothing.
  void commit();

 private:
  struct Entry {
    TargetImage state{};
    TargetImage* held = nullptr;
  };

  struct Stack {
    GpuImage* image = nullptr;
    std::unordered_set<const Texture*> parts{};
    bool has_changed = true;
  };

  Entry& entry(const TextureRef& target);
  GpuImage& gathered(const TextureRef& stack);

  Recorder& recorder_;
  HeldTargets* held_;
  bool with_stencil_;
  std::unordered_map<const Texture*, Entry> entries_;
  std::unordered_map<const Texture*, Stack> stacks_;
};

}  // namespace touchstone::vulkan
