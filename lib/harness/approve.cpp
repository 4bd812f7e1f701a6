// Makes results the goldens.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/files.hpp"
#include "core/thread_pool.hpp"
#include "formats/content_hash.hpp"
#include "harness/comparison.hpp"
#include "harness/judge.hpp"
#include "harness/suite_choice.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;
using Action = Approval::Action;

// The results of each name: one for each device, and for each run that was merged.
using RecordsByName = std::map<std::string, std::vector<Record>>;

// Suites with goldens of their own may share a folder of results.
struct Results {
  RecordsByName own;
  RecordsByName others;
};

Results load_results(const GoldenFolders& folders) {
  std::vector<Record> records;
  std::set<fs::path> used;
  for (const fs::path& file : find_records(folders.out)) {
    records.emplace_back(load_record(file)).pictures.clear();
    used.insert(records.back().golden_case.folders.golden);
  }
  const std::set<fs::path> own = choose_suite(used, folders.golden);
  Results results;
  for (Record& record : records) {
    RecordsByName& suite =
        own.contains(record.golden_case.folders.golden) ? results.own : results.others;
    suite[record.golden_case.name].push_back(std::move(record));
  }
  return results;
}

[[noreturn]] void refuse_other_suite(const Record& record, const GoldenFolders& folders) {
  throw Error(fmt::format(
      R"({}: "{}" was compared with the goldens in {}, not {}; give their folder as --golden)",
      folders.out.string(), record.golden_case.name, record.golden_case.folders.golden.string(),
      folders.golden.string()));
}

bool has_pixels(const fs::path& golden, const Image& image) {
  try {
    return at_common_depth(load_picture(golden), image,
                           [](const auto& a, const auto& b) { return a == b; });
  } catch (const Error&) {
    return false;
  }
}

// Throws Error with the reason if the record cannot be approved.
Action install(const Record& record, const fs::path& golden) {
  const fs::path actual = CaseFiles(record.golden_case).actual;
  const Buffer<std::uint8_t> bytes = read_file(actual);
  if (content_hash(bytes.span()) != record.actual_hash) {
    throw Error(
        fmt::format("{} is not the picture of this result; run the test again", actual.string()));
  }
  const Image image = to_8_bits(decode_picture(bytes.span(), actual.string()));
  if (has_pixels(golden, image)) return Action::unchanged;
  if (file_state(golden) != record.golden_hash) {
    throw Error(fmt::format("{} has changed since the run, which read {}; run the test again",
                            golden.string(), CaseFiles(record.golden_case).golden.string()));
  }
  save_png(golden, image,
           {.effort = PngEffort::small,
            .text = {{std::string(pixel_rules_keyword), std::to_string(pixel_rules_version)}}});
  return Action::written;
}

// The result to approve, or null if none failed. Throws Error with the reason for a refusal.
const Record* choose(std::span<const Record> records) {
  const auto chosen = std::ranges::find_if(records, &Record::approvable);
  if (chosen == records.end()) {
    const auto failed = std::ranges::find_if(records, &Record::failed);
    if (failed == records.end()) return nullptr;
    throw Error(fmt::format("the {} result cannot be a golden: {}", failed->golden_case.device,
                            failed->refusal.empty() ? "it left no picture" : failed->refusal));
  }
  for (const Record& other : records) {
    if (other.approvable() && other.actual_hash != chosen->actual_hash) {
      throw Error(fmt::format("two results disagree, {} and {}; remove one",
                              CaseFiles(chosen->golden_case).result.string(),
                              CaseFiles(other.golden_case).result.string()));
    }
  }
  return &*chosen;
}

std::vector<Approval> approve_each(const RecordsByName& records, const GoldenFolders& folders) {
  std::vector<Approval> approvals;
  for (const auto& [name, results] : records) {
    approvals.push_back(
        {name, Action::unchanged, CaseFiles({.name = name, .folders = folders}).golden});
  }
  ThreadPool().for_each(approvals.size(), [&](std::size_t index, int /*worker*/) {
    Approval& approval = approvals[index];
    try {
      const Record* record = choose(records.at(approval.name));
      if (record != nullptr) approval.action = install(*record, approval.golden);
    } catch (const Error& error) {
      approval.action = Action::refused;
      approval.reason = error.what();
    }
  });
  return approvals;
}

}  // namespace

std::vector<Approval> approve(std::span<const std::string> names, const GoldenFolders& folders) {
  const Results results = load_results(folders);
  RecordsByName named;
  for (const std::string& name : names) {
    const auto found = results.own.find(name);
    if (found == results.own.end()) {
      if (results.others.contains(name)) refuse_other_suite(results.others.at(name)[0], folders);
      throw Error(fmt::format(R"({}: no result is named "{}"; a name is a scene's path without )"
                              R"(its extension, as in "hud/radar")",
                              folders.out.string(), name));
    }
    named.insert(*found);
  }
  return approve_each(named, folders);
}

std::vector<Approval> approve_all(const GoldenFolders& folders) {
  auto [records, others] = load_results(folders);
  if (records.empty() && !others.empty()) refuse_other_suite(others.begin()->second[0], folders);
  std::erase_if(records, [](const auto& entry) {
    return std::ranges::none_of(entry.second, &Record::failed);
  });
  return approve_each(records, folders);
}

}  // namespace touchstone
