// For the benchmarks of this folder.
#pragma once

#include <algorithm>
#include <ctime>
#include <functional>

namespace touchstone::program {

/// The processor time of one call, at best.
inline double nanoseconds(int calls, const std::function<void()>& action) {
  double best = 1e30;
  for (int round = 0; round < 9; ++round) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < calls; ++i) action();
    best = std::min(best, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / calls);
  }
  return best;
}

}  // namespace touchstone::program
