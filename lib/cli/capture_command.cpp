// `touchstone capture`.
#include "cli/command.hpp"
#include "jobs/options.hpp"
#include "touchstone/looks.hpp"

namespace touchstone::cli {
namespace {

class CaptureCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"capture", "Record the draws of a scene or model as a frame file", R"(Example:
  touchstone capture ship.glb -o captures/ship.frame.json

The frame file renders to the same bytes as the input. Its vertices and textures go to files
beside it, which are named after it and after their contents.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"-o,--output", "OUT.frame.json", "The frame file to write", true}, output_);
    input_.declare(arguments);
  }

  Exit run(const Console& usual) override {
    const Console console = usual.beside(output_.path);
    input_.spare_from(output_);
    Input input = input_.load();
    input.frame = Looks({.keep_depth = true}).apply(input.frame).frame;  // To count its draws.
    console.warn(input.warnings);
    capture(input, output_.path);
    const std::size_t draws = input.frame.commands().size();
    console.say(fmt::format("{}: {} draw{}", output_.path.string(), draws, draws == 1 ? "" : "s"));
    console.say_json(Json::object({{"output", output_.path.string()},
                                   {"size", input.frame.size()},
                                   {"draws", draws},
                                   {"warnings", input.warnings}}));
    return Exit::passed;
  }

 private:
  InputArguments input_;
  OutputFile output_;
};

}  // namespace

std::unique_ptr<Command> make_capture_command() { return std::make_unique<CaptureCommand>(); }

}  // namespace touchstone::cli
