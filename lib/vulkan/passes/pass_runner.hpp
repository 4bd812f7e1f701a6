// Records the passes of a frame: their draws, clears and copies, in order.
#pragma once

#include <span>

#include "vulkan/passes/frame_targets.hpp"
#include "vulkan/passes/scene_pass.hpp"
#include "vulkan/triangles/geometry.hpp"

namespace touchstone::vulkan {

/// It serves one frame, whose pictures `textures` holds.
class PassRunner {
 public:
  PassRunner(Recorder& recorder, ScreenPasses& screen, GeometryGatherer& gatherer,
             const TextureStore& textures, FrameTargets& targets);

  /// Records `commands`, which are the first of `pass`. Throws Error for a depth target that is
  /// used both with the look's samples or size and without.
  void run(const FramePass& pass, std::span<const Command> commands, PassLook look,
           const Surroundings& surroundings);
  /// The same into attachments that are not a target's: the overlay, or a face of the cube.
  void run(ScenePass pass, std::span<const Command> commands);

  [[nodiscard]] std::size_t draw_calls() const { return draw_calls_; }
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

 private:
  void draw(ScenePass& pass, std::span<const Command> commands);
  void copy_color(const Copy& copy, const ScenePass& pass);
  void copy_depth(const Copy& copy, const ScenePass& pass);

  Recorder& recorder_;
  ScreenPasses& screen_;
  GeometryGatherer& gatherer_;
  const TextureStore& textures_;
  FrameTargets& targets_;
  std::size_t draw_calls_ = 0;
  std::uint64_t dropped_ = 0;
};

}  // namespace touchstone::vulkan
