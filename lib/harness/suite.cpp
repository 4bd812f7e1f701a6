// Runs the cases of a suite, side by side.
#include "touchstone/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <new>
#include <utility>

#include "core/float_environment.hpp"
#include "core/thread_pool.hpp"
#include "formats/finish.hpp"
#include "harness/folder_scan.hpp"
#include "harness/judge.hpp"
#include "harness/suite_files.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shaders.hpp"

namespace touchstone {
namespace {

Judgment ended(const GoldenCase& golden_case, CaseStatus status, std::string summary) {
  return {{.golden_case = golden_case, .status = status, .summary = std::move(summary)}};
}

VerifyOptions verify_options(const SuiteOptions& options, int threads) {
  VerifyOptions verify =
      options.verify.value_or(options.make_gpu ? gpu_verify_options() : VerifyOptions());
  verify.threads = threads;
  return verify;
}

class Runner {
 public:
  Runner(const SuiteOptions& options, std::size_t cases)
      : options_(options), software_(options.software) {
    // Whole cases share out better than the tiles of small pictures, so they get the threads first.
    const int threads = software_.threads == 0 ? available_cores() : software_.threads;
    make_software_device(software_);  // Refuses bad options once, and not in every case.
    const int workers = static_cast<int>(std::clamp<std::size_t>(cases, 1, threads));
    software_.threads = threads / workers;
    for (int i = 0; i < workers; ++i) devices_.push_back(make_software_device(software_));
    if (!options.make_gpu || cases == 0) return;
    try {
      gpu_ = options.make_gpu();
    } catch (const DeviceUnavailable& error) {
      gpu_absence_ = error.what();
    }
  }

  [[nodiscard]] int workers() const { return static_cast<int>(devices_.size()); }

  CaseResult run(const SceneFile& scene, int worker) {
    const auto start = std::chrono::steady_clock::now();
    const GoldenCase golden_case{scene.name, std::string(device_name()), options_.folders};
    Judgment judgment;
    try {
      judgment = judge(golden_case, scene.file, *devices_[worker]);
    } catch (const Error& error) {
      judgment = ended(golden_case, CaseStatus::error, error.what());
    } catch (const std::bad_alloc&) {
      judgment = ended(golden_case, CaseStatus::error, scene.file + ": out of memory");
    }
    const auto elapsed = std::chrono::steady_clock::now() - start;
    judgment.record.seconds =
        static_cast<double>(std::chrono::round<std::chrono::microseconds>(elapsed).count()) / 1e6;
    return save_judgment(std::move(judgment));
  }

 private:
  [[nodiscard]] std::string_view device_name() const {
    if (!options_.shots.empty()) return "shots";
    return name_of(options_.make_gpu ? DeviceKind::vulkan : DeviceKind::software);
  }

  Judgment judge(const GoldenCase& golden_case, const std::filesystem::path& file,
                 Device& software) {
    if (options_.make_gpu && !gpu_) {
      const auto status = options_.require_device ? CaseStatus::no_device : CaseStatus::skipped;
      return ended(golden_case, status, gpu_absence_);
    }
    const Input input = load_input(file, {.limits = options_.limits, .threads = software_.threads});
    const bool other_look = needs_gpu(input.frame);
    if (other_look && !gpu_) {
      return ended(golden_case, CaseStatus::skipped, "only the Vulkan device draws its look");
    }
    Rendering drawn = other_look ? draw_on_gpu(input.frame) : software.render(input.frame);
    Judgment judgment;
    if (!options_.shots.empty()) {
      judgment = judge_shot(golden_case, input.frame, drawn.image);
    } else if (other_look) {
      const Image picture = finish_image(std::move(drawn.image), input.finish);
      judgment = judge_by_golden(golden_case, picture, input.tolerance, {});
    } else if (gpu_) {
      judgment = judge_gpu(golden_case, input, drawn.image);
    } else {
      judgment = judge_reference(golden_case, input, std::move(drawn.image));
    }
    judgment.record.warnings = gather_warnings(input, drawn);
    return judgment;
  }

  Rendering draw_on_gpu(const Frame& frame) {
    const std::scoped_lock lock(gpu_mutex_);
    return gpu_->render(frame);
  }

  static Judgment judge_reference(const GoldenCase& golden_case, const Input& input, Image image) {
    return judge_by_golden(golden_case, finish_image(std::move(image), input.finish), {},
                           {&input.frame, input.finish.supersample});
  }

  // Bounds apply to the frame's own pixels, so the GPU's picture is judged unfinished.
  Judgment judge_gpu(const GoldenCase& golden_case, const Input& input, const Image& reference) {
    Judgment judgment = judge_reference(golden_case, input, reference);
    if (judgment.record.failed()) {
      judgment.record.summary.insert(0, "the software device must pass first, and does not: ");
      judgment.record.refusal = "goldens in the reference look come from the software device";
      return judgment;
    }
    return judge_by_bounds(golden_case, draw_on_gpu(input.frame).image, input.frame, reference,
                           verify_options(options_, software_.threads));
  }

  [[nodiscard]] Judgment judge_shot(const GoldenCase& golden_case, const Frame& frame,
                                    const Image& reference) const {
    const std::filesystem::path file = find_png(options_.shots, golden_case.name);
    Image shot;
    try {
      shot = load_image(file, options_.limits);
    } catch (const Error& error) {
      return file_state(file).empty()
                 ? ended(golden_case, CaseStatus::missing, "the shot is missing: " + file.string())
                 : ended(golden_case, CaseStatus::unreadable,
                         fmt::format("the shot is unreadable: {}", error.what()));
    }
    return judge_by_bounds(golden_case, shot, frame, reference,
                           verify_options(options_, software_.threads));
  }

  const SuiteOptions& options_;
  SoftwareOptions software_;
  std::vector<std::unique_ptr<Device>> devices_;  // One for each worker.
  std::unique_ptr<Device> gpu_;
  std::mutex gpu_mutex_;
  std::string gpu_absence_;
};

}  // namespace

VerifyOptions gpu_verify_options() { return {built_in_profile("vulkan").value(), 1}; }

SuiteResult run_suite(const SuiteOptions& options) {
  const FloatEnvironment environment;
  if (options.make_gpu && !options.shots.empty()) {
    throw Error("expected either shots to judge or a GPU device to test, found both");
  }
  SuiteResult suite;
  if (options.shots.empty() && options.selection.names.empty()) {
    suite.orphans = find_orphans(options.selection.folder, options.folders.golden);
  }
  const SceneList list = find_scenes(options.selection);
  suite.matched = list.matched;
  suite.cases.resize(list.scenes.size());
  Runner runner(options, list.scenes.size());
  std::mutex reporting;
  std::size_t done = 0;
  ThreadPool(runner.workers()).for_each(list.scenes.size(), [&](std::size_t index, int worker) {
    suite.cases[index] = runner.run(list.scenes[index], worker);
    const std::scoped_lock lock(reporting);
    if (options.on_result) options.on_result(suite.cases[index], ++done, list.scenes.size());
  });
  return suite;
}

}  // namespace touchstone
