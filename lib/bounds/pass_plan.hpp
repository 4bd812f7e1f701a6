// One pass, made ready for its bounds to be worked out a tile at a time.
#pragma once

#include <optional>

#include "bounds/bins.hpp"
#include "bounds/pass_context.hpp"

namespace touchstone::bounds {

/// The pass must outlive it.
class PassPlan {
 public:
  /// Its steps are numbered from `first_number`. Throws Error as Bins does.
  PassPlan(const FramePass& pass, std::uint32_t first_number, const GpuModel& gpu,
           ThreadPool& pool);

  /// Makes it hold for a GPU that moves every primitive by up to `slack` pixels.
  void allow_shift(double slack, const GpuModel& gpu, ThreadPool& pool);

  [[nodiscard]] const FramePass& pass() const { return *pass_; }
  [[nodiscard]] const Bins& bins() const { return bins_; }

  /// Takes the wanted blocks of a tile that has been placed through the pass.
  void work_out(const GpuModel& gpu, FillRule rule, Tile& tile, const Observer& observer) const;

  /// Whether it works out the colors of `target`, or has that for its depths.
  [[nodiscard]] bool works_out(const Texture& target) const;
  /// What a tile that is in this pass holds for a pixel of such a target. Samples are resolved.
  [[nodiscard]] TexelRange texel_at(const GpuModel& gpu, const Tile& tile, const Texture& target,
                                    int slot) const;

  PassSources sources;

 private:
  const FramePass* pass_;
  Profile profile_;
  Bins bins_;
};

}  // namespace touchstone::bounds
