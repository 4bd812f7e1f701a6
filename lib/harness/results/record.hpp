// A case's files in the folder of results: how they are named, written and read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/json.hpp"
#include "harness/results/provenance.hpp"
#include "touchstone/golden.hpp"

namespace touchstone {

/// The keyword of the PNG text chunk in which a golden gives its version of the pixel rules.
inline constexpr std::string_view pixel_rules_keyword = "Touchstone pixel rules";

/// Throws Error unless the case's name and device keep all of these inside their folders.
struct CaseFiles {
  explicit CaseFiles(const GoldenCase& golden_case);

  std::filesystem::path golden;
  std::filesystem::path result;
  std::filesystem::path actual;
  std::filesystem::path diff;
};

/// A picture as the report shows it: opaque PNGs in base 64, of its colors and, unless it is
/// opaque, of its alpha. A browser's canvas would round the colors of a transparent PNG.
using Planes = std::vector<std::string>;
Planes to_planes(const Image& image);

/// What a result file holds. It has all that a report needs, so that the folder can be moved away
/// from the scenes and goldens.
struct Record {
  GoldenCase golden_case{};
  CaseStatus status = CaseStatus::passed;
  double seconds = 0;
  std::string summary{};  ///< What is wrong, without the paths of results.
  std::vector<std::string> warnings{};

  /// Why the picture cannot become the golden; empty if it can.
  std::string refusal{};
  std::string golden_hash{};  ///< Of the file as the run saw it; empty if there was none.
  std::optional<std::string> shot_state{};  ///< The file_state() of the shot, if one was sought.
  std::string actual_hash{};                ///< Empty if no picture was left.

  std::vector<int> worst{};  ///< x and y of the pixel to look at first, if any.
  std::string history{};     ///< Of that pixel, in lines.
  std::vector<Blame> blame{};
  /// Any of "expected", "low" and "high". The low bytes of a 16-bit golden are "expected_fine".
  std::map<std::string, Planes> pictures{};

  int supersample = 1;
  std::vector<int> sample{};  ///< If that is above 1, the frame's pixel that `history` is of.
  std::uint64_t ignored = 0;
  std::uint64_t actual_pixels = 0;  ///< How many the picture that was left has.

  std::string suite{};
  Provenance provenance{};
  /// Whether it was loaded from where its run left it. If so, its folders are valid from here.
  bool in_place = false;
  std::filesystem::file_time_type written{};  ///< When its run ended, if it is in place.

  [[nodiscard]] bool failed() const { return status > CaseStatus::skipped; }
  [[nodiscard]] bool approvable() const {
    return failed() && refusal.empty() && !actual_hash.empty();
  }
};

/// A verdict that has not been written yet.
struct Judgment {
  Record record{};
  std::optional<Difference> difference{};
  std::optional<Verdict> verdict{};  ///< Where bounds judge.
  Image actual{};  ///< Empty for a pass, unless it differs from the golden and so may be approved.
  Image diff{};    ///< Empty for a pass.
};

/// Makes `out` ready for new results, and gives the provenance that they all share.
Provenance begin_run(const std::filesystem::path& out);

/// Replaces the case's files.
CaseResult save_judgment(Judgment judgment);

/// The record's folder of results is worked out from where `file` now lies.
Record load_record(const std::filesystem::path& file);

/// All result files under `folder`, in order. Throws Error if it cannot be read.
std::vector<std::filesystem::path> find_records(const std::filesystem::path& folder);

/// The records in `files`, with each of their pictures left empty.
std::vector<Record> load_outlines(std::span<const std::filesystem::path> files,
                                  const ResultsObserver& observer);

/// Which file that the record was made from is no longer as it was, now that its scenes are in
/// `scenes`; or empty.
std::string find_change(const Record& record, const std::filesystem::path& scenes,
                        FileStates& states);

/// What a suite is called by default, given its folder of scenes or else of goldens.
std::string suite_name(const std::filesystem::path& folder);

/// What the result file and the report's page both say of the record.
Json describe_record(const Record& record);

/// For a POSIX shell.
std::string approve_command(const GoldenCase& golden_case);

/// Its message adds the paths of the pictures, and the command that approves them, to the summary.
CaseResult to_result(const Record& record);

}  // namespace touchstone
