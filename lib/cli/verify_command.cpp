// `touchstone verify`.
#include "cli/command.hpp"
#include "cli/ignore_options.hpp"
#include "cli/options.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/report.hpp"
#include "touchstone/verify.hpp"

namespace touchstone::cli {
namespace {

class VerifyCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"verify", "Say whether a correct GPU could have drawn a picture", R"(Examples:
  touchstone verify hud.frame.json screenshot.png
  touchstone verify hud.frame.json screenshot.png --profile spec --report hud.html
  touchstone verify game.trace --frame 30

Each pixel must lie within the bounds that the reference derives for it, so there is no tolerance
to set. SHOT is the whole target, top row first, drawn with no multisampling, anisotropic filtering
or dither but the input's own. Exits 1 if a pixel is outside, or if over a tenth of the picture, or
most of a sizeable draw, has bounds too wide to prove anything.)"};
  }

  void declare(Arguments& arguments) override {
    input_.declare(arguments);
    arguments.add(
        {"SHOT", "", "The GPU's picture. Without it, a trace is replayed on this machine's driver"},
        shot_);
    bounds_.declare(arguments);
    ignore_.declare(arguments);
    arguments.add({"--report", "FILE.html", "Write a page that shows the shot and its bounds"},
                  report_);
    declare_threads(arguments, input_.options.threads);
  }

  Exit run(const Console& usual) override {
    const Console console = usual.beside(report_.path);
    input_.spare_from(report_);
    report_.must_spare(shot_, "the shot");
    if (shot_.empty() && !is_trace_file(input_.file)) {
      throw Error("SHOT is required, unless INPUT is a trace; see `touchstone verify --help`");
    }
    const std::string source = shot_.empty() ? system_driver() : shot_.string();
    const VerifyOptions given =
        bounds_.over({.threads = input_.options.threads, .ignore = ignore_.load(report_)});
    const Input input = input_.load_plain();
    const VerifyOptions options = options_for(input, given);
    console.warn(input.warnings);
    const Image shot =
        shot_.empty() ? replay_on_system(input_.file, input.moment.value()) : load_image(shot_);
    if (const Size size = input.frame.size(); shot.size() != size) {
      throw Error(fmt::format("{}: expected {}x{} pixels, which {} draws, found {}x{}", source,
                              size.width, size.height, input_.file.string(), shot.width(),
                              shot.height()));
    }
    const Verdict verdict = verify(input.frame, shot, options);
    if (!report_.path.empty())
      write_bounds_report(report_.path, source, shot, input.frame, options);
    Json object = Json::raw(to_json(verdict));
    if (shot_.empty()) {
      console.say("driver: " + source);
      object.add("driver", source);
    }
    console.say(describe(verdict));
    console.say_json(object);
    return verdict.passed ? Exit::passed : Exit::failed;
  }

 private:
  InputArguments input_;
  std::filesystem::path shot_;
  BoundsArguments bounds_;
  IgnoreArguments ignore_;
  OutputFile report_;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace touchstone::cli
