#include "harness/report/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "harness/results/suite_choice.hpp"
#include "harness/suite/folder_scan.hpp"
#include "harness/suite/suite_files.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// Each once, though the folders may hold one another.
std::vector<fs::path> find_all_records(std::span<const fs::path> folders) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> found = find_records(folder);
    const fs::path real_folder = fs::canonical(folder);
    for (const fs::path& file : found) {
      if (seen.insert(real_folder / file.lexically_relative(folder)).second) files.push_back(file);
    }
  }
  return files;
}

// Empty if the record still holds, or its suite is not on this machine to tell.
std::string why_stale(const Record& record, const Home& home, FileStates& states) {
  const bool suite_is_here =
      record.provenance.scenes.empty() ? record.in_place : !home.scenes.empty();
  if (!suite_is_here) return "";
  std::string change = find_change(record, home.scenes, states);
  if (!change.empty() || record.failed() || record.golden_hash.empty()) return change;
  // A pass vouches only for the golden that it saw.
  const fs::path golden = find_png(home.golden, record.golden_case.name);
  std::error_code ignored;
  const bool same =
      !fs::is_directory(home.golden, ignored) || file_state(golden) == record.golden_hash;
  return same ? "" : golden.string() + " has changed since the run";
}

// Whether anything that the record was made from or compared with is there.
bool has_files_in(const Record& record, const Home& home) {
  std::error_code ignored;
  return fs::exists(find_png(home.golden, record.golden_case.name), ignored) ||
         std::ranges::any_of(record.provenance.files, [&](const auto& file) {
           return fs::path(file.first).is_relative() &&
                  fs::exists(home.scenes / file.first, ignored);
         });
}

// The home of each record. Any project may have a folder called "scenes", so one in which moved
// results have no file is not taken for theirs.
std::vector<Home> find_homes(std::span<const Record> records, const fs::path& own_golden) {
  std::vector<Home> homes;
  std::set<fs::path> known;
  for (const Record& record : records) {
    const Home& home = homes.emplace_back(home_for_report(record, own_golden));
    if (!known.contains(home.scenes) && (record.in_place || has_files_in(record, home))) {
      known.insert(home.scenes);
    }
  }
  for (Home& home : homes) {
    if (!known.contains(home.scenes)) home.scenes.clear();
  }
  return homes;
}

// Gives each record that is kept its folders on this machine.
std::vector<Record> without_stale(std::vector<Record> records, const fs::path& own_golden,
                                  const ResultsObserver& observer) {
  std::vector<Record> kept;
  FileStates states;
  const std::vector<Home> homes = find_homes(records, own_golden);
  for (std::size_t index = 0; index < records.size(); ++index) {
    Record& record = records[index];
    const Home& home = homes[index];
    if (const std::string reason = why_stale(record, home, states); !reason.empty()) {
      if (observer.on_stale) observer.on_stale(record.golden_case.name, reason);
      continue;
    }
    record.golden_case.folders.golden = home.golden;
    record.provenance.scenes = home.scenes;
    if (!record.failed()) record.actual_hash.clear();  // The page shows no picture of a pass.
    kept.push_back(std::move(record));
  }
  return kept;
}

// Runs that gave their suites one name, as from different working folders, are told apart by their
// folders of results.
void separate_suites(std::vector<Record>& records) {
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  std::set<std::string> shared;
  for (const Record& record : records) {
    if (!seen.emplace(record.suite, record.golden_case.device, record.golden_case.name).second) {
      shared.insert(record.suite);
    }
  }
  for (Record& record : records) {
    if (shared.contains(record.suite))
      record.suite = (record.golden_case.folders.out / record.suite).string();
  }
}

}  // namespace

std::vector<Record> merge_records(std::span<const fs::path> results, const fs::path& golden,
                                  const ResultsObserver& observer) {
  const std::vector<fs::path> files = find_all_records(results);
  std::vector<Record> records = without_stale(load_outlines(files, observer), golden, observer);
  if (records.empty()) {
    throw Error(fmt::format("{}: {}", results.empty() ? "results" : results.front().string(),
                            files.empty() ? "expected files named *.result.json, found none"
                                          : "every result is stale; run the tests again"));
  }
  separate_suites(records);
  return records;
}

Leftovers find_leftovers(std::span<const Record> records) {
  struct Users {
    std::set<fs::path> scenes;
    std::set<std::string> names;
    bool shots = false;
  };
  std::map<fs::path, Users> folders;
  for (const Record& record : records) {
    const Provenance& run = record.provenance;
    Users& users = folders[run.shots.empty() ? record.golden_case.folders.golden : run.shots];
    if (!run.scenes.empty()) users.scenes.insert(run.scenes);
    users.names.insert(record.golden_case.name);
    users.shots = !run.shots.empty();
  }
  Leftovers leftovers;
  for (const auto& [folder, users] : folders) {
    std::map<std::string, std::size_t> disowned;
    for (const fs::path& scenes : users.scenes) {
      for (const std::string& name : find_orphans(scenes, folder)) ++disowned[name];
    }
    for (const auto& [name, count] : disowned) {
      if (count < users.scenes.size() || users.names.contains(name)) continue;
      (users.shots ? leftovers.shots : leftovers.goldens)
          .push_back(find_png(folder, name).string());
    }
  }
  return leftovers;
}

}  // namespace touchstone
