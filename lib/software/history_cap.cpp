// Chooses which steps of a very long pixel history are kept.
#include <array>
#include <utility>

#include "touchstone/history.hpp"

namespace touchstone {
namespace {

bool writes(const PixelStep& step) {
  return step.outcome == Outcome::written || step.outcome == Outcome::cleared ||
         step.outcome == Outcome::copied;
}

template <std::uint8_t Rgba8::*channel>
bool changes(const PixelStep& step) {
  return step.before.*channel != step.after.*channel;
}

// The last `count` steps that `applies` to are kept.
struct Quota {
  bool (*applies)(const PixelStep&);
  std::size_t count;
};

// With the step that set the depth, these add up to max_history_steps.
constexpr std::size_t first_steps_kept = 32;
constexpr std::array quotas{
    Quota{[](const PixelStep& /*step*/) { return true; }, 96},
    Quota{[](const PixelStep& step) { return step.before != step.after; }, 91},
    Quota{writes, 32},
    Quota{changes<&Rgba8::r>, 1},
    Quota{changes<&Rgba8::g>, 1},
    Quota{changes<&Rgba8::b>, 1},
    Quota{changes<&Rgba8::a>, 1},
};

void thin_out(std::vector<PixelStep>& steps) {
  std::vector<PixelStep> kept;  // The last first.
  std::array<std::size_t, quotas.size()> seen{};
  bool depth_explained = false;
  for (std::size_t i = steps.size(); i-- > 0;) {
    const PixelStep& step = steps[i];
    // The last step that met another depth than the newest did is the one that changed it.
    const bool sets_depth = !depth_explained && step.stored_depth != steps.back().stored_depth;
    depth_explained = depth_explained || sets_depth;
    bool matters = i < first_steps_kept || sets_depth;
    for (std::size_t k = 0; k < quotas.size(); ++k) {
      if (quotas[k].applies(step) && seen[k]++ < quotas[k].count) matters = true;
    }
    if (matters) {
      kept.push_back(step);
    } else {
      kept.back().left_out_before += 1 + step.left_out_before;
    }
  }
  steps.assign(kept.rbegin(), kept.rend());
}

}  // namespace

PixelHistory pixel_history(const Frame& frame, int x, int y, const TextureRef& target) {
  std::vector<PixelStep> steps;
  std::size_t count = 0;
  const auto keep = [&](const PixelStep& step) {
    if (steps.size() == 4 * max_history_steps) thin_out(steps);
    steps.push_back(step);
    ++count;
  };
  const PixelValue value = for_each_pixel_step(frame, x, y, keep, target);
  if (count > max_history_steps) thin_out(steps);
  const std::size_t left_out = count - steps.size();
  return {std::move(steps), value.color, value.depth, left_out};
}

}  // namespace touchstone
