// The other things that programs seed their random numbers from: the process id, and the system's
// random bytes.
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <span>

#include "modules/clock/pinned_time.hpp"

namespace {

// Past the most that Linux gives out, so that it never stands for another process.
constexpr pid_t pinned_id = (1 << 22) + 1;

pid_t real_id() { return static_cast<pid_t>(::syscall(SYS_getpid)); }

// Only the process that loaded this has the pinned id. A forked one needs its own.
const pid_t first_process = real_id();

thread_local std::uint64_t random_state = 1;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.

TOUCHSTONE_REPLACES pid_t getpid() noexcept {
  const pid_t real = real_id();
  return first_process == 0 || real == first_process ? pinned_id : real;
}

TOUCHSTONE_REPLACES int kill(pid_t process, int signal) noexcept {
  return static_cast<int>(
      ::syscall(SYS_kill, process == pinned_id ? first_process : process, signal));
}

TOUCHSTONE_REPLACES ssize_t getrandom(void* bytes, size_t count, unsigned /*flags*/) {
  for (std::uint8_t& byte : std::span(static_cast<std::uint8_t*>(bytes), count)) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    byte = static_cast<std::uint8_t>(random_state >> 56);
  }
  return static_cast<ssize_t>(count);
}

TOUCHSTONE_REPLACES int getentropy(void* bytes, size_t count) {
  return getrandom(bytes, count, 0) < 0 ? -1 : 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
