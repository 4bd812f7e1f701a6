// The ways in which a driver can get one call wrong, each made by changing state around the call.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace touchstone::faults {

enum class CallKind : std::uint8_t { draw, clear };

/// Puts the state back. Empty if the fault means nothing in the present state.
using Undo = std::function<void()>;

struct Fault {
  std::string_view name;
  CallKind kind;
  Undo (*plant)();
};

std::span<const Fault> all_faults();

/// Comes before each draw, so that a later one can be given stale values.
void remember_state();

}  // namespace touchstone::faults
