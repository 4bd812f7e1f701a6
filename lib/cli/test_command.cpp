// `touchstone test`.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "cli/command.hpp"
#include "jobs/ignore_options.hpp"
#include "jobs/options.hpp"
#include "touchstone/report.hpp"
#include "touchstone/suite.hpp"

namespace touchstone::cli {
namespace {

void print_case(const Console& console, const CaseResult& result, bool alone) {
  std::vector<std::string> warnings = result.warnings;
  for (std::string& warning : warnings) warning.insert(0, result.name + ": ");
  console.warn(warnings);
  if (result.status == CaseStatus::error) {
    console.error(result.message);
  } else if (result.failed()) {
    std::string text = fmt::format("FAILED {} ({})\n  ", result.name, result.device);
    for (const char letter : result.message)
      text.append(1, letter).append(letter == '\n' ? 2 : 0, ' ');
    console.say(text);
  } else if (alone && result.status == CaseStatus::passed && !result.message.empty()) {
    console.say(result.message);
  }
}

void print_skips(const Console& console, std::span<const CaseResult> cases) {
  std::map<std::string_view, std::size_t> reasons;
  for (const CaseResult& result : cases) {
    if (result.status == CaseStatus::skipped) ++reasons[result.message];
  }
  for (const auto& [reason, count] : reasons) {
    console.say(fmt::format("skipped {}: {}", count, reason));
  }
}

class TestCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"test", "Draw a folder of scenes or models and compare each with its golden",
            R"(Examples:
  touchstone test                          scenes/a/b.frame.json against golden/a/b.png, exactly
  touchstone test --filter 'hud/*' --shard 1/4
  touchstone test models --view front --view 120,30 --size 256x256
  touchstone test --device vulkan          the GPU's pictures, judged by bounds
  touchstone test --device opengl          the traces, on this machine's own OpenGL driver
  touchstone test --shots screenshots      your renderer's screenshots/a/b.png, judged by bounds

A new scene fails until you approve its picture. Open report.html in the folder of results to
review the failures, then fix them or run `touchstone approve`.)"};
  }

  void declare(Arguments& arguments) override {
    SceneSelection& selection = options_.selection;
    arguments.add(
        {"SCENES", "", "The folder of frames, scenes, models or traces (default: scenes)"},
        selection.folder);
    declare_folders(arguments, options_.folders);
    arguments.add({"--filter", "GLOB", "Only the names that match; may be repeated"},
                  selection.filters);
    arguments.add({"--name", "NAME", "Only this exact name; may be repeated"}, selection.names);
    arguments.add({"--shard", "I/N", "Only the Ith of N parts, from 1"}, selection.shard);
    arguments.flag("--list", "Print the names, and draw nothing", list_);
    arguments.flag("--no-report", "Leave results, but no report.html or junit.xml", no_report_);
    arguments.add({"--shots", "DIR", "Judge these pictures by bounds, in place of goldens"},
                  options_.shots);
    arguments.add({"--suite", "NAME", "What reports call the suite (default: SCENES)"},
                  options_.name);
    arguments.add({"--memory", "MIB", "For the scenes that run side by side (default: 1024)"},
                  memory_mib_);
    declare_models(arguments);
    ignore_.declare(arguments);
    bounds_.declare(arguments);
    device_.declare(arguments);
  }

  void abandon() override {
    if (!list_) remove_report(options_.folders.out);
  }

  Exit run(const Console& console) override {
    if (!list_) remove_report(options_.folders.out);
    if (std::error_code ignored; is_regular_file(options_.selection.folder, ignored)) {
      throw Error(options_.selection.folder.string() +
                  ": expected a folder of scenes, found a file; choose one scene with --name");
    }
    options_.system_opengl = options_.selection.traces_only = device_.kind == DeviceChoice::opengl;
    if (list_) return list(console);
    const SuiteResult suite = run_cases(console);
    const Tally counts = tally(suite.cases);
    Json object = Json::object({{"counts", Json::raw(to_json(counts))}});
    if (!driver_.empty()) object.add("driver", driver_);
    print_skips(console, suite.cases);
    print_untested(console, suite);
    console.say(describe(counts));
    if (!no_report_ && suite.matched > 0) {
      const Report report = write_report(
          suite, options_,
          {[&](std::size_t done, std::size_t total) { console.progress(done, total, "results"); }});
      console.say("report: " + report.html.string());
      object.add("report", report.html.string()).add("junit", report.junit.string());
    }
    const Exit status = suite.matched == 0 ? no_match(console) : status_of(counts);
    if (console.json()) {
      Json cases = Json::array();
      for (const CaseResult& result : suite.cases) cases.push(Json::raw(to_json(result)));
      object.add("passed", status == Exit::passed).add("orphans", suite.orphans);
      console.say_json(object.add("cases", cases));
    }
    return status;
  }

  [[nodiscard]] bool requires_device() const override { return device_.required; }

 private:
  void declare_models(Arguments& arguments) {
    SceneSelection& selection = options_.selection;
    arguments.flag("--models", "Test every model, even beside frame or scene files",
                   selection.models);
    arguments.add({"--view", "YAW,PITCH", "Test every model from here; may be repeated"},
                  selection.views);
    InputOptions& model = options_.model;
    declare_view_style(arguments, model.view);
    arguments.add({"--size", "WxH", "Of a model's picture"}, model.size);
    arguments.add({"--background", "COLOR", "Behind a model"}, model.background);
    arguments.add({"--supersample", "N", "For a model, as in render"}, model.supersample);
    arguments.add({"--look", "LOOK", "For a model, as in render"}, model.look);
    arguments.add({"--animation", "NAME", "For a model, as in render"}, model.animation);
    arguments.add({"--time", "SECONDS", "The moment of a model's animation"}, model.time);
  }

  void print_untested(const Console& console, const SuiteResult& suite) const {
    const auto& pictures = options_.shots.empty() ? options_.folders.golden : options_.shots;
    for (const std::string& orphan : suite.orphans) {
      console.say("no scene for " + (pictures / (orphan + ".png")).string());
    }
    if (suite.untested_models > 0) {
      console.say(fmt::format("models taken to be the scenes' own: {}; --models tests them too",
                              suite.untested_models));
    }
  }

  SuiteResult run_cases(const Console& console) {
    options_.software = device_.software;
    options_.require_device = device_.required;
    const bool on_gpu = device_.kind == DeviceChoice::vulkan;
    options_.ignore = ignore_.load();
    if (memory_mib_) options_.memory_bytes = std::uint64_t{*memory_mib_} << 20;
    device_.check();
    if (bounds_.given() && device_.kind == DeviceChoice::software && options_.shots.empty()) {
      throw Error(
          "--profile, --subpixel-bits and --max-unproven are for a GPU's pictures; "
          "add --device vulkan, --device opengl or --shots");
    }
    if (on_gpu) options_.make_gpu = [this] { return device_.make(); };
    options_.verify = bounds_.over(on_gpu ? gpu_verify_options() : VerifyOptions());
    options_.on_result = [&](const CaseResult& result, std::size_t done, std::size_t total) {
      if (options_.system_opengl && !result.gpu.empty() && driver_.empty()) {
        driver_ = result.gpu;
        console.say("driver: " + driver_);
      }
      print_case(console, result, total == 1);
      console.progress(done, total, "scenes");
    };
    return run_suite(options_);
  }

  [[nodiscard]] Exit list(const Console& console) const {
    // Each throws if the device is missing.
    if (device_.required && options_.system_opengl) system_driver();
    if (device_.required && !options_.system_opengl) std::ignore = device_.make();
    const SceneList found = find_scenes(options_.selection, options_.folders.golden);
    std::vector<std::string> names;
    for (const SceneFile& scene : found.scenes) console.say(names.emplace_back(scene.name));
    console.say_json(Json::object({{"scenes", names}}));
    return found.matched == 0 ? no_match(console) : Exit::passed;
  }

  [[nodiscard]] Exit no_match(const Console& console) const {
    std::string wanted =
        "scenes are named *.frame.json, *.scene.json or *.trace, and models *.gltf, *.glb or *.obj";
    if (const auto& filters = options_.selection.filters; !filters.empty()) {
      wanted = fmt::format("expected a name or path like `{}`", fmt::join(filters, "` or `"));
    }
    if (options_.system_opengl) wanted += "; --device opengl takes only traces";
    console.error(
        fmt::format("{}: no scene matched; {}", options_.selection.folder.string(), wanted));
    return Exit::failed;
  }

  [[nodiscard]] Exit status_of(const Tally& counts) const {
    if (counts.errors > 0) return Exit::bad_input;
    if (counts.failed > 0) return Exit::failed;
    return counts.passed > 0 || counts.skipped == 0 ? Exit::passed : Exit::no_device;
  }

  SuiteOptions options_;
  BoundsArguments bounds_;
  DeviceArguments device_;
  IgnoreArguments ignore_;
  std::optional<std::uint32_t> memory_mib_;
  std::string driver_;  // The machine's OpenGL driver, once a case has run on it.
  bool list_ = false;
  bool no_report_ = false;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace touchstone::cli
