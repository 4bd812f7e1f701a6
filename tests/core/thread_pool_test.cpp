#include "core/thread_pool.hpp"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "support/pixels.hpp"
#include "touchstone/error.hpp"

namespace touchstone::thread_pool_test {

bool runs_each_once(ThreadPool& pool, std::size_t count) {
  std::vector<int> runs(count);
  pool.for_each(count, [&](std::size_t index, int) { ++runs[index]; });
  return runs == std::vector<int>(count, 1);
}

TEST(ThreadPool, RunsEachTaskOnce) {
  ThreadPool pool(5);
  for (const std::size_t count : {0, 1, 2, 1000, 3})
    EXPECT_TRUE(runs_each_once(pool, count)) << count;
}

TEST(ThreadPool, GoesOnWithTheThreadsThatTheSystemAllows) {
  ThreadPool started(5);
  ThreadPool fresh(5);
  ASSERT_TRUE(runs_each_once(started, 2));
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
  EXPECT_TRUE(runs_each_once(started, 100));
  EXPECT_TRUE(runs_each_once(fresh, 100));
  pthread_setattr_default_np(&usual);
}

TEST(ThreadPool, WorksAndEndsInAForkedChild) {
  auto pool = std::make_unique<ThreadPool>(3);
  ASSERT_TRUE(runs_each_once(*pool, 100));
  const pid_t child = ::fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    ::alarm(30);
    const bool right = runs_each_once(*pool, 100);
    pool.reset();
    std::_Exit(right ? 0 : 1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(ThreadPool, RethrowsTheEarliestFailure) {
  ThreadPool pool(4);
  const auto fail_from_seven = [](std::size_t index, int) {
    if (index >= 7) throw Error(std::to_string(index));
  };
  EXPECT_EQ(error_of([&] { pool.for_each(100, fail_from_seven); }), "7");
  EXPECT_EQ(error_of([&] { pool.for_each(7, fail_from_seven); }), "(no error)");
}

TEST(ThreadPool, AJobAndItsCallerShareTheThreadsWithoutSharingAWorker) {
  for (const int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    std::vector<std::atomic<int>> users(threads);
    std::atomic<int> runs = 0;
    std::atomic<int> clashes = 0;
    const auto run_tasks = [&] {
      pool.for_each(20, [&](std::size_t, int worker) {
        clashes += users.at(worker)++;
        ++runs;
        std::this_thread::yield();
        --users.at(worker);
      });
    };
    for (int job = 1; job <= 50; ++job) {
      pool.start([&] {
        run_tasks();
        run_tasks();
      });
      run_tasks();
      pool.finish();
      ASSERT_EQ(runs, job * 60);
    }
    EXPECT_EQ(clashes, 0);
  }
}

TEST(ThreadPool, AJobRunsWhileItsCallerGoesOn) {
  ThreadPool pool(2);
  std::atomic<bool> has_begun = false;
  std::atomic<bool> may_end = false;
  pool.start([&] {
    has_begun = true;
    has_begun.notify_one();
    may_end.wait(false);
  });
  has_begun.wait(false);
  may_end = true;
  may_end.notify_one();
  EXPECT_NO_THROW(pool.finish());
}

TEST(ThreadPool, FinishRethrowsWhatTheJobThrewOnce) {
  for (const int threads : {1, 3}) {
    ThreadPool pool(threads);
    pool.start([] { throw Error("lost"); });
    EXPECT_EQ(error_of([&] { pool.finish(); }), "lost");
    EXPECT_EQ(error_of([&] { pool.finish(); }), "(no error)");
  }
}

TEST(ThreadPool, LeavesSignalsToTheProgramsOwnThreads) {
  ThreadPool pool(2);
  std::array<std::atomic<int>, 2> blocks{-1, -1};
  pool.for_each(2, [&](std::size_t, int worker) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    blocks[worker] = sigismember(&mask, SIGUSR1);
    while (blocks[1 - worker] < 0) std::this_thread::yield();
  });
  EXPECT_EQ(blocks[0], 0);
  EXPECT_EQ(blocks[1], 1);
}

}  // namespace touchstone::thread_pool_test
