// `touchstone approve`.
#include "cli/command.hpp"
#include "cli/results_console.hpp"
#include "jobs/options.hpp"
#include "touchstone/golden.hpp"

namespace touchstone::cli {
namespace {

class ApproveCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"approve", "Make the pictures of failed tests the goldens", R"(Examples:
  touchstone approve hud/radar
  touchstone approve --all --out downloaded-results

Look at the report first. Nothing else writes a golden. A result is refused, with exit status 2,
if its scene or golden has changed since the run, or if it is a GPU's picture, which only bounds
judge. A picture that passed within a tolerance is approved only by name.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"NAME", "", "A scene's path without its extension"}, names_);
    arguments.flag("--all", "Approve every result that failed", all_);
    declare_folders(arguments, folders_);
  }

  Exit run(const Console& console) override {
    if (all_ != names_.empty()) throw Error("expected either names to approve, or --all");
    std::vector<std::string> stale;
    const ResultsObserver observer = observe_results(console, stale);
    const std::vector<Approval> approvals =
        all_ ? approve_all(folders_, observer) : approve(names_, folders_, observer);
    print_stale(console, stale);
    if (approvals.empty())
      console.say("no current result has failed, so there is nothing to approve");
    Exit status = Exit::passed;
    Json list = Json::array();
    for (const auto& [name, action, golden, reason] : approvals) {
      list.push(Json::object(
          {{"name", name}, {"action", action}, {"golden", golden.string()}, {"reason", reason}}));
      if (action == Approval::Action::refused) {
        console.error(fmt::format("refused {}: {}", name, reason));
        status = Exit::bad_input;
      } else {
        console.say(fmt::format("{:<9} {}", name_of(action), golden.string()));
      }
    }
    console.say_json(Json::object({{"approvals", list}, {"stale", stale}}));
    return status;
  }

 private:
  std::vector<std::string> names_;
  bool all_ = false;
  GoldenFolders folders_;
};

}  // namespace

std::unique_ptr<Command> make_approve_command() { return std::make_unique<ApproveCommand>(); }

}  // namespace touchstone::cli
