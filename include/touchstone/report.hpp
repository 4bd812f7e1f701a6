// Turns results into one self-contained HTML page and JUnit XML.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "touchstone/export.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/suite.hpp"

namespace touchstone {

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;  ///< Errors included.
  std::size_t errors = 0;
  std::size_t skipped = 0;

  void add(const CaseResult& result) {
    ++(result.failed() ? failed : result.status == CaseStatus::passed ? passed : skipped);
    if (result.status == CaseStatus::error) ++errors;
  }
};

TOUCHSTONE_API Tally tally(std::span<const CaseResult> cases);
/// As in "12 passed, 1 failed".
TOUCHSTONE_API std::string describe(const Tally& counts);
/// The counts as one JSON object.
TOUCHSTONE_API std::string to_json(const Tally& counts);

struct Report {
  Tally tally{};
  std::filesystem::path html{};
  std::filesystem::path junit{};
};

/// Merges the results under the folders `results` into `folders.out`/report.html and junit.xml,
/// leaving out those that are stale. The page's commands approve into `folders.golden` or, if that
/// is empty, into each run's own. Throws Error, and leaves no earlier report, if a folder is
/// missing, a result cannot be read, or there is none to report.
TOUCHSTONE_API Report merge_report(std::span<const std::filesystem::path> results,
                                   const GoldenFolders& folders,
                                   const ResultsObserver& observer = {});

/// The same for just `cases`, which were recorded in `folders.out`.
TOUCHSTONE_API Report write_report(std::span<const CaseResult> cases, const GoldenFolders& folders);

/// The same for what run_suite(options) gave, with the goldens or shots that have no scene.
TOUCHSTONE_API Report write_report(const SuiteResult& suite, const SuiteOptions& options,
                                   const ResultsObserver& observer = {});

/// Removes the report and JUnit XML in `out`, so that a run that is cut short cannot be taken for
/// the one before. Recording a result does this too. Throws Error if one cannot be removed.
TOUCHSTONE_API void remove_report(const std::filesystem::path& out);

/// What else is known of a shot.
struct ShotOrigin {
  std::string gpu{};              ///< As in GoldenCase.
  std::filesystem::path trace{};  ///< That the frame was loaded from, whose calls are then listed.
};

/// Judges `shot` by the bounds of `frame`, and writes a page on that one case to `html`. If their
/// sizes differ the page says so, and the verdict is a bare failure.
TOUCHSTONE_API Verdict write_bounds_report(const std::filesystem::path& html,
                                           const std::string& name, const Image& shot,
                                           const Frame& frame, const VerifyOptions& options = {},
                                           const ShotOrigin& origin = {});

}  // namespace touchstone
