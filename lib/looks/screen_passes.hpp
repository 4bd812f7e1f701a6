// Passes over a whole target: copies, bloom, the finish, effects and the gamma ramp.
#pragma once

#include <string>

#include "looks/context.hpp"
#include "looks/frame_formats.hpp"

namespace touchstone::looks {

/// Each call begins a pass of its own, or several, and fills all of `to`.
class ScreenPasses {
 public:
  ScreenPasses(const LookContext& context, ColorMask channels)
      : context_(context), channels_(channels) {}

  /// Whatever the formats, sizes and samples. It scales bilinearly.
  void copy(const std::string& name, const TextureRef& from, const TextureRef& to);
  /// The same for depth targets, by the nearest pixel's first sample.
  void copy_depth(const TextureRef& from, const TextureRef& to);
  /// Blooms, eases, dithers and enlarges a scene of one sample, as far as each is needed.
  void finish(const TextureRef& scene, const TextureRef& to, const FrameFormats& formats,
              const LookSettings& settings);
  /// Runs the user's effect with that index on `from`. `scene` is the picture before any effect.
  void effect(std::size_t index, const TextureRef& from, const TextureRef& scene,
              const TextureRef& to);
  void ramp(const TextureRef& from, const TextureRef& to, float brightness);

 private:
  TextureRef resolved(const TextureRef& target);
  TextureRef blurred_highlights(const TextureRef& scene, bool eases);
  void run(const std::string& name, ScreenBlock block, const TextureRef& from, const TextureRef& to,
           const TextureRef& blurred = nullptr);
  void cover(const RenderPass& pass, const StagePair& stages, BoundProgram fragment);

  const LookContext& context_;
  ColorMask channels_;
  TextureRef resolved_;  ///< Kept for the next target that is like it.
};

}  // namespace touchstone::looks
