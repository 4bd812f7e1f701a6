// The time that a program sees under `touchstone run --frame`, in nanoseconds from its start.
//
// One thread moves it: the first, and then whichever swaps. So it does not depend on how threads
// are scheduled. Any other thread sees that time, or its own if it has waited for longer.
#pragma once

#include <cstdint>
#include <ctime>

namespace touchstone::pinned {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds second = 1'000'000'000;

/// Reading it over and over moves it on, as that does a real clock.
Nanoseconds read_time();
/// The same without that.
Nanoseconds peek_time();
void note_waited(Nanoseconds length);
/// A frame takes a sixtieth of a second, or longer if the program has waited for longer.
void note_swap();
/// Whether this thread's sleeps only pace the frames, and need take no real time.
bool is_pacing();

/// What a clock shows at the start.
Nanoseconds origin_of(clockid_t clock);

/// Up to a deadline on any of the pinned clocks.
Nanoseconds time_until(const timespec& deadline);

/// The next definition of a function of the C library.
void* next_function(const char* name);

constexpr Nanoseconds to_nanoseconds(const timespec& time) {
  constexpr std::time_t centuries = std::time_t{1} << 32;  // A wait for ever must not overflow.
  return (time.tv_sec < centuries ? time.tv_sec : centuries) * second + time.tv_nsec;
}
constexpr timespec to_timespec(Nanoseconds time) { return {time / second, time % second}; }

}  // namespace touchstone::pinned

#define TOUCHSTONE_NEXT(function) \
  reinterpret_cast<decltype(&(function))>(touchstone::pinned::next_function(#function))
#define TOUCHSTONE_REPLACES extern "C" __attribute__((visibility("default")))
