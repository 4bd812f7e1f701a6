// Gathers the results of several runs for one report.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "harness/report/page.hpp"

namespace touchstone {

/// The results under the folders `results` that are not stale, as from load_outlines, with their
/// folders on this machine. `golden` is empty unless the user gave it. Throws Error if none is
/// left.
std::vector<Record> merge_records(std::span<const std::filesystem::path> results,
                                  const std::filesystem::path& golden,
                                  const ResultsObserver& observer);

/// The goldens and shots that neither a scene nor one of those records goes with.
Leftovers find_leftovers(std::span<const Record> records);

}  // namespace touchstone
