#include "bounds/bins.hpp"

#include <algorithm>
#include <limits>

#include "core/commands.hpp"
#include "touchstone/error.hpp"

namespace touchstone::bounds {

namespace {

// The pixels that a command is confined to.
Box clip_of(const Command& command, Size target) {
  return visit(
      command, [&](const Draw& draw) { return clip_box(target, draw.state.scissor); },
      [&](const Clear& clear) { return clip_box(target, clear.rect); },
      [&](const Copy& copy) { return copied_pixels(copy, target).box; },
      [](const OverlayMark&) { return Box{}; }, [](const RenderPass&) -> Box { unreachable(); });
}

}  // namespace

Bins::Bins(const FramePass& pass, Way way, std::uint32_t first_number, const Outliner& outliner,
           double slack, const Kernel& kernel, ThreadPool& pool)
    : kernel_(kernel), way_(way), first_number_(first_number) {
  for (std::size_t i = 0; i < pass.commands.size(); ++i) {
    const Draw* draw = draw_of(pass.commands[i], way);
    if (draw == nullptr && way == Way::other) continue;
    if (clip_of(pass.commands[i], pass.size).empty()) continue;
    add_groups(pass.first + i, draw != nullptr ? primitive_count(*draw) : 1);
  }
  // Both are padded, so that they can be read `ranges_at_once` at a time.
  group_ranges_.resize(groups_.size() + ranges_at_once);
  step_ranges_.resize(std::min<std::size_t>(steps_, most_step_ranges) + ranges_at_once);
  constexpr std::size_t per_task = 64;
  pool.for_each((groups_.size() + per_task - 1) / per_task, [&](std::size_t task, int) {
    const std::size_t end = std::min(groups_.size(), (task + 1) * per_task);
    for (std::size_t i = task * per_task; i < end; ++i) measure(pass, outliner, slack, i);
  });
}

void Bins::add_groups(std::size_t command, std::size_t steps) {
  if (steps > std::numeric_limits<std::uint32_t>::max() - end_number()) {
    throw Error("bounds: expected fewer than 2^32 primitives in the frame");
  }
  for (std::size_t first = 0; first < steps; first += StepGroup::capacity) {
    const auto count = static_cast<std::uint32_t>(std::min(StepGroup::capacity, steps - first));
    groups_.push_back({static_cast<std::uint32_t>(command), static_cast<std::uint32_t>(first),
                       end_number(), count});
    steps_ += count;
  }
}

bool Bins::reaches(const Box& box) const {
  bool found = false;
  for_each_reaching(box, [&](const StepGroup&, std::uint64_t) { found = true; });
  return found;
}

void Bins::measure(const FramePass& pass, const Outliner& outliner, double slack,
                   std::size_t index) {
  const StepGroup& group = groups_[index];
  const Command& command = pass.commands[group.command - pass.first];
  const Draw* draw = draw_of(command, way_);
  const Box clip = clip_of(command, pass.size);
  const std::size_t place = group.number - first_number_;
  TileRange whole;
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const Box box = draw != nullptr
                        ? intersect(clip, outliner.rough_box(*draw, group.primitive + i, slack))
                        : clip;
    if (box.empty()) continue;
    const TileRange own = tiles_of(box);
    if (place < most_step_ranges) step_ranges_[place + i] = own;
    whole = {std::min(whole.left, own.left), std::min(whole.top, own.top),
             std::min(whole.from_right, own.from_right),
             std::min(whole.from_bottom, own.from_bottom)};
  }
  group_ranges_[index] = whole;
}

}  // namespace touchstone::bounds
