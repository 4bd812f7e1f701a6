// What a container lets this process use, which can be far less than the machine has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace touchstone {

/// Each is the tightest that the process's control group or any group above it sets.
struct Quotas {
  std::optional<int> cores{};  ///< Processor time, rounded up to whole cores.
  std::optional<std::uint64_t> memory_bytes{};
};

/// From Linux's control groups, version 1 or 2, in the /proc and /sys under `root`. What cannot be
/// read sets no quota.
Quotas read_quotas(const std::filesystem::path& root);

/// This process's, as they were at the first call. On Windows it has none.
const Quotas& process_quotas();

}  // namespace touchstone
