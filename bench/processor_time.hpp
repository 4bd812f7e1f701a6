// Times work on one thread, in a way that other processes hardly disturb.
#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

namespace touchstone {

/// The least processor time of `runs` runs, in milliseconds.
template <typename Work>
double time_of(Work work, int runs = 3) {
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, std::clock() - start);
  }
  return 1000.0 * static_cast<double>(least) / CLOCKS_PER_SEC;
}

}  // namespace touchstone
