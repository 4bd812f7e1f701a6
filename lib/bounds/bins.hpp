// Which primitives, clears and copies of a pass may reach each tile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bounds/kernel.hpp"
#include "bounds/outline.hpp"
#include "core/thread_pool.hpp"

namespace touchstone::bounds {

/// One primitive of a draw, or a clear or copy.
struct Step {
  std::size_t command = 0;
  std::size_t primitive = 0;
  std::uint32_t number = 0;  ///< Counts all the frame's steps.
};

/// Consecutive steps of one command. They mostly lie close together, so that a tile can pass over
/// most groups whole, and needs no list of its own.
struct StepGroup {
  static constexpr std::size_t capacity = ranges_at_once;

  std::uint32_t command;
  std::uint32_t primitive;
  std::uint32_t number;
  std::uint32_t count;

  [[nodiscard]] Step operator[](std::uint32_t i) const {
    return {command, primitive + i, number + i};
  }
};

/// Which form of its draws some bins hold.
enum class Way : std::uint8_t {
  own,    ///< The frame's, with the clears and copies.
  other,  ///< Their OtherWays, and nothing else.
};

/// Null unless the command is a draw, and has that form.
inline const Draw* draw_of(const Command& command, Way way) {
  const auto* draw = std::get_if<Draw>(&command);
  if (draw == nullptr || way == Way::own) return draw;
  return draw->other_way ? &draw->other_way->draw : nullptr;
}

class Bins {
 public:
  /// The steps are numbered from `first_number`. The bins also hold if every primitive moves by
  /// `slack` pixels. Throws Error for 2^32 steps.
  Bins(const FramePass& pass, Way way, std::uint32_t first_number, const Outliner& outliner,
       double slack, const Kernel& kernel, ThreadPool& pool);

  [[nodiscard]] std::uint32_t first_number() const { return first_number_; }
  /// The number after its last step's.
  [[nodiscard]] std::uint32_t end_number() const { return first_number_ + steps_; }
  /// Whether any step may reach the tile of `box`.
  [[nodiscard]] bool reaches(const Box& box) const;
  [[nodiscard]] std::span<const StepGroup> groups() const { return groups_; }

  /// Calls `visit(group, steps)`, in the frame's order, for each group that may reach the tile of
  /// `box`. Bit i of `steps` says whether its step i may.
  template <typename Visit>
  void for_each_reaching(const Box& box, Visit visit) const {
    const TileRange tile = tiles_of(box);
    for (std::size_t first = 0; first < groups_.size(); first += ranges_at_once) {
      for_each_bit(reaching(group_ranges_, first, tile), [&](int i) {
        const StepGroup& group = groups_[first + i];
        std::uint64_t steps = ~std::uint64_t{0} >> (StepGroup::capacity - group.count);
        const std::size_t place = group.number - first_number_;
        if (place < most_step_ranges) steps &= reaching(step_ranges_, place, tile);
        if (steps != 0) visit(group, steps);
      });
    }
  }

 private:
  static constexpr std::size_t most_step_ranges = std::size_t{1} << 24;

  void add_groups(std::size_t command, std::size_t steps);
  void measure(const FramePass& pass, const Outliner& outliner, double slack, std::size_t index);
  [[nodiscard]] std::uint64_t reaching(std::span<const TileRange> ranges, std::size_t first,
                                       TileRange tile) const {
    return kernel_.reaching(ranges.subspan(first).first<ranges_at_once>(), tile);
  }

  Kernel kernel_;
  Way way_;
  std::uint32_t first_number_;
  std::uint32_t steps_ = 0;
  std::vector<StepGroup> groups_;
  std::vector<TileRange> group_ranges_;
  std::vector<TileRange> step_ranges_;  ///< Of as many of the first steps as a budget allows.
};

}  // namespace touchstone::bounds
