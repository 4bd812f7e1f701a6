// Assertions about our own logic. Bad input never trips one: it throws Error where it enters.
#pragma once

namespace touchstone {

/// Throws std::logic_error, naming the caller. It follows a switch that covers its whole enum.
[[noreturn]] void unreachable(const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// The same unless `holds`. It is checked in every build, so keep it out of inner loops.
constexpr void invariant(bool holds, const char* file = __builtin_FILE(),
                         int line = __builtin_LINE()) {
  if (!holds) unreachable(file, line);
}

}  // namespace touchstone
