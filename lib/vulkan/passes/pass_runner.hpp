// Records the passes of a frame: their draws, clears and copies, in order.
#pragma once

#include <span>

#include "vulkan/passes/draw_pass.hpp"
#include "vulkan/passes/frame_targets.hpp"

namespace touchstone::vulkan {

/// Whether any of the commands is a draw with a stencil test.
bool tests_stencil(std::span<const Command> commands);

/// It serves one frame, whose triangles `geometry` holds, and whose pictures `textures` does.
class PassRunner {
 public:
  PassRunner(Recorder& recorder, GpuPrograms& programs, const Geometry& geometry,
             const TextureStore& textures, FrameTargets& targets);

  /// Throws Error, naming the draw, for one that needs what the GPU lacks.
  void run(const FramePass& pass);

  [[nodiscard]] std::size_t draw_calls() const { return draw_calls_; }

 private:
  /// The commands of the pass from `first` up to `end`, which are no copies.
  void draw(const FramePass& pass, std::size_t first, std::size_t end);
  void copy(const Copy& copy);

  Recorder& recorder_;
  GpuPrograms& programs_;
  const Geometry& geometry_;
  const TextureStore& textures_;
  FrameTargets& targets_;
  std::size_t draw_calls_ = 0;

  // Of the present pass.
  Attachments attachments_;
  ClearValues opening_;  ///< The starting values that its targets have not been given yet.
};

}  // namespace touchstone::vulkan
