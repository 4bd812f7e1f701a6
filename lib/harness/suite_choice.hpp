// Tells whose goldens a result was compared with, when suites share a folder of results.
#pragma once

#include <filesystem>
#include <set>

namespace touchstone {

/// The folder of goldens that a run `used`. If that was on another machine, it is the longest end
/// of its path that is a folder under the working one, or failing that could be made there.
std::filesystem::path local_golden_folder(const std::filesystem::path& used);

/// Of the folders of goldens that runs `used`, those that `own` stands for: itself or, since a
/// checkout may lie anywhere, those whose paths end most like it. Failing that, the only suite is
/// taken if it ran on another machine, or if `own` is not the default and so was asked for.
std::set<std::filesystem::path> choose_suite(const std::set<std::filesystem::path>& used,
                                             const std::filesystem::path& own);

}  // namespace touchstone
