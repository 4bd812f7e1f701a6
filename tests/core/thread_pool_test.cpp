#include "core/thread_pool.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/pixels.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

TEST(ThreadPool, RunsEachTaskOnce) {
  ThreadPool pool(5);
  for (const std::size_t count : {0, 1, 2, 1000, 3}) {
    std::vector<int> runs(count);
    pool.for_each(count, [&](std::size_t index, int) { ++runs[index]; });
    EXPECT_EQ(runs, std::vector<int>(count, 1));
  }
}

TEST(ThreadPool, RethrowsTheEarliestFailure) {
  ThreadPool pool(4);
  const auto fail_from_seven = [](std::size_t index, int) {
    if (index >= 7) throw Error(std::to_string(index));
  };
  EXPECT_EQ(error_of([&] { pool.for_each(100, fail_from_seven); }), "7");
  EXPECT_EQ(error_of([&] { pool.for_each(7, fail_from_seven); }), "(no error)");
}

}  // namespace
}  // namespace touchstone
