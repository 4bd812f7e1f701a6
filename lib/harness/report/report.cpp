// Gathers results for the page and the XML.
#include "touchstone/report.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "harness/judge.hpp"
#include "harness/report/entries.hpp"
#include "harness/report/junit.hpp"
#include "harness/report/page.hpp"
#include "harness/suite_choice.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// `record_at` is called for each index, from several threads. It may fill in that one of `cases`.
Report write_files(std::span<const CaseResult> cases,
                   const std::function<Record(std::size_t)>& record_at, const fs::path& out) {
  const FloatEnvironment environment;
  std::vector<PageEntry> entries = gather_entries(cases.size(), record_at);
  Report report{tally(cases), out / "report.html", out / "junit.xml"};
  write_file(report.html, report_page(std::move(entries)));
  write_file(report.junit, junit_xml(cases));
  return report;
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

Report merge_report(std::span<const fs::path> results, const GoldenFolders& folders) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& folder : results) {
    const std::vector<fs::path> found = find_records(folder);
    const fs::path real_folder = fs::canonical(folder);
    for (const fs::path& file : found) {
      if (seen.insert(real_folder / file.lexically_relative(folder)).second) files.push_back(file);
    }
  }
  if (files.empty()) {
    throw Error(fmt::format("{}: expected files named *.result.json, found none",
                            results.empty() ? "results" : results.front().string()));
  }
  std::vector<CaseResult> cases(files.size());
  const auto record_at = [&](std::size_t index) {
    Record record = load_record(files[index]);
    fs::path& golden = record.golden_case.folders.golden;
    golden = folders.golden.empty() ? local_golden_folder(golden) : folders.golden;
    cases[index] = to_result(record);
    return record;
  };
  return write_files(cases, record_at, folders.out);
}

Report write_report(std::span<const CaseResult> cases, const GoldenFolders& folders) {
  const auto record_at = [&](std::size_t index) -> Record {
    const CaseResult& result = cases[index];
    const GoldenCase golden_case{result.name, result.device, folders};
    if (!result.failed()) {
      return {golden_case, result.status, result.seconds, result.message, result.warnings};
    }
    return load_record(CaseFiles(golden_case).result);
  };
  return write_files(cases, record_at, folders.out);
}

void write_bounds_report(const fs::path& html, const std::string& name, const Image& shot,
                         const Frame& frame, const VerifyOptions& options) {
  const FloatEnvironment environment;
  const Image reference = make_software_device({.threads = options.threads})->render(frame).image;
  Judgment judgment =
      judge_by_bounds({name, "shot"}, shot, frame, reference, options, Evidence::always);
  judgment.record.pictures["actual"] = to_planes(judgment.actual);
  judgment.record.pictures["diff"] = to_planes(judgment.diff);
  write_file(html, report_page({PageEntry(judgment.record)}));
}

}  // namespace touchstone
