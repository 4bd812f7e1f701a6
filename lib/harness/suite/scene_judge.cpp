#include "harness/suite/scene_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <set>
#include <utility>

#include "core/commands.hpp"
#include "core/file_watch.hpp"
#include "core/finish.hpp"
#include "harness/judge.hpp"
#include "harness/suite/folder_scan.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/model_file.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// About how many bytes a case takes at its peak, for each of these.
constexpr std::uint64_t per_file_byte = 8;
constexpr std::uint64_t per_texel_byte = 2;
constexpr std::uint64_t per_triangle = 256;
constexpr std::uint64_t per_draw = 1024;
constexpr std::uint64_t per_compared_pixel = 24;
constexpr std::uint64_t per_bounded_pixel = 48;

// A look adds targets that no loader has counted. The bounds of a target take far more than it
// does.
std::uint64_t bytes_to_judge(const Frame& frame, bool bounded) {
  std::set<const Texture*> targets;
  std::uint64_t bytes = bounded ? 0 : frame.size().area() * per_compared_pixel;
  for (const FramePass& each : frame.passes()) {
    const TextureRef& target = first_target(each.pass);
    if (!targets.insert(target.get()).second) continue;
    if (bounded) {
      bytes += each.size.area() * target->samples() * per_bounded_pixel;
    } else if (target != frame.main_pass().color) {
      bytes += target->texel_bytes() * per_texel_byte;
    }
  }
  return bytes;
}

void require(std::uint64_t bytes, const Allowance& allowance) {
  if (allowance.memory_bytes && bytes > *allowance.memory_bytes) throw NeedsMemory{bytes};
}

// A loader refuses what passes a limit before it takes the memory.
Limits within(Limits limits, std::uint64_t bytes) {
  limits.texel_bytes = std::min(limits.texel_bytes, bytes / per_texel_byte);
  limits.triangles = std::min(limits.triangles, bytes / per_triangle);
  limits.draws = std::min(limits.draws, bytes / per_draw);
  limits.model_bytes = std::min(limits.model_bytes, bytes);
  return limits;
}

// Those that `touchstone test` can set.
std::string describe_model_options(const InputOptions& model) {
  std::string words;
  if (model.size) words += fmt::format(" --size {}x{}", model.size->width, model.size->height);
  if (const auto& color = model.background) {
    words += fmt::format(" --background {:02x}{:02x}{:02x}{:02x}", color->r, color->g, color->b,
                         color->a);
  }
  if (model.supersample) words += fmt::format(" --supersample {}", *model.supersample);
  if (model.look) words += fmt::format(" --look {}", name_of(*model.look));
  if (model.view.up) words += fmt::format(" --up {}", name_of(*model.view.up));
  if (model.view.orthographic) words += " --orthographic";
  if (model.animation) words += " --animation " + *model.animation;
  if (model.time) words += fmt::format(" --time {}", *model.time);
  return words.erase(0, 1);
}

std::string_view device_folder(const SuiteOptions& options) {
  if (!options.shots.empty()) return "shots";
  if (options.system_opengl) return "opengl";
  return name_of(options.make_gpu ? DeviceKind::vulkan : DeviceKind::software);
}

bool uses_bounds(const SuiteOptions& options) {
  return options.make_gpu || options.system_opengl || !options.shots.empty();
}

Judgment ended(const GoldenCase& golden_case, CaseStatus status, std::string summary) {
  return {{.golden_case = golden_case, .status = status, .summary = std::move(summary)}};
}

Judgment judge_reference(const GoldenCase& golden_case, const Input& input, Image image) {
  return judge_by_golden(golden_case, finish_image(std::move(image), input.finish), {},
                         &input.frame, input.ignore);
}

}  // namespace

SceneJudge::SceneJudge(const SuiteOptions& options)
    : options_(options),
      suite_name_(options.name.empty() ? suite_name(options.selection.folder) : options.name) {
  run_ = begin_run(options.folders.out);
  run_.scenes = options.selection.folder;
  run_.shots = options.shots;
  run_.model_options = describe_model_options(options.model);
  try {
    if (options.system_opengl) {
      gpu_name_ = system_driver();
    } else if (options.make_gpu) {
      gpu_ = options.make_gpu();
      const DeviceInfo info = gpu_->info();
      gpu_name_ = fmt::format("{}, driver {}", info.name, info.driver);
    }
  } catch (const DeviceUnavailable& error) {
    gpu_absence_ = error.what();
  }
}

Judgment SceneJudge::judge(const SceneFile& scene, const Allowance& allowance) {
  const GoldenCase golden_case{scene.name, std::string(device_folder(options_)), options_.folders,
                               gpu_name_};
  Provenance provenance = run_;
  provenance.is_model = is_model_file(scene.file);
  Judgment judgment;
  try {
    if (!gpu_absence_.empty()) {
      provenance.files[provenance.key_of(scene.file)] = file_states_.of(scene.file);
      judgment =
          ended(golden_case, options_.require_device ? CaseStatus::no_device : CaseStatus::skipped,
                gpu_absence_);
    } else if (is_trace_file(scene.file) && !uses_bounds(options_)) {
      judgment = judge_trace(golden_case, scene, allowance, provenance);
    } else {
      Input input = load(scene, Contents::draws, allowance, provenance);
      input.frame = plain_frame(input.frame);
      judgment = judge_input(golden_case, scene.file, input, allowance);
    }
  } catch (const Error& error) {
    judgment = ended(golden_case, CaseStatus::error, error.what());
  } catch (const std::bad_alloc&) {
    if (allowance.memory_bytes) throw NeedsMemory{4 * *allowance.memory_bytes + 1};
    judgment = ended(golden_case, CaseStatus::error, scene.file + ": out of memory");
  }
  judgment.record.provenance = std::move(provenance);
  judgment.record.suite = suite_name_;
  return judgment;
}

Input SceneJudge::load(const SceneFile& scene, Contents contents, const Allowance& allowance,
                       Provenance& provenance) {
  InputOptions input_options = is_model_file(scene.file) ? options_.model : InputOptions();
  if (scene.view) input_options.view.angles = scene.view;
  input_options.threads = allowance.threads;
  input_options.simd = options_.software.simd;
  input_options.picture_only = contents == Contents::picture;
  input_options.limits = options_.limits;
  if (allowance.memory_bytes)
    input_options.limits = within(options_.limits, *allowance.memory_bytes);

  // Each file is hashed before it is read, so an edit in between leaves the result stale.
  std::uint64_t file_bytes = 0;
  const FileWatch watch([&](const fs::path& file) {
    const auto [entry, is_new] = provenance.files.try_emplace(provenance.key_of(file));
    if (!is_new) return;
    std::error_code absent;
    if (const std::uintmax_t size = fs::file_size(file, absent); !absent) file_bytes += size;
    require(file_bytes * per_file_byte, allowance);
    entry->second = file_states_.of(file);
  });
  try {
    Input input = load_input(scene.file, input_options);
    input.ignore.add(options_.ignore);
    return input;
  } catch (const Error&) {
    // The lowered limits may be at fault. If not, the error comes again when it runs alone.
    if (allowance.memory_bytes) throw NeedsMemory{4 * *allowance.memory_bytes + 1};
    throw;
  }
}

// A trace is quicker to replay for its picture alone. Only a difference needs its draws, to blame.
Judgment SceneJudge::judge_trace(const GoldenCase& golden_case, const SceneFile& scene,
                                 const Allowance& allowance, Provenance& provenance) {
  const Input copied = load(scene, Contents::picture, allowance, provenance);
  require(bytes_to_judge(copied.frame, false), allowance);
  const Image picture = allowance.software.render(copied.frame).image;
  Judgment judgment = judge_by_golden(golden_case, picture, {}, nullptr, copied.ignore);
  if (judgment.record.status != CaseStatus::differs) return judgment;
  try {
    const Input drawn = load(scene, Contents::draws, allowance, provenance);
    require(bytes_to_judge(drawn.frame, false), allowance);
    return judge_by_golden(golden_case, picture, {}, &drawn.frame, drawn.ignore, scene.file);
  } catch (const Error& error) {  // The picture can still be reviewed and approved.
    judgment.record.warnings.push_back(
        fmt::format("cannot name the call to blame: {}", error.what()));
    return judgment;
  }
}

Judgment SceneJudge::judge_input(const GoldenCase& golden_case, const fs::path& file,
                                 const Input& input, const Allowance& allowance) {
  require(bytes_to_judge(input.frame, uses_bounds(options_)), allowance);

  Rendering drawn = allowance.software.render(input.frame);
  const Evidence evidence{.trace = input.moment ? file : fs::path()};
  Judgment judgment;
  if (!options_.shots.empty()) {
    judgment = judge_shot(golden_case, input, drawn.image, allowance.threads, evidence);
  } else if (options_.system_opengl) {
    if (!input.moment) throw Error(file.string() + ": expected a trace, to replay on OpenGL");
    judgment = judge_by_bounds(golden_case, replay_on_system(file, *input.moment), input.frame,
                               drawn.image, verify_options(input, allowance.threads), evidence);
  } else if (gpu_) {
    judgment = judge_gpu(golden_case, input, drawn.image, allowance.threads);
  } else {
    judgment = judge_reference(golden_case, input, std::move(drawn.image));
  }
  judgment.record.warnings = gather_warnings(input, drawn);
  return judgment;
}

// Bounds apply to the frame's own pixels, so the GPU's picture is judged unfinished.
Judgment SceneJudge::judge_gpu(const GoldenCase& golden_case, const Input& input,
                               const Image& reference, int threads) {
  Judgment software = judge_reference(golden_case, input, reference);
  if (software.record.failed()) {
    software.record.summary.insert(0, "the software device must pass first, and does not: ");
    software.record.refusal = "goldens come from the software device";
    return software;
  }
  Judgment judgment = judge_by_bounds(golden_case, draw_on_gpu(input.frame).image, input.frame,
                                      reference, verify_options(input, threads));
  judgment.record.golden_hash = software.record.golden_hash;
  return judgment;
}

Judgment SceneJudge::judge_shot(const GoldenCase& golden_case, const Input& input,
                                const Image& reference, int threads,
                                const Evidence& evidence) const {
  const fs::path file = find_png(options_.shots, golden_case.name);
  std::string state = file_state(file);
  Image shot;
  Judgment judgment;
  try {
    shot = load_image(file, options_.limits);
  } catch (const Error& error) {
    judgment = state.empty() ? ended(golden_case, CaseStatus::missing,
                                     "the shot is missing: " + file.string())
                             : ended(golden_case, CaseStatus::unreadable,
                                     fmt::format("the shot is unreadable: {}", error.what()));
  }
  if (!shot.empty()) {
    judgment = judge_by_bounds(golden_case, shot, input.frame, reference,
                               verify_options(input, threads), evidence);
  }
  judgment.record.shot_state = std::move(state);
  return judgment;
}

VerifyOptions SceneJudge::verify_options(const Input& input, int threads) const {
  VerifyOptions verify =
      options_.verify.value_or(options_.make_gpu ? gpu_verify_options() : VerifyOptions());
  verify.threads = threads;
  const auto* vulkan = dynamic_cast<const VulkanDevice*>(gpu_.get());
  if (vulkan != nullptr && verify.profile == gpu_verify_options().profile) {
    verify.profile = vulkan->profile();
  }
  return options_for(input, std::move(verify));
}

Rendering SceneJudge::draw_on_gpu(const Frame& frame) {
  const std::scoped_lock lock(gpu_mutex_);
  return gpu_->render(frame);
}

}  // namespace touchstone
