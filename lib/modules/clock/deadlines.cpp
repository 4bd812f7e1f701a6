// A deadline in the pinned time becomes a real one, and moves that time on if it passes.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdarg>

#include "modules/clock/pinned_time.hpp"

namespace touchstone::pinned {
namespace {

// `wait` takes a deadline on the real monotonic clock. It returns ETIMEDOUT if that has passed, or
// -1 with that in errno.
template <typename Wait>
auto wait_until(const timespec* deadline, const Wait& wait) {
  if (deadline == nullptr) return wait(nullptr);
  const Nanoseconds length = std::max<Nanoseconds>(time_until(*deadline), 0);
  timespec real{};
  ::syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &real);
  real = to_timespec(to_nanoseconds(real) + length);
  const auto result = wait(&real);
  if ((result == -1 ? errno : result) == ETIMEDOUT) note_waited(length);
  return result;
}

// For the C library's functions whose last parameters are a clock and a deadline.
template <typename Function, typename... Arguments>
int wait_with(Function* next, const timespec* deadline, Arguments... arguments) {
  return wait_until(
      deadline, [&](const timespec* real) { return next(arguments..., CLOCK_MONOTONIC, real); });
}

// Not a local static, whose guard may itself wait through syscall().
std::atomic<decltype(&::syscall)> next_syscall = nullptr;

}  // namespace
}  // namespace touchstone::pinned

using namespace touchstone::pinned;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.

TOUCHSTONE_REPLACES int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                               clockid_t /*clock*/, const timespec* deadline) {
  static const auto next = TOUCHSTONE_NEXT(pthread_cond_clockwait);
  return wait_with(next, deadline, condition, mutex);
}

TOUCHSTONE_REPLACES int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                               const timespec* deadline) {
  return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, deadline);
}

// Both forms of a wait on one object: that which names its clock, and that which takes a date.
#define TOUCHSTONE_WAITS(Object, with_clock, with_date, exceptions)                       \
  TOUCHSTONE_REPLACES int with_clock(Object object, clockid_t, const timespec* deadline)  \
      exceptions {                                                                        \
    static const auto next = TOUCHSTONE_NEXT(with_clock);                                 \
    return wait_with(next, deadline, object);                                             \
  }                                                                                       \
  TOUCHSTONE_REPLACES int with_date(Object object, const timespec* deadline) exceptions { \
    return with_clock(object, CLOCK_REALTIME, deadline);                                  \
  }

TOUCHSTONE_WAITS(sem_t*, sem_clockwait, sem_timedwait, noexcept(false))
TOUCHSTONE_WAITS(pthread_mutex_t*, pthread_mutex_clocklock, pthread_mutex_timedlock, noexcept)
TOUCHSTONE_WAITS(pthread_rwlock_t*, pthread_rwlock_clockrdlock, pthread_rwlock_timedrdlock,
                 noexcept)
TOUCHSTONE_WAITS(pthread_rwlock_t*, pthread_rwlock_clockwrlock, pthread_rwlock_timedwrlock,
                 noexcept)

// The libraries of C++ and Rust wait for futures and semaphores through this.
TOUCHSTONE_REPLACES long syscall(long number, ...) noexcept {
  std::array<long, 6> words{};
  std::va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  if (next_syscall == nullptr) next_syscall = TOUCHSTONE_NEXT(syscall);
  const auto call = [&](long operation, auto timeout) {
    return next_syscall.load()(number, words[0], operation, words[2], timeout, words[4], words[5]);
  };
  if (number != SYS_futex || (static_cast<int>(words[1]) & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET) {
    return call(words[1], words[3]);
  }
  return wait_until(std::bit_cast<const timespec*>(words[3]), [&](const timespec* real) {
    return call(words[1] & ~FUTEX_CLOCK_REALTIME, real);
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
