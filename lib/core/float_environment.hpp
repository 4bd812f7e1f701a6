// Shields arithmetic from the caller's rounding mode and flush-to-zero setting.
#pragma once

#include <cfenv>
#include <optional>

namespace touchstone {

/// While one lives, its thread rounds to nearest, keeps denormals and traps nothing. Every public
/// entry point that does float arithmetic or parses a number starts with one.
class FloatEnvironment {
 public:
  FloatEnvironment();
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;
  ~FloatEnvironment();

 private:
  std::optional<std::fenv_t> callers_;  // None if it was the default already.
#ifdef __MINGW32__
  unsigned callers_sse_ = 0;  // Its fesetenv sets only the x87 unit.
#endif
};

}  // namespace touchstone
