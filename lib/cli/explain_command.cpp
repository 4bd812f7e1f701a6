// `touchstone explain`.
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "touchstone/explain.hpp"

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

  void declare(Arguments& arguments) override {
    input_.declare(arguments);
    arguments.add({"X", "", "The pixel's column", true}, x_);
    arguments.add({"Y", "", "The pixel's row", true}, y_);
    arguments.add({"--pass", "NAME", "Follow the target of the pass with this name or number"},
                  pass_);
    bounds_.declare_profile(arguments);
  }

  Exit run(const Console& console) override {
    const Profile profile = bounds_.over({}).profile;
    const Input input = input_.load_plain();
    console.warn(input.warnings);
    const TextureRef target = pass_ ? target_of_pass(input.frame, *pass_) : nullptr;
    const Explanation explanation = explain(input.frame, x_, y_, profile, target);
    console.say(describe(explanation));
    console.say_json(Json::raw(to_json(explanation)));
    return Exit::passed;
  }

 private:
  InputArguments input_;
  int x_ = 0;
  int y_ = 0;
  std::optional<std::string> pass_;
  BoundsArguments bounds_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace touchstone::cli
