#include "core/thread_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "core/float_environment.hpp"
#include "core/platform/process.hpp"
#include "core/quotas.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

// Waking a sleeping thread costs as much as a small frame, and a frame's phases follow each other
// closely, so a thread polls for about 200 microseconds before it sleeps. It counts, and reads no
// clock: that would move the pinned time of a program on the OpenGL driver.
constexpr int most_polls = 400;

void wait_for_change(const std::atomic<unsigned>& value, unsigned old) {
  for (int polls = 0; value == old && polls < most_polls; ++polls) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

int available_cores() {
  const int cores = platform::allowed_cores();
  return std::min(cores, process_quotas().cores.value_or(cores));
}

struct ThreadPool::Shared {
  int threads = 1;
  std::vector<std::thread> helpers;
  int process = 0;                 // The one that started them.
  std::atomic<unsigned> round{0};  // Raised to start the helpers.
  std::atomic<unsigned> busy{0};   // Helpers that have not finished the round.
  bool stopping = false;

  const Task* task = nullptr;
  std::size_t count = 0;
  std::atomic<std::size_t> next{0};

  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_index = 0;

  // A child of fork() inherits the list of helpers, but none of them.
  [[nodiscard]] bool helpers_are_lost() const {
    return !helpers.empty() && process != platform::process_id();
  }

  // Whether there is any helper for `tasks`. No result depends on how many the system allows.
  bool start_helpers(std::size_t tasks) {
    const std::size_t wanted = std::min(tasks, static_cast<std::size_t>(threads));
    if (wanted < 2 || helpers_are_lost()) return false;
    try {
      while (helpers.size() + 1 < wanted) {
        process = platform::process_id();
        const int worker = static_cast<int>(helpers.size()) + 1;
        helpers.emplace_back(&Shared::serve, this, worker, round.load());
      }
    } catch (const std::system_error&) {
      return !helpers.empty();
    }
    return true;
  }

  void work(int worker) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        (*task)(index, worker);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (!failure || index < failed_index) {
          failure = std::current_exception();
          failed_index = index;
        }
      }
    }
  }

  void serve(int worker, unsigned seen) {
    const FloatEnvironment environment;
    for (;; ++seen) {
      wait_for_change(round, seen);
      if (stopping) return;
      work(worker);
      if (--busy == 0) busy.notify_one();
    }
  }
};

ThreadPool::ThreadPool(int threads) : shared_(std::make_unique<Shared>()) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    throw Error(fmt::format("threads: expected 0 to {}, found {}", most_threads, threads));
  }
  shared_->threads = threads > 0 ? threads : available_cores();
}

ThreadPool::~ThreadPool() {
  if (shared_->helpers_are_lost()) {
    std::ignore = shared_.release();  // They can be neither joined nor destroyed.
    return;
  }
  shared_->stopping = true;
  ++shared_->round;
  shared_->round.notify_all();
  for (std::thread& helper : shared_->helpers) helper.join();
}

int ThreadPool::threads() const { return shared_->threads; }

void ThreadPool::for_each(std::size_t count, const Task& task) {
  const FloatEnvironment environment;
  Shared& shared = *shared_;
  shared.task = &task;
  shared.count = count;
  shared.next = 0;
  if (shared.start_helpers(count)) {
    shared.busy = static_cast<unsigned>(shared.helpers.size());
    ++shared.round;
    shared.round.notify_all();
  }
  shared.work(0);
  for (unsigned busy = shared.busy; busy != 0; busy = shared.busy) {
    wait_for_change(shared.busy, busy);
  }
  if (shared.failure) std::rethrow_exception(std::exchange(shared.failure, nullptr));
}

}  // namespace touchstone
