// Counts finished work for an observer.
#pragma once

#include <cstddef>
#include <mutex>

#include "touchstone/golden.hpp"

namespace touchstone {

/// Threads may share it.
class Progress {
 public:
  Progress(const ResultsObserver& observer, std::size_t total)
      : observer_(observer), total_(total) {}

  void step() {
    const std::scoped_lock lock(mutex_);
    if (observer_.on_progress) observer_.on_progress(++done_, total_);
  }

 private:
  const ResultsObserver& observer_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace touchstone
