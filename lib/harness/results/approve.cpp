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
#include "harness/memory_budget.hpp"
#include "harness/progress.hpp"
#include "harness/results/suite_choice.hpp"
#include "harness/suite/folder_scan.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;
using Action = Approval::Action;

// A golden that may be written, and its results: one for each device, and for each merged run.
struct Candidate {
  std::string name{};
  fs::path folder{};
  std::vector<const Record*> records{};  // Without the stale ones.
  std::string stale{};                   // Why one was left out.
  std::string refusal{};
};

fs::path golden_of(const Candidate& candidate) {
  return CaseFiles({.name = candidate.name, .folders = {candidate.folder}}).golden;
}

// Its folders of scenes and of goldens.
using Suite = std::pair<fs::path, fs::path>;

Suite suite_of(const Record& record) {
  const auto whole = [](const fs::path& folder) {
    return (fs::current_path() / folder / "").lexically_normal();
  };
  return {whole(record.provenance.scenes), whole(record.golden_case.folders.golden)};
}

// Suites with goldens of their own may share a folder of results.
class Results {
 public:
  Results(const GoldenFolders& folders, const ResultsObserver& observer)
      : folders_(folders), records_(load_outlines(find_records(folders.out), observer)) {
    std::set<fs::path> used;
    for (const Record& record : records_) used.insert(record.golden_case.folders.golden);
    own_ = choose_suite(used, folders.golden);
    for (const Record& record : records_) {
      if (!record.in_place) continue;
      const Record*& latest = latest_[suite_of(record)];
      if (latest == nullptr || record.written > latest->written) latest = &record;
    }
  }

  // Those of the user's own suite for which `wanted` holds.
  std::vector<Candidate> candidates(const std::function<bool(const Record&)>& wanted) {
    std::map<std::pair<std::string, fs::path>, Candidate> found;
    for (const Record& record : records_) {
      if (!is_own(record) || !wanted(record)) continue;
      const std::string& name = record.golden_case.name;
      const Home home = home_for_approval(record, folders_.golden);
      const auto entry = found.try_emplace({name, home.golden}, Candidate{name, home.golden}).first;
      add(record, home, entry->second);
    }
    std::vector<Candidate> list;
    list.reserve(found.size());
    for (auto& [key, candidate] : found) list.push_back(std::move(candidate));
    return list;
  }

  // Why the failure is left over from an experiment: a later run of its scenes drew models with
  // other options. Empty if it is not.
  [[nodiscard]] std::string why_superseded(const Record& record) const {
    const Provenance& run = record.provenance;
    if (!record.in_place || !run.is_model) return "";
    const std::string& latest = latest_.at(suite_of(record))->provenance.model_options;
    if (run.model_options == latest) return "";
    const auto words = [](const std::string& options) {
      return options.empty() ? "no options" : options;
    };
    return fmt::format("it was drawn with {}, but the latest run had {}; approve it by name",
                       words(run.model_options), words(latest));
  }

  [[nodiscard]] bool has_own() const { return !own_.empty(); }

  // Throws Error if `wanted` holds for a result of another suite that is not stale.
  void refuse_others(const std::function<bool(const Record&)>& wanted) {
    for (const Record& record : records_) {
      if (is_own(record) || !wanted(record) ||
          (record.in_place && !find_change(record, record.provenance.scenes, states_).empty())) {
        continue;
      }
      throw Error(fmt::format(
          R"({}: "{}" was compared with the goldens in {}, not {}; give their folder as --golden)",
          folders_.out.string(), record.golden_case.name,
          record.golden_case.folders.golden.string(), folders_.golden.string()));
    }
  }

 private:
  [[nodiscard]] bool is_own(const Record& record) const {
    return own_.contains(record.golden_case.folders.golden);
  }

  void add(const Record& record, const Home& home, Candidate& candidate) {
    if (home.scenes.empty() && !record.provenance.scenes.empty()) {
      candidate.refusal = fmt::format(
          "its scenes, {}, are not beside {}; approve from the top of a checkout, or give --golden",
          record.provenance.scenes.string(), home.golden.string());
      return;
    }
    std::string change = find_change(record, home.scenes, states_);
    // Such as a GPU's failure for want of the golden that has since been approved.
    if (change.empty() && record.failed() && !record.refusal.empty() &&
        record.provenance.shots.empty() && file_state(golden_of(candidate)) != record.golden_hash) {
      change = golden_of(candidate).string() + " has changed since the run";
    }
    if (change.empty()) {
      candidate.records.push_back(&record);
    } else {
      candidate.stale = std::move(change);
    }
  }

  const GoldenFolders& folders_;
  std::vector<Record> records_;
  std::set<fs::path> own_;
  std::map<Suite, const Record*> latest_;
  FileStates states_;
};

// The result to approve, or null if all equal the golden. Throws Error with the reason for a
// refusal.
const Record* choose(const Candidate& candidate) {
  std::vector<const Record*> records = candidate.records;
  if (records.empty()) throw Error(candidate.stale + "; run the test again");
  if (std::ranges::any_of(records, &Record::failed)) {
    std::erase_if(records, [](const Record* record) { return !record->failed(); });
  }
  const Record& first = *records.front();
  std::erase_if(records, [](const Record* record) {
    return record->actual_hash.empty() || !record->refusal.empty();
  });
  if (records.empty() && first.failed()) {
    throw Error(fmt::format("the {} result cannot be a golden: {}", first.golden_case.device,
                            first.refusal.empty() ? "it left no picture" : first.refusal));
  }
  for (const Record* other : records) {
    if (other->actual_hash != records.front()->actual_hash) {
      throw Error(fmt::format("two results disagree, {} and {}; remove one",
                              CaseFiles(records.front()->golden_case).result.string(),
                              CaseFiles(other->golden_case).result.string()));
    }
  }
  return records.empty() ? nullptr : records.front();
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
  if (const std::string placeholder = describe_placeholder(golden); !placeholder.empty()) {
    throw Error(placeholder);
  }
  const Image image = to_8_bits(decode_picture(bytes.span(), actual.string()));
  // In this order, a change that another approval makes meanwhile is seen to be the same picture.
  const bool changed = file_state(golden) != record.golden_hash;
  if (has_pixels(golden, image)) return Action::unchanged;
  if (changed) {
    throw Error(fmt::format("{} has changed since the run, which read {}; run the test again",
                            golden.string(), CaseFiles(record.golden_case).golden.string()));
  }
  save_png(golden, image,
           {.effort = PngEffort::small,
            .text = {{std::string(pixel_rules_keyword), std::to_string(pixel_rules_version)}}});
  return Action::written;
}

// A new golden must not be one file with another, old or new, once it is checked out on a system
// that ignores case.
void refuse_case_twins(std::vector<Candidate>& candidates) {
  std::set<fs::path> folders;
  std::map<std::string, std::set<std::string>> spellings;
  const auto add = [&](const fs::path& file) {
    spellings[fold_case(file.generic_string())].insert(file.generic_string());
  };
  std::vector<Candidate*> new_ones;
  for (Candidate& candidate : candidates) {
    std::error_code ignored;
    if (fs::exists(golden_of(candidate), ignored)) continue;
    new_ones.push_back(&candidate);
    add(golden_of(candidate));
    if (folders.insert(candidate.folder).second && fs::is_directory(candidate.folder, ignored)) {
      for (const std::string& file : list_files(candidate.folder)) add(candidate.folder / file);
    }
  }
  for (Candidate* candidate : new_ones) {
    const std::string golden = golden_of(*candidate).generic_string();
    for (const std::string& twin : spellings[fold_case(golden)]) {
      if (twin == golden) continue;
      candidate->refusal = fmt::format(
          "{} and {} would be one file on a system that ignores case; rename one", golden, twin);
    }
  }
}

int workers_for(std::span<const Candidate> candidates) {
  constexpr std::uint64_t bytes_per_pixel = 24;
  std::uint64_t pixels = 0;
  for (const Candidate& candidate : candidates) {
    for (const Record* record : candidate.records) pixels = std::max(pixels, record->actual_pixels);
  }
  return workers_within(default_memory_budget(), pixels * bytes_per_pixel, available_cores());
}

std::vector<Approval> approve_each(std::vector<Candidate> candidates,
                                   const ResultsObserver& observer) {
  refuse_case_twins(candidates);
  std::vector<Approval> approvals(candidates.size());
  Progress progress(observer, candidates.size());
  ThreadPool(workers_for(candidates))
      .for_each(candidates.size(), [&](std::size_t index, int /*worker*/) {
        const Candidate& candidate = candidates[index];
        Approval& approval =
            approvals[index] = {candidate.name, Action::unchanged, golden_of(candidate)};
        try {
          if (!candidate.refusal.empty()) throw Error(candidate.refusal);
          if (const Record* record = choose(candidate))
            approval.action = install(*record, approval.golden);
        } catch (const Error& error) {
          approval.action = Action::refused;
          approval.reason = error.what();
        }
        progress.step();
      });
  return approvals;
}

}  // namespace

std::vector<Approval> approve(std::span<const std::string> names, const GoldenFolders& folders,
                              const ResultsObserver& observer) {
  Results results(folders, observer);
  const std::set<std::string> wanted(names.begin(), names.end());
  std::vector<Candidate> candidates = results.candidates(
      [&](const Record& record) { return wanted.contains(record.golden_case.name); });
  for (const std::string& name : wanted) {
    const auto found = std::ranges::lower_bound(candidates, name, {}, &Candidate::name);
    const auto count = std::ranges::upper_bound(candidates, name, {}, &Candidate::name) - found;
    if (count > 1) {
      throw Error(fmt::format(R"({}: "{}" may be a golden in {} or in {}; give one as --golden)",
                              folders.out.string(), name, found[0].folder.string(),
                              found[1].folder.string()));
    }
    if (count == 1) continue;
    results.refuse_others([&](const Record& record) { return record.golden_case.name == name; });
    throw Error(fmt::format(R"({}: no result is named "{}"; a name is a scene's path without )"
                            R"(its extension, as in "hud/radar")",
                            folders.out.string(), name));
  }
  return approve_each(std::move(candidates), observer);
}

std::vector<Approval> approve_all(const GoldenFolders& folders, const ResultsObserver& observer) {
  Results results(folders, observer);
  if (!results.has_own()) results.refuse_others([](const Record& /*record*/) { return true; });
  std::vector<Candidate> candidates = results.candidates(&Record::failed);
  for (Candidate& candidate : candidates) {
    std::erase_if(candidate.records, [&](const Record* record) {
      const std::string reason = results.why_superseded(*record);
      if (!reason.empty()) candidate.stale = reason;
      return !reason.empty();
    });
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const bool stale = candidate.records.empty() && candidate.refusal.empty();
    if (stale && observer.on_stale) observer.on_stale(candidate.name, candidate.stale);
    return stale;
  });
  return approve_each(std::move(candidates), observer);
}

}  // namespace touchstone
