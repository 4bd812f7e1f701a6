#include "harness/results/suite_choice.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "touchstone/golden.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// The names in a path, the last first.
using Tail = std::vector<fs::path>;

Tail tail_of(const fs::path& folder) {
  Tail names;
  for (const fs::path& name : folder.lexically_normal().relative_path()) {
    if (!name.empty() && name != "." && name != "..") names.insert(names.begin(), name);
  }
  return names;
}

// The folder need not exist, nor be one that this user may look for.
Tail real_tail_of(const fs::path& folder) {
  const fs::path absolute = fs::current_path() / folder;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(absolute, error);
  return tail_of(error ? absolute : real);
}

bool is_from_elsewhere(const fs::path& golden) {
  std::error_code ignored;
  return golden.is_absolute() && !fs::exists(golden.parent_path(), ignored);
}

// Such a folder belongs to this checkout, so it stands for no other.
bool is_in_working_folder(const fs::path& golden) {
  const Tail here = real_tail_of(".");
  const Tail tail = real_tail_of(golden);
  return !is_from_elsewhere(golden) &&
         std::mismatch(here.rbegin(), here.rend(), tail.rbegin(), tail.rend()).first == here.rend();
}

// Of /ci/game/golden and /ci/game/tests/golden, which end alike in `shared` names, only the first
// can be the `golden` at the top of a checkout.
std::set<fs::path> outermost(std::set<fs::path> folders, std::size_t shared) {
  const auto top_of = [shared](const fs::path& folder) {
    const Tail tail = tail_of(folder);
    return Tail(tail.rbegin(), tail.rend() - static_cast<std::ptrdiff_t>(shared));
  };
  std::set<Tail> tops;
  for (const fs::path& folder : folders) tops.insert(top_of(folder));
  std::erase_if(folders, [&](const fs::path& folder) {
    Tail top = top_of(folder);
    while (!top.empty()) {
      top.pop_back();
      if (tops.contains(top)) return true;
    }
    return false;
  });
  return folders;
}

// The folder of goldens that a run `used`. If that was on another machine, it is the longest end
// of its path that is a folder under the working one, or failing that could be made there.
fs::path local_golden_folder(const fs::path& used) {
  if (!is_from_elsewhere(used)) return used;
  fs::path found = GoldenFolders().golden;
  fs::path end;
  bool exists = false;
  std::error_code ignored;
  for (const fs::path& name : tail_of(used)) {
    end = end.empty() ? name : name / end;
    const bool is_here = fs::is_directory(end, ignored);
    if (is_here || (!exists && fs::is_directory("." / end.parent_path(), ignored))) found = end;
    exists = exists || is_here;
  }
  return found;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// Scenes lie beside their goldens in the same way in every checkout.
fs::path scenes_beside(const Record& record, const fs::path& golden) {
  const Provenance& run = record.provenance;
  if (run.scenes.empty()) return {};
  const auto whole = [&](const fs::path& path) {
    return (run.working_folder / path).lexically_normal();
  };
  const fs::path step =
      whole(run.scenes).lexically_relative(whole(record.golden_case.folders.golden));
  const fs::path beside = (golden / step).lexically_normal();
  if (is_folder(beside)) return beside;
  return run.scenes.is_relative() && is_folder(run.scenes) ? run.scenes : fs::path();
}

}  // namespace

Home home_for_approval(const Record& record, const fs::path& own) {
  const Provenance& run = record.provenance;
  const auto& [used, out] = record.golden_case.folders;
  if (record.in_place && (used == own || real_tail_of(used) == real_tail_of(own))) {
    return {own, run.scenes};
  }
  const fs::path scenes = scenes_beside(record, own);
  if (own != GoldenFolders().golden) {
    const bool runs_own = scenes.empty() && !run.scenes.empty() &&
                          (record.in_place || is_folder(run.working_folder / run.scenes));
    return {own, runs_own ? run.working_folder / run.scenes : scenes};
  }
  const bool in_checkout = run.scenes.empty() ? is_folder(own) : !scenes.empty();
  if (record.in_place && (!in_checkout || is_in_working_folder(out))) return {used, run.scenes};
  return {own, scenes};
}

Home home_for_report(const Record& record, const fs::path& own) {
  const fs::path& used = record.golden_case.folders.golden;
  const fs::path& scenes = record.provenance.scenes;
  const fs::path golden = own.empty() ? local_golden_folder(used) : own;
  // A CI job that only merges results may have them at the run's own path, but no checkout.
  if (record.in_place && (is_folder(scenes) || is_folder(used))) {
    return {own.empty() && !is_folder(golden) ? used : golden, scenes};
  }
  return {golden, scenes_beside(record, golden)};
}

std::set<fs::path> choose_suite(const std::set<fs::path>& used, const fs::path& own) {
  const auto is_own = [real = real_tail_of(own)](const fs::path& folder) {
    return real_tail_of(folder) == real;
  };
  const bool ran_here = std::ranges::any_of(
      used, [&](const fs::path& folder) { return folder.is_relative() && is_own(folder); });
  const Tail own_tail = tail_of(fs::current_path() / own);

  std::set<fs::path> same;
  std::map<std::size_t, std::set<fs::path>> by_likeness;
  for (const fs::path& folder : used) {
    const Tail tail = tail_of(folder);
    const std::size_t shared = std::ranges::mismatch(tail, own_tail).in1 - tail.begin();
    // A relative path may have been given in another working folder.
    const bool may_be_own = folder.is_relative() && !ran_here && shared == tail.size();
    if (is_own(folder) || may_be_own) same.insert(folder);
    if (shared > 0 && !is_in_working_folder(folder)) by_likeness[shared].insert(folder);
  }
  if (!same.empty()) return same;
  if (!by_likeness.empty()) {
    return outermost(by_likeness.rbegin()->second, by_likeness.rbegin()->first);
  }
  const bool named = own != GoldenFolders().golden;
  return used.size() == 1 && (named || is_from_elsewhere(*used.begin())) ? used
                                                                         : std::set<fs::path>();
}

}  // namespace touchstone
