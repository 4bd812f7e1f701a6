// `touchstone explain`.
#include "cli/command.hpp"
#include "jobs/explain_job.hpp"

namespace touchstone::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"explain", "Show every fragment on one pixel, and its bounds", R"(Examples:
  touchstone explain hud.frame.json 120 48
  touchstone explain ship.glb 320 240 --profile vulkan --json
  touchstone explain room.frame.json 8 8 --pass screen

X and Y count from 0 at the top left of the target. For a supersampled scene, that is the larger
one which is averaged. With --pass, it is that pass's color target, or else its depth target.)"};
  }

  void declare(Arguments& arguments) override { job_.declare(arguments); }

  Exit run(const Console& console) override {
    const Explanation explanation = job_.run([&](auto warnings) { console.warn(warnings); });
    console.say(describe(explanation));
    console.say_json(Json::raw(to_json(explanation)));
    return Exit::passed;
  }

 private:
  ExplainJob job_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace touchstone::cli
