#include "modules/clock/pinned_time.hpp"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace touchstone::pinned {
namespace {

constexpr Nanoseconds new_year_2020 = 1'577'836'800 * second;
constexpr Nanoseconds time_since_boot = 1000 * second;
constexpr int reads_in_a_millisecond = 256;

std::atomic<Nanoseconds> shared_time = 0;
std::atomic<long> swapping_thread = 0;
Nanoseconds frame_start = 0;
int swaps = 0;

thread_local Nanoseconds own_time = 0;
thread_local int reads = 0;

bool moves_time() {
  const long swapping = swapping_thread;
  return ::syscall(SYS_gettid) == (swapping != 0 ? swapping : ::syscall(SYS_getpid));
}

}  // namespace

Nanoseconds peek_time() { return std::max<Nanoseconds>(shared_time, own_time); }

Nanoseconds read_time() {
  if (++reads == reads_in_a_millisecond) note_waited(second / 1000);
  return peek_time();
}

void note_waited(Nanoseconds length) {
  reads = 0;
  own_time = peek_time() + std::max<Nanoseconds>(length, 0);
  if (moves_time()) shared_time = own_time;
}

void note_swap() {
  swapping_thread = ::syscall(SYS_gettid);
  const Nanoseconds sixtieth = (swaps + 1) * second / 60 - swaps * second / 60;
  swaps = (swaps + 1) % 60;
  frame_start = std::max(peek_time(), frame_start + sixtieth);
  shared_time = own_time = frame_start;
  reads = 0;
}

bool is_pacing() { return swapping_thread != 0 && moves_time(); }

Nanoseconds origin_of(clockid_t clock) {
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI) {
    return new_year_2020;
  }
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID ? 0
                                                                               : time_since_boot;
}

// A pinned date is far larger than any pinned time since boot, which tells the two clocks apart.
Nanoseconds time_until(const timespec& deadline) {
  const Nanoseconds given = to_nanoseconds(deadline);
  return given - (given > new_year_2020 / 2 ? new_year_2020 : time_since_boot) - peek_time();
}

void* next_function(const char* name) { return ::dlsym(RTLD_NEXT, name); }

}  // namespace touchstone::pinned

using namespace touchstone::pinned;  // NOLINT(google-build-using-namespace)

/// The driver calls this.
TOUCHSTONE_REPLACES void touchstone_swapped() { note_swap(); }

/// By this the library finds the module's file.
TOUCHSTONE_REPLACES const void* touchstone_module() { return &shared_time; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.

TOUCHSTONE_REPLACES int clock_gettime(clockid_t clock, timespec* time) noexcept {
  *time = to_timespec(origin_of(clock) + read_time());
  return 0;
}

TOUCHSTONE_REPLACES int timespec_get(timespec* time, int base) noexcept {
  *time = to_timespec(new_year_2020 + read_time());
  return base;
}

TOUCHSTONE_REPLACES int gettimeofday(timeval* time, void* zone) noexcept {
  const timespec now = to_timespec(new_year_2020 + read_time());
  // Its header says that this is never null, but programs ask for the zone alone.
  if (timeval* volatile given = time) *given = {now.tv_sec, now.tv_nsec / 1000};
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return 0;
}

TOUCHSTONE_REPLACES time_t time(time_t* copy) noexcept {
  const time_t now = (new_year_2020 + read_time()) / second;
  if (copy != nullptr) *copy = now;
  return now;
}

TOUCHSTONE_REPLACES clock_t clock() noexcept { return read_time() / (second / CLOCKS_PER_SEC); }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
