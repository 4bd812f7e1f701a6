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

void wait_for_change(const std::atomic<int>& value, int old) {
  for (int polls = 0; value == old && polls < most_polls; ++polls) std::this_thread::yield();
  platform::wait_while(value, old);
}

// The tasks of one call of for_each. It ends when they have, so a thread that is slow to wake holds
// up nobody.
class Round {
 public:
  void open(std::size_t count, const ThreadPool::Task& task) {
    task_ = &task;
    count_ = count;
    next_ = 0;
    is_open_ = true;
  }

  // For any thread but the one that opened it.
  void visit(int worker) {
    if (!is_open_) return;
    ++visitors_;
    if (is_open_) work(worker);
    if (--visitors_ == 0) platform::wake_all(visitors_);
  }

  void work_and_close(int worker) {
    work(worker);
    is_open_ = false;
    for (int left = visitors_; left != 0; left = visitors_) wait_for_change(visitors_, left);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void work(int worker) {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        (*task_)(index, worker);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(failure_mutex_);
        if (!failure_ || index < failed_index_) {
          failure_ = std::current_exception();
          failed_index_ = index;
        }
      }
    }
  }

  std::atomic<bool> is_open_{false};
  std::atomic<int> visitors_{0};
  const ThreadPool::Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_{0};

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::size_t failed_index_ = 0;
};

enum class JobState : std::uint8_t { none, waiting, running };

}  // namespace

int available_cores() {
  const int cores = platform::allowed_cores();
  return std::min(cores, process_quotas().cores.value_or(cores));
}

struct ThreadPool::Shared {
  int threads = 1;
  std::size_t most_helpers = 0;
  std::vector<std::thread> helpers;
  int process = 0;           // The one that started them.
  std::atomic<int> news{0};  // Raised whenever there is something for a waiting thread.
  std::atomic<bool> stopping{false};

  Round owners_round;
  Round jobs_round;

  std::function<void()> job;
  std::atomic<JobState> job_state{JobState::none};
  std::atomic<std::thread::id> job_thread{};  // That runs it.
  int job_worker = 0;
  std::exception_ptr job_failure;

  void announce() {
    ++news;
    platform::wake_all(news);
  }

  // A child of fork() inherits the list of helpers, but none of them.
  [[nodiscard]] bool helpers_are_lost() const {
    return !helpers.empty() && process != platform::process_id();
  }

  // Whether there is any helper for `tasks`. No result depends on how many the system allows.
  bool start_helpers(std::size_t tasks) {
    if (tasks < 2 || helpers_are_lost()) return false;
    try {
      while (helpers.size() < std::min(tasks - 1, most_helpers)) {
        if (helpers.empty()) {
          process = platform::process_id();
          helpers.reserve(most_helpers);  // So that no running thread is dropped by a failed push.
        }
        const int worker = static_cast<int>(helpers.size()) + 1;
        helpers.push_back(platform::start_quiet_thread([this, worker] { serve(worker); }));
      }
    } catch (const std::system_error&) {
      most_helpers = helpers.size();
    }
    return !helpers.empty();
  }

  void run_job_if_waiting(int worker) {
    JobState expected = JobState::waiting;
    if (job_state != expected || !job_state.compare_exchange_strong(expected, JobState::running)) {
      return;
    }
    job_worker = worker;
    job_thread = std::this_thread::get_id();
    try {
      job();
    } catch (...) {
      job_failure = std::current_exception();
    }
    job_thread = std::thread::id();
    job_state = JobState::none;
    announce();
  }

  // Takes whatever work there is, until `is_done`.
  template <typename IsDone>
  void help(int worker, const IsDone& is_done) {
    const FloatEnvironment environment;
    for (int seen = news; !is_done(); seen = news) {
      run_job_if_waiting(worker);
      owners_round.visit(worker);
      jobs_round.visit(worker);
      wait_for_change(news, seen);
    }
  }

  void serve(int worker) {
    help(worker, [this] { return stopping.load(); });
  }
};

ThreadPool::ThreadPool(int threads) : shared_(std::make_unique<Shared>()) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    throw Error(fmt::format("threads: expected 0 to {}, found {}", most_threads, threads));
  }
  shared_->threads = threads > 0 ? threads : available_cores();
  shared_->most_helpers = shared_->threads - 1;
}

ThreadPool::~ThreadPool() {
  if (shared_->helpers_are_lost()) {
    std::ignore = shared_.release();  // They can be neither joined nor destroyed.
    return;
  }
  shared_->stopping = true;
  shared_->announce();
  for (std::thread& helper : shared_->helpers) helper.join();
}

int ThreadPool::threads() const { return shared_->threads; }

void ThreadPool::for_each(std::size_t count, const Task& task) {
  const FloatEnvironment environment;
  Shared& shared = *shared_;
  const bool in_job = shared.job_thread == std::this_thread::get_id();
  Round& round = in_job ? shared.jobs_round : shared.owners_round;
  round.open(count, task);
  if (shared.start_helpers(count)) shared.announce();
  round.work_and_close(in_job ? shared.job_worker : 0);
}

void ThreadPool::start(std::function<void()> job) {
  Shared& shared = *shared_;
  shared.job = std::move(job);
  // All are started now, so that the job and the caller do not both start one later.
  const bool has_helpers = shared.start_helpers(shared.most_helpers + 1);
  shared.job_state = JobState::waiting;
  if (has_helpers) return shared.announce();
  const FloatEnvironment environment;
  shared.run_job_if_waiting(0);
}

void ThreadPool::finish() {
  Shared& shared = *shared_;
  shared.help(0, [&] { return shared.job_state == JobState::none; });
  shared.job = nullptr;
  if (shared.job_failure) std::rethrow_exception(std::exchange(shared.job_failure, nullptr));
}

}  // namespace touchstone
