// Runs numbered tasks on several threads.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace touchstone {

/// The cores that this process may run on, or fewer if its container has a quota of processor time.
int available_cores();

/// Threads start when they are first needed, and work in the default float environment. Where the
/// system refuses one, or after a fork, the tasks are shared among fewer.
class ThreadPool {
 public:
  /// `worker` is below threads(), and no two running tasks share it.
  using Task = std::function<void(std::size_t index, int worker)>;

  /// `threads` counts the caller's; 0 means available_cores(). Throws Error outside 0..1024.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool();

  [[nodiscard]] int threads() const;

  /// Runs `task` for each index below `count`, starting them in order, and waits. If tasks throw,
  /// no more are started and the lowest index's exception is rethrown. Not re-entrant.
  void for_each(std::size_t count, const Task& task);

  /// Has another thread run `job`, or runs it at once if there is none. The job and the caller may
  /// both use for_each meanwhile. finish() must come before the next start().
  void start(std::function<void()> job);
  /// Works on the job's tasks until it has ended, if there is one, and rethrows what it threw.
  void finish();

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace touchstone
