#include "touchstone/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "touchstone/error.hpp"

namespace touchstone {

Timing summarize(std::span<const double> times_ms) {
  if (times_ms.empty()) throw Error("expected at least one time, found none");
  std::vector<double> sorted(times_ms.begin(), times_ms.end());
  std::ranges::sort(sorted);
  const double median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  return {median, sorted.front(), sorted.back()};
}

Timing time_frames(Device& device, const Frame& frame, int frames,
                   const std::function<void(int done)>& after_frame) {
  if (frames < 1) throw Error(fmt::format("frames: expected at least 1, found {}", frames));
  Rendering rendering = device.render(frame);
  std::vector<double> times_ms;
  for (int i = 0; i < frames; ++i) {
    const auto start = std::chrono::steady_clock::now();
    device.render_into(frame, rendering);
    const auto elapsed = std::chrono::steady_clock::now() - start;
    times_ms.push_back(std::chrono::duration<double, std::milli>(elapsed).count());
    if (after_frame) after_frame(i + 1);
  }
  return summarize(times_ms);
}

}  // namespace touchstone
