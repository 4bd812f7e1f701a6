// Judges one picture, and leaves a result that can be reported and approved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/diff.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/ignore.hpp"
#include "touchstone/image.hpp"
#include "touchstone/names.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// The case NAME has the golden GOLDEN/NAME.png, and writes only
/// OUT/DEVICE/NAME.{result.json,actual.png,diff.png}.
struct GoldenFolders {
  std::filesystem::path golden = "golden";
  std::filesystem::path out = "touchstone-out";
};

/// One picture to be judged. Cases that differ in name or device may run at once.
struct GoldenCase {
  std::string name{};            ///< A relative path with no extension, such as "hud/radar".
  std::string device = "image";  ///< What drew the picture, as the name of a folder.
  GoldenFolders folders{};
  std::string gpu{};  ///< The GPU that drew it and its driver, if any, for reports.
  /// The files of the program that drew it. Once one changes, the picture cannot be approved. By
  /// default they are this process's program and its own shared libraries.
  std::vector<std::filesystem::path> program{};
};

enum class CaseStatus : std::uint8_t {
  passed,
  skipped,  ///< The device is not on this machine.
  differs,
  out_of_bounds,
  missing,     ///< There is no golden, or no shot.
  unreadable,  ///< The golden, or the shot, is not a picture.
  wrong_size,
  no_device,  ///< It would have been skipped, but a device was required.
  error,      ///< The scene could not be loaded or drawn.
};

constexpr Names<9> enum_names(CaseStatus /*tag*/) {
  return {"passed",     "skipped",    "differs",   "out_of_bounds", "missing",
          "unreadable", "wrong_size", "no_device", "error"};
}

struct CaseResult {
  std::string name{};
  std::string device{};
  CaseStatus status = CaseStatus::passed;
  /// What is wrong, where the pictures are and how to approve them; or why it was skipped.
  std::string message{};
  std::vector<std::string> warnings{};
  /// From the golden or, where bounds judge, from the reference's picture.
  std::optional<Difference> difference{};
  std::optional<double> unproven{};  ///< Where bounds judge, as in Verdict.
  double seconds = 0;
  std::string suite{};  ///< Tells cases of one name apart: by default, their folder of scenes.
  std::string gpu{};    ///< As in GoldenCase.
  std::uint64_t ignored = 0;  ///< How many pixels were left out of the comparison.

  [[nodiscard]] bool failed() const { return status > CaseStatus::skipped; }
};

/// Compares `actual` with the case's golden, which it never writes, and records the result. If
/// `frame` is what `actual` was drawn from, a failure names the draw that made the worst pixel.
/// Throws Error if the name is not a plain relative path, `ignore` does not fit the picture, or the
/// result cannot be written.
TOUCHSTONE_API CaseResult check_golden(const GoldenCase& golden_case, const Image& actual,
                                       const Tolerance& tolerance = {},
                                       const Frame* frame = nullptr,
                                       const IgnoredRegions& ignore = {});

/// Judges `shot` by the bounds of `frame`, and records the result, which cannot be approved.
/// Throws Error as check_golden does, or if an option is out of range.
TOUCHSTONE_API CaseResult check_bounds(const GoldenCase& golden_case, const Image& shot,
                                       const Frame& frame, const VerifyOptions& options = {});

/// Records that the case has no picture, and why, in place of its earlier result. Throws Error as
/// check_golden does.
TOUCHSTONE_API CaseResult record_error(const GoldenCase& golden_case, const std::string& cause);

struct Approval {
  enum class Action : std::uint8_t {
    written,
    unchanged,  ///< The golden has these pixels already.
    refused,
  };

  std::string name{};
  Action action = Action::written;
  std::filesystem::path golden{};
  std::string reason{};  ///< For a refusal.
};

constexpr Names<3> enum_names(Approval::Action /*tag*/) {
  return {"written", "unchanged", "refused"};
}

/// Follows an approval or a report. Each is called from any thread, but never from two at once.
struct ResultsObserver {
  std::function<void(std::size_t done, std::size_t total)> on_progress{};
  /// A result is left out as stale: a file that it was made from has changed or gone.
  std::function<void(const std::string& name, const std::string& reason)> on_stale{};
};

/// Makes the named results' pictures the goldens, each atomically, even one that passed within a
/// tolerance. It refuses a stale result, a picture that only bounds can judge, and one whose golden
/// has changed since its run. Throws Error, having written nothing, if a name has no result.
TOUCHSTONE_API std::vector<Approval> approve(std::span<const std::string> names,
                                             const GoldenFolders& folders = {},
                                             const ResultsObserver& observer = {});

/// The same, for every result that failed and is not stale.
TOUCHSTONE_API std::vector<Approval> approve_all(const GoldenFolders& folders = {},
                                                 const ResultsObserver& observer = {});

/// The result as one JSON object.
TOUCHSTONE_API std::string to_json(const CaseResult& result);

}  // namespace touchstone
