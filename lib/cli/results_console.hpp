// Prints how an approval or a report is getting on.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "touchstone/golden.hpp"

namespace touchstone::cli {

/// Adds the name of each stale result to `stale`, and warns of the first few.
inline ResultsObserver observe_results(const Console& console, std::vector<std::string>& stale) {
  return {[&](std::size_t done, std::size_t total) { console.progress(done, total, "results"); },
          [&](const std::string& name, const std::string& reason) {
            constexpr std::size_t most = 10;
            stale.push_back(name);
            if (stale.size() > most) return;
            console.warn(std::vector{fmt::format("left out {}: {}", name, reason)});
          }};
}

inline void print_stale(const Console& console, const std::vector<std::string>& stale) {
  if (!stale.empty()) console.say(fmt::format("{} stale, and left out", stale.size()));
}

}  // namespace touchstone::cli
