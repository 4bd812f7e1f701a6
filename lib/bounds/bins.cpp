#include "bounds/bins.hpp"

#include <algorithm>
#include <limits>

#include "touchstone/error.hpp"

namespace touchstone::bounds {

Bins::Bins(const Frame& frame, const Outliner& outliner, double slack, const Kernel& kernel,
           ThreadPool& pool)
    : kernel_(kernel) {
  for (std::size_t i = 0; i < frame.commands().size(); ++i) {
    if (const auto* draw = std::get_if<Draw>(&frame.commands()[i])) {
      add_groups(i, primitive_count(*draw));
    } else if (std::holds_alternative<Clear>(frame.commands()[i])) {
      add_groups(i, 1);
    }
  }
  // Both are padded, so that they can be read `ranges_at_once` at a time.
  group_ranges_.resize(groups_.size() + ranges_at_once);
  step_ranges_.resize(std::min<std::size_t>(steps_, most_step_ranges) + ranges_at_once);
  constexpr std::size_t per_task = 64;
  pool.for_each((groups_.size() + per_task - 1) / per_task, [&](std::size_t task, int) {
    const std::size_t end = std::min(groups_.size(), (task + 1) * per_task);
    for (std::size_t i = task * per_task; i < end; ++i) measure(frame, outliner, slack, i);
  });
}

void Bins::add_groups(std::size_t command, std::size_t steps) {
  if (steps > std::numeric_limits<std::uint32_t>::max() - steps_) {
    throw Error("bounds: expected fewer than 2^32 primitives in the frame");
  }
  for (std::size_t first = 0; first < steps; first += StepGroup::capacity) {
    const auto count = static_cast<std::uint32_t>(std::min(StepGroup::capacity, steps - first));
    groups_.push_back(
        {static_cast<std::uint32_t>(command), static_cast<std::uint32_t>(first), steps_, count});
    steps_ += count;
  }
}

void Bins::measure(const Frame& frame, const Outliner& outliner, double slack, std::size_t index) {
  const StepGroup& group = groups_[index];
  const Command& command = frame.commands()[group.command];
  const auto* draw = std::get_if<Draw>(&command);
  const Box clip =
      clip_box(frame.size(), draw != nullptr ? draw->state.scissor : std::get<Clear>(command).rect);
  TileRange whole;
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const Box box = draw != nullptr
                        ? intersect(clip, outliner.rough_box(*draw, group.primitive + i, slack))
                        : clip;
    if (box.empty()) continue;
    const TileRange own = tiles_of(box);
    if (group.number < most_step_ranges) step_ranges_[group.number + i] = own;
    whole = {std::min(whole.left, own.left), std::min(whole.top, own.top),
             std::min(whole.from_right, own.from_right),
             std::min(whole.from_bottom, own.from_bottom)};
  }
  group_ranges_[index] = whole;
}

}  // namespace touchstone::bounds
