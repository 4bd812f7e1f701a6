// Runs the cases of a suite side by side, within a budget of memory.
#include "touchstone/suite.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include "core/float_environment.hpp"
#include "core/thread_pool.hpp"
#include "harness/memory_budget.hpp"
#include "harness/suite/scene_judge.hpp"
#include "harness/suite/suite_files.hpp"
#include "touchstone/report.hpp"

namespace touchstone {
namespace {

// Whole cases share out better than the tiles of small pictures, so at first each thread takes a
// case. One that needs more than its part of the budget waits for a later round, in which fewer run
// at once, each with more memory and more threads.
class Rounds {
 public:
  Rounds(const SuiteOptions& options, std::span<const SceneFile> scenes)
      : options_(options),
        scenes_(scenes),
        threads_(options.software.threads == 0 ? available_cores() : options.software.threads),
        budget_(options.memory_bytes.value_or(default_memory_budget())),
        judge_(options),
        results_(scenes.size()) {
    for (std::size_t index = 0; index < scenes.size(); ++index) waiting_[threads_].push_back(index);
  }

  std::vector<CaseResult> run() && {
    while (!waiting_.empty()) {
      auto round = waiting_.extract(waiting_.begin());
      std::ranges::sort(round.mapped());
      run_round(round.mapped(),
                static_cast<int>(std::min<std::size_t>(round.key(), round.mapped().size())));
    }
    return std::move(results_);
  }

 private:
  void run_round(const std::vector<std::size_t>& cases, int workers) {
    SoftwareOptions software = options_.software;
    software.threads = threads_ / workers;
    std::vector<std::unique_ptr<Device>> devices(workers);
    std::ranges::generate(devices, [&] { return make_software_device(software); });
    ThreadPool(workers).for_each(cases.size(), [&](std::size_t at, int worker) {
      Allowance allowance{*devices[worker], software.threads};
      if (workers > 1) allowance.memory_bytes = budget_ / workers;
      try {
        run_case(cases[at], allowance);
      } catch (const NeedsMemory& need) {
        const std::scoped_lock lock(mutex_);
        waiting_[workers_within(budget_, need.bytes, workers - 1)].push_back(cases[at]);
      }
    });
  }

  void run_case(std::size_t index, const Allowance& allowance) {
    const auto start = std::chrono::steady_clock::now();
    Judgment judgment = judge_.judge(scenes_[index], allowance);
    const auto elapsed = std::chrono::steady_clock::now() - start;
    judgment.record.seconds =
        static_cast<double>(std::chrono::round<std::chrono::microseconds>(elapsed).count()) / 1e6;
    results_[index] = save_judgment(std::move(judgment));
    const std::scoped_lock lock(mutex_);
    if (options_.on_result) options_.on_result(results_[index], ++done_, results_.size());
  }

  const SuiteOptions& options_;
  std::span<const SceneFile> scenes_;
  int threads_;
  std::uint64_t budget_;
  SceneJudge judge_;
  std::vector<CaseResult> results_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  // The cases yet to run, by how many of their kind may run at once.
  std::map<int, std::vector<std::size_t>, std::greater<>> waiting_;
};

}  // namespace

VerifyOptions gpu_verify_options() { return {built_in_profile("vulkan").value()}; }

SuiteResult run_suite(const SuiteOptions& options) {
  const FloatEnvironment environment;
  remove_report(options.folders.out);
  if ((options.make_gpu || options.system_opengl) && !options.shots.empty()) {
    throw Error("expected either shots to judge or a GPU device to test, found both");
  }
  make_software_device(options.software);  // Refuses bad options once, and not in every case.
  const std::filesystem::path& pictures =
      options.shots.empty() ? options.folders.golden : options.shots;
  const SceneList list = find_scenes(options.selection, options.folders.golden);
  SuiteResult suite{.matched = list.matched, .untested_models = list.untested_models};
  if (options.selection.names.empty()) {
    suite.orphans = find_orphans(options.selection.folder, pictures);
  }
  if (!list.scenes.empty()) suite.cases = Rounds(options, list.scenes).run();
  return suite;
}

}  // namespace touchstone
