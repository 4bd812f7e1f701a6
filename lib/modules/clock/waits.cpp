// Sleeps and time-outs move the pinned time on.
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "modules/clock/pinned_time.hpp"

namespace touchstone::pinned {
namespace {

constexpr Nanoseconds millisecond = second / 1000;

int sleep_for(Nanoseconds length) {
  // Even a pacing thread gives the others a moment, since it may be waiting for one of them.
  timespec left =
      to_timespec(std::max<Nanoseconds>(is_pacing() ? std::min(length, millisecond) : length, 0));
  const int interrupted = TOUCHSTONE_NEXT(clock_nanosleep)(CLOCK_MONOTONIC, 0, &left, nullptr);
  note_waited(length);
  return interrupted;
}

// `ready` is the number of things that ended the wait early.
int after_polling(int ready, Nanoseconds timeout) {
  if (ready == 0 && timeout > 0) note_waited(timeout);
  return ready;
}

}  // namespace
}  // namespace touchstone::pinned

using namespace touchstone::pinned;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.

TOUCHSTONE_REPLACES int clock_nanosleep(clockid_t /*clock*/, int flags, const timespec* time,
                                        timespec* left) {
  const int error =
      sleep_for((flags & TIMER_ABSTIME) != 0 ? time_until(*time) : to_nanoseconds(*time));
  if (left != nullptr && error != 0) *left = {};
  return error;
}

TOUCHSTONE_REPLACES int nanosleep(const timespec* time, timespec* left) {
  const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

TOUCHSTONE_REPLACES int usleep(useconds_t microseconds) {
  const timespec time = to_timespec(Nanoseconds{microseconds} * 1000);
  return nanosleep(&time, nullptr);
}

TOUCHSTONE_REPLACES unsigned sleep(unsigned seconds) {
  sleep_for(seconds * second);
  return 0;
}

TOUCHSTONE_REPLACES int poll(pollfd* files, nfds_t count, int milliseconds) {
  static const auto next = TOUCHSTONE_NEXT(poll);
  return after_polling(next(files, count, milliseconds), milliseconds * millisecond);
}

TOUCHSTONE_REPLACES int ppoll(pollfd* files, nfds_t count, const timespec* timeout,
                              const sigset_t* signals) {
  static const auto next = TOUCHSTONE_NEXT(ppoll);
  return after_polling(next(files, count, timeout, signals),
                       timeout != nullptr ? to_nanoseconds(*timeout) : 0);
}

TOUCHSTONE_REPLACES int epoll_wait(int set, epoll_event* events, int count, int milliseconds) {
  static const auto next = TOUCHSTONE_NEXT(epoll_wait);
  return after_polling(next(set, events, count, milliseconds), milliseconds * millisecond);
}

TOUCHSTONE_REPLACES int select(int count, fd_set* reading, fd_set* writing, fd_set* failing,
                               timeval* timeout) {
  static const auto next = TOUCHSTONE_NEXT(select);
  const Nanoseconds length =
      timeout != nullptr ? to_nanoseconds({timeout->tv_sec, timeout->tv_usec * 1000}) : 0;
  if (count == 0 && timeout != nullptr) {
    const timespec time = to_timespec(length);
    return nanosleep(&time, nullptr);
  }
  return after_polling(next(count, reading, writing, failing, timeout), length);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
