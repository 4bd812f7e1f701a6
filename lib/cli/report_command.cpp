// `touchstone report`.
#include "cli/command.hpp"
#include "cli/results_console.hpp"
#include "touchstone/report.hpp"

namespace touchstone::cli {
namespace {

class ReportCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"report", "Merge results into one HTML report and JUnit XML", R"(Examples:
  touchstone report build/touchstone-out
  touchstone report shard-1 shard-2 --out merged

Writes report.html, which needs no other file, and junit.xml. The folders may have been copied
from another machine. A result whose scene has changed or gone since its run is left out.
Exits 0 once the report is written, whatever it says.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"DIR", "", "Folders of results (default: touchstone-out)"}, results_);
    arguments.add({"-o,--out", "DIR", "Where to write (default: the first folder)"}, folders_.out);
    arguments.add({"--golden", "DIR", "For the report's approve commands (default: each run's)"},
                  folders_.golden);
  }

  void abandon() override {
    take_defaults();
    remove_report(folders_.out);
  }

  Exit run(const Console& console) override {
    take_defaults();
    std::vector<std::string> stale;
    const Report report = merge_report(results_, folders_, observe_results(console, stale));
    print_stale(console, stale);
    console.say(fmt::format("{}\nreport: {}", describe(report.tally), report.html.string()));
    console.say_json(Json::object({{"counts", Json::raw(to_json(report.tally))},
                                   {"report", report.html.string()},
                                   {"junit", report.junit.string()},
                                   {"stale", stale}}));
    return Exit::passed;
  }

 private:
  void take_defaults() {
    if (results_.empty()) results_.push_back(GoldenFolders().out);
    if (folders_.out.empty()) folders_.out = results_.front();
  }

  std::vector<std::filesystem::path> results_;
  GoldenFolders folders_{{}, {}};
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace touchstone::cli
