// Finds the goldens and scenes that a result belongs to, wherever it was made and now lies.
#pragma once

#include <filesystem>
#include <set>

#include "harness/results/record.hpp"

namespace touchstone {

/// A suite's folders on this machine.
struct Home {
  std::filesystem::path golden{};
  std::filesystem::path scenes{};  ///< Empty if the result has none, or they cannot be found.
};

/// Where the record is approved by a user who gave `own` as the folder of goldens. Away from any
/// checkout, as in a build folder, the default stands for the goldens that its run used.
Home home_for_approval(const Record& record, const std::filesystem::path& own);

/// Where a report finds the record's files. `own` is empty unless the user gave it.
Home home_for_report(const Record& record, const std::filesystem::path& own);

/// Of the folders of goldens that runs `used`, those that `own` stands for: itself or, since a
/// checkout may lie anywhere, those whose paths end most like it. Failing that, the only suite is
/// taken if it ran on another machine, or if `own` is not the default and so was asked for.
std::set<std::filesystem::path> choose_suite(const std::set<std::filesystem::path>& used,
                                             const std::filesystem::path& own);

}  // namespace touchstone
