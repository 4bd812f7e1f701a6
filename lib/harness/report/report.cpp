// Gathers results for the page and the XML.
#include "touchstone/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "harness/judge.hpp"
#include "harness/report/entries.hpp"
#include "harness/report/junit.hpp"
#include "harness/report/merge.hpp"
#include "harness/report/page.hpp"
#include "harness/suite/folder_scan.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view html_name = "report.html";
constexpr std::string_view junit_name = "junit.xml";

// `record_at` is called for each index of `cases`, from several threads.
Report write_files(std::span<const CaseResult> cases,
                   const std::function<Record(std::size_t)>& record_at, const Leftovers& leftovers,
                   const fs::path& out, const ResultsObserver& observer) {
  const FloatEnvironment environment;
  std::vector<PageEntry> entries =
      gather_entries(cases.size(), record_at, page_picture_bytes, [&](std::size_t done) {
        if (observer.on_progress) observer.on_progress(done, cases.size());
      });
  Report report{tally(cases), out / html_name, out / junit_name};
  write_file(report.html, report_page(std::move(entries), leftovers));
  write_file(report.junit, junit_xml(cases));
  return report;
}

Report write_run(std::span<const CaseResult> cases, const GoldenFolders& folders,
                 const Leftovers& leftovers, const ResultsObserver& observer) {
  const auto record_at = [&](std::size_t index) -> Record {
    const CaseResult& result = cases[index];
    const GoldenCase golden_case{result.name, result.device, folders, result.gpu};
    if (result.failed()) return load_record(CaseFiles(golden_case).result);
    return {.golden_case = golden_case,
            .status = result.status,
            .seconds = result.seconds,
            .summary = result.message,
            .warnings = result.warnings,
            .ignored = result.ignored,
            .suite = result.suite};
  };
  return write_files(cases, record_at, leftovers, folders.out, observer);
}

}  // namespace

Tally tally(std::span<const CaseResult> cases) {
  Tally counts;
  for (const CaseResult& result : cases) counts.add(result);
  return counts;
}

std::string describe(const Tally& counts) {
  std::string text = fmt::format("{} passed, {} failed", counts.passed, counts.failed);
  if (counts.errors > 0) text += fmt::format(" ({} could not be drawn)", counts.errors);
  if (counts.skipped > 0) text += fmt::format(", {} skipped", counts.skipped);
  return text;
}

std::string to_json(const Tally& counts) {
  return Json::object({{"passed", counts.passed},
                       {"failed", counts.failed},
                       {"errors", counts.errors},
                       {"skipped", counts.skipped}})
      .text();
}

void remove_report(const fs::path& out) {
  for (const std::string_view name : {html_name, junit_name}) {
    std::error_code error;
    if (!fs::is_regular_file(out / name, error)) continue;
    fs::remove(file_identity(out / name), error);
    if (error)
      throw Error(fmt::format("{}: cannot remove: {}", (out / name).string(), error.message()));
  }
}

Report merge_report(std::span<const fs::path> results, const GoldenFolders& folders,
                    const ResultsObserver& observer) {
  remove_report(folders.out);
  const std::vector<Record> records = merge_records(results, folders.golden, observer);
  std::vector<CaseResult> cases(records.size());
  std::ranges::transform(records, cases.begin(), to_result);
  const auto record_at = [&](std::size_t index) {
    Record record = records[index];
    if (record.failed())
      record.pictures = load_record(CaseFiles(record.golden_case).result).pictures;
    return record;
  };
  return write_files(cases, record_at, find_leftovers(records), folders.out, observer);
}

Report write_report(std::span<const CaseResult> cases, const GoldenFolders& folders) {
  return write_run(cases, folders, {}, {});
}

Report write_report(const SuiteResult& suite, const SuiteOptions& options,
                    const ResultsObserver& observer) {
  Leftovers leftovers;
  for (const std::string& name : suite.orphans) {
    if (options.shots.empty()) {
      leftovers.goldens.push_back(find_png(options.folders.golden, name).string());
    } else {
      leftovers.shots.push_back(find_png(options.shots, name).string());
    }
  }
  return write_run(suite.cases, options.folders, leftovers, observer);
}

Verdict write_bounds_report(const fs::path& html, const std::string& name, const Image& shot,
                            const Frame& frame, const VerifyOptions& options,
                            const ShotOrigin& origin) {
  const FloatEnvironment environment;
  const Image reference = make_software_device({.threads = options.threads})->render(frame).image;
  Judgment judgment = judge_by_bounds({name, "shot", {}, origin.gpu}, shot, frame, reference,
                                      options, {true, origin.trace});
  judgment.record.pictures["actual"] = to_planes(judgment.actual);
  judgment.record.pictures["diff"] = to_planes(judgment.diff);
  write_file(html, report_page({PageEntry(judgment.record)}));
  return std::move(judgment.verdict).value_or(Verdict());
}

}  // namespace touchstone
