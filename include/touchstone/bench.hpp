// Times a device on a frame.
#pragma once

#include <functional>
#include <span>

#include "touchstone/device.hpp"
#include "touchstone/export.hpp"

namespace touchstone {

struct Timing {
  double median_ms = 0;
  double min_ms = 0;
  double max_ms = 0;
};

/// Throws Error if there are no times.
TOUCHSTONE_API Timing summarize(std::span<const double> times_ms);

/// Draws `frame` once to warm up and then `frames` times afresh, timing each from the clear to the
/// final image. `after_frame` is given the count so far, outside the timing. Throws Error unless
/// `frames` is positive.
TOUCHSTONE_API Timing time_frames(Device& device, const Frame& frame, int frames,
                                  const std::function<void(int done)>& after_frame = {});

}  // namespace touchstone
