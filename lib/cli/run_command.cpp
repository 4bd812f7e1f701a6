// `touchstone run`.
#include "cli/command.hpp"
#include "jobs/ignore_options.hpp"
#include "jobs/options.hpp"
#include "launch/process.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/opengl.hpp"

namespace touchstone::cli {
namespace {

class RunCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"run", "Run an OpenGL program on the reference, in place of its driver", R"(Examples:
  touchstone run -- ./my_tests
  touchstone run --frame 30 -o menu.png -- ./game --level 1
  touchstone run --frame 30 --test menu -- ./game       compares with golden/menu.png, exactly
  touchstone run --frame 30 --capture menu.frame.json -- ./game
  touchstone run --env

The exit status is the program's, unless its picture is missing or differs. With --frame its clock
is pinned, at 1/60 s a swap. A program that needs an X server can run under
`xvfb-run touchstone run`.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"COMMAND", "", "The program and its arguments, after --"}, command_);
    arguments.add({"--frame", "N", "Take the Nth swap, and end the program (default: the last)"},
                  options_.frame);
    arguments.add({"-o,--output", "OUT.png", "Save the picture"}, output_);
    arguments.add({"--capture", "OUT.frame.json", "Save its draws as a frame file"}, capture_);
    arguments.add({"--test", "NAME", "Compare it with the golden of that name"}, test_);
    declare_folders(arguments, folders_);
    ignore_.declare(arguments);
    arguments.flag("--env", "Print the variables that choose the driver, and run nothing", env_);
    declare_software(arguments, options_.software);
  }

  Exit run(const Console& console) override {
    const bool records = options_.frame || test_ || !output_.path.empty() || !capture_.path.empty();
    if (!test_ && !(ignore_.rects.empty() && ignore_.masks.empty())) {
      throw Error("--ignore and --ignore-mask: expected --test, since nothing else compares");
    }
    if (env_) {
      if (records || !command_.empty()) throw Error("--env: expected no command, and no picture");
      return print_environment(console);
    }
    if (command_.empty()) throw Error("expected a command after --; see `touchstone run --help`");
    if (!records) launch::Process{command_, driver_environment(options_.software)}.become();
    const Console beside = console.beside(output_.path).beside(capture_.path);
    // An earlier pass must not outlast a run that fails, or that is killed.
    leave_error(command_[0] + ": it was still running when the test was ended");
    try {
      return record(beside);
    } catch (const Error& error) {
      leave_error(error.what());
      throw;
    }
  }

 private:
  [[nodiscard]] Exit print_environment(const Console& console) const {
    Json object = Json::object();
    for (const auto& [name, value] : driver_environment(options_.software)) {
      console.say(fmt::format("{}={}", name, value));
      object.add(name, value);
    }
    console.say_json(Json::object({{"environment", object}}));
    return Exit::passed;
  }

  [[nodiscard]] GoldenCase golden_case() const {
    GoldenCase own{test_.value_or(""), std::string(name_of(DeviceKind::software)), folders_};
    // A program that is found on PATH is taken to be installed, and not the one under test.
    if (const std::filesystem::path file = command_[0]; file.has_parent_path())
      own.program = {file};
    return own;
  }

  void leave_error(const std::string& cause) const {
    if (test_) record_error(golden_case(), cause);
  }

  Exit record(const Console& console) {
    capture_.must_spare(output_.path, "where the picture goes");
    const IgnoredRegions ignore = ignore_.load(output_);
    options_.draws = !capture_.path.empty();
    options_.prints_aside = console.carries_data();
    const Recording recording = record_program(command_, options_);
    Json object = Json::object({{"status", recording.status}});
    if (!recording.picture.empty()) {
      if (!output_.path.empty())
        save_image(output_.path, recording.picture, options_.software.threads);
      if (recording.frame) capture({.frame = *recording.frame, .from_opengl = true}, capture_.path);
      object.add("size", recording.picture.size()).add("swaps", recording.moment.swaps);
    }
    auto status = static_cast<Exit>(recording.status);
    if (recording.status != 0) {
      const std::string cause =
          fmt::format("{}: ended with status {}", command_[0], recording.status);
      console.error(cause);
      leave_error(cause);
    } else if (test_) {
      const CaseResult result = check_golden(golden_case(), recording.picture, {},
                                             recording.frame ? &*recording.frame : nullptr, ignore);
      if (result.failed()) status = Exit::failed;
      console.say(result.failed() ? fmt::format("FAILED {}\n{}", *test_, result.message)
                                  : "1 passed");
      object.add("case", Json::raw(to_json(result)));
    }
    console.say_json(object);
    return status;
  }

  std::vector<std::string> command_;
  RecordingOptions options_;
  OutputFile output_;
  OutputFile capture_;
  std::optional<std::string> test_;
  GoldenFolders folders_;
  IgnoreArguments ignore_;
  bool env_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace touchstone::cli
