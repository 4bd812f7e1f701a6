// One pass, made ready for its bounds to be worked out a tile at a time.
#pragma once

#include <optional>

#include "bounds/bins.hpp"
#include "bounds/pass_context.hpp"

namespace touchstone::bounds {

/// A bit for each Liberty.
using Liberties = unsigned;

/// Calls `action` with each set of some or all of them, and last with none.
template <typename Action>
void for_each_subset(Liberties all, const Action& action) {
  for (Liberties some = all; some != 0; some = (some - 1) & all) action(some);
  action(Liberties{0});
}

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
  /// The number after its last step's, those of other ways included.
  [[nodiscard]] std::uint32_t end_number() const { return other_bins_.end_number(); }
  /// Whether anything may reach the tile of `box`.
  [[nodiscard]] bool reaches(const Box& box) const {
    return bins_.reaches(box) || other_bins_.reaches(box);
  }
  /// Those that may change that tile.
  [[nodiscard]] Liberties liberties_at(const Box& box) const;

  /// Takes the wanted blocks of a tile that has been placed through the pass, as a driver would
  /// that takes those liberties. The observer must be empty unless it takes none.
  void work_out(const GpuModel& gpu, FillRule rule, Tile& tile, const Observer& observer,
                Liberties taken = 0) const;

  /// Whether it works out the colors of `target`, or has that for its depths.
  [[nodiscard]] bool works_out(const Texture& target) const;
  /// What a tile that is in this pass holds for a pixel of such a target. Samples are resolved.
  [[nodiscard]] TexelRange texel_at(const GpuModel& gpu, const Tile& tile, const Texture& target,
                                    int slot) const;

  PassSources sources;

 private:
  /// That of a command which has another way, or none.
  [[nodiscard]] Liberties liberty_of(std::size_t command) const;

  const FramePass* pass_;
  Profile profile_;
  Bins bins_;
  Bins other_bins_;
};

}  // namespace touchstone::bounds
