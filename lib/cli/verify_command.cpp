// `touchstone verify`.
#include "cli/command.hpp"
#include "jobs/verify_job.hpp"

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

  void declare(Arguments& arguments) override { job_.declare(arguments); }

  Exit run(const Console& usual) override {
    const Console console = usual.beside(job_.report.path);
    const auto [verdict, driver] = job_.run([&](auto warnings) { console.warn(warnings); });
    Json object = Json::raw(to_json(verdict));
    if (driver) {
      console.say("driver: " + *driver);
      object.add("driver", *driver);
    }
    console.say(describe(verdict));
    console.say_json(object);
    return verdict.passed ? Exit::passed : Exit::failed;
  }

 private:
  VerifyJob job_;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace touchstone::cli
