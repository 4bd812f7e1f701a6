// Draws one pass: bins its commands on all threads, and then draws the tiles that they touch.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/thread_pool.hpp"
#include "software/kernels.hpp"
#include "touchstone/device.hpp"

namespace touchstone::software {

class PassRunner {
 public:
  PassRunner(SimdTarget simd, int threads);

  /// Starts the counts below afresh.
  void begin_frame();
  /// Unless `keeps_depth`, nothing may read the pass's depth target afterward. The caller holds a
  /// FloatEnvironment.
  void run(const FramePass& pass, HeldTargets& targets, bool keeps_depth);

  /// What `pixels` of a target hold.
  [[nodiscard]] TargetContents read(HeldTarget& target, const Box& pixels) const;

  [[nodiscard]] DrawCounts counts() const;
  [[nodiscard]] FragmentFates fates() const;
  /// Whatever else samples the same targets must share it: only one cache learns of each change.
  [[nodiscard]] TextureCache& textures() { return textures_; }
  [[nodiscard]] ThreadPool& threads() { return pool_; }

 private:
  std::span<const Chunk> bin(const PassInputs& inputs, std::span<const Stretch> stretches);
  void draw(std::span<const Chunk> chunks, const Attachments& attachments, bool keeps_depth);

  SimdTarget simd_;
  Kernels kernels_;
  ThreadPool pool_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<Chunk> chunks_;
  TextureCache textures_;
  std::uint64_t dropped_ = 0;
};

}  // namespace touchstone::software
