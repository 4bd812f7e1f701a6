// `touchstone diff`.
#include "cli/command.hpp"
#include "jobs/ignore_options.hpp"
#include "jobs/options.hpp"
#include "touchstone/diff.hpp"

namespace touchstone::cli {
namespace {

class DiffCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"diff", "Compare two images", R"(Examples:
  touchstone diff old.png new.png -o diff.png
  touchstone diff old.png new.jpg --threshold 8 --max-pixels 100
  touchstone diff old.png new.png --ignore 0,0,120,16

Raw samples are compared, in every channel, page, frame and mip level, and exactly unless you say
otherwise. How a file was saved (palette, interlacing, gamma, color profile) never matters.
Exits 1 if they differ.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"A", "", "The expected image", true}, expected_);
    arguments.add({"B", "", "The actual image", true}, actual_);
    arguments.add({"-o,--output", "DIFF.png", "Write a picture with the differences in red"},
                  output_);
    declare_tolerance(arguments, tolerance_);
    ignore_.declare(arguments);
  }

  Exit run(const Console& usual) override {
    const Console console = usual.beside(output_.path);
    const Difference difference =
        diff_files(expected_, actual_, tolerance_, output_.path, ignore_.load(output_));
    console.say(describe(difference));
    console.say_json(Json::raw(to_json(difference)));
    return difference.passed() ? Exit::passed : Exit::failed;
  }

 private:
  std::filesystem::path expected_;
  std::filesystem::path actual_;
  OutputFile output_;
  Tolerance tolerance_;
  IgnoreArguments ignore_;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace touchstone::cli
