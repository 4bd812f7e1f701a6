// How much memory the work that runs side by side may take.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/quotas.hpp"

namespace touchstone {

inline std::uint64_t default_memory_budget() {
  constexpr std::uint64_t usual = std::uint64_t{1} << 30;
  return std::min(usual, process_quotas().memory_bytes.value_or(2 * usual) / 2);
}

/// How many tasks of `bytes` each may run at once: from 1 to `most`.
inline int workers_within(std::uint64_t budget, std::uint64_t bytes, int most) {
  const std::uint64_t fitting = budget / std::max<std::uint64_t>(bytes, 1);
  // Powers of two, so that tasks of many sizes fall into few classes.
  return fitting >= static_cast<std::uint64_t>(most)
             ? most
             : std::max(1, static_cast<int>(std::bit_floor(fitting)));
}

}  // namespace touchstone
