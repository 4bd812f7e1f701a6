#include "cli/program.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <new>
#include <sstream>

#include "core/platform/streams.hpp"
#include "touchstone/device.hpp"

namespace touchstone::cli {
namespace {

constexpr std::string_view overview = R"(Start with:
  touchstone render ship.glb -o ship.png   draw a model, a scene file or a frame file
  touchstone run -- ./my_tests             run an OpenGL program on the reference
  touchstone test                          compare all of scenes/ with golden/
  touchstone approve --all                 accept the new pictures
  touchstone COMMAND --help                options and examples

Exit status: 0 passed; 1 pictures differ or a golden is missing; 2 bad input or usage;
77 the device is not on this machine (1 with --require-device).)";

// CLI11 would take "[a,b]" for a list of two, and "++" for the end of a command. A NUL, which no
// word can hold, is put after those while it parses. It wants the words last first.
std::vector<std::string> shielded(std::span<char* const> words) {
  std::vector<std::string> copies(words.rbegin(), words.rend());
  for (std::string& word : copies) {
    if (word.ends_with(']') || word == "++") word += '\0';
  }
  return copies;
}

std::string_view as_typed(std::string_view word) { return word.substr(0, word.find('\0')); }

class Subcommand final : public Arguments {
 public:
  explicit Subcommand(CLI::App& app) : app_(app) {}

  void flag(const std::string& names, const std::string& help, bool& target) override {
    app_.add_flag_callback(
        names, [&target] { target = true; }, help);
  }

 private:
  void add_reader(const Argument& argument, bool many,
                  std::function<void(std::string_view)> read) override {
    const auto read_all = [read = std::move(read), names = argument.names](const auto& values) {
      try {
        std::ranges::for_each(values, read, as_typed);
      } catch (const Error& error) {
        throw CLI::ValidationError(names, error.what());
      }
      return true;
    };
    CLI::Option* option = app_.add_option(argument.names, read_all, argument.help);
    option->required(argument.required)->type_name(argument.value);
    if (many) option->expected(1, -1)->allow_extra_args(option->get_positional());
  }

  CLI::App& app_;
};

Exit fail(const Console& console, std::string_view message, Exit status) {
  console.error(message);
  console.say_json(Json::object({{"error", message}}));
  return status;
}

Exit run(Command& command, const Console& console) {
  try {
    return command.run(console);
  } catch (const DeviceUnavailable& error) {
    return fail(console, error.what(), command.requires_device() ? Exit::failed : Exit::no_device);
  } catch (const std::bad_alloc&) {
    return fail(console, "out of memory", Exit::bad_input);
  } catch (const std::exception& error) {
    return fail(console, error.what(), Exit::bad_input);
  }
}

// A word that nothing took explains a mistake better than what then seems to be missing.
std::string usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unused = app.remaining(/*recurse=*/true);
  const std::string cause =
      unused.empty() ? error.what()
                     : fmt::format("unknown {} \"{}\"", chosen.empty() ? "command" : "argument",
                                   as_typed(unused.front()));
  return fmt::format("{}; see `touchstone {}--help`", cause,
                     chosen.empty() ? "" : chosen.front()->get_name() + " ");
}

// CLI11 stops at the first mistake, but a command needs its other words to know what to clear away.
void abandon(Command& command, CLI::App& words, const Console& console) {
  for (CLI::Option* option : words.get_options()) {
    try {
      if (option->count() > 0 && !option->get_callback_run()) option->run_callback();
    } catch (const CLI::ParseError&) {
      continue;  // Only the first mistake is reported.
    }
  }
  try {
    command.abandon();
  } catch (const Error& error) {
    console.error(error.what());
  }
}

Exit parse_and_run(std::span<const std::unique_ptr<Command>> commands,
                   std::span<char* const> words) {
  CLI::App app("Touchstone: a reference rasterizer, and a harness for golden images.\n",
               "touchstone");
  app.set_version_flag("--version", fmt::format("touchstone {} (pixel rules {})",
                                                TOUCHSTONE_VERSION, pixel_rules_version));
  app.allow_windows_style_options(false);  // A word that starts with a slash is a path.
  app.require_subcommand(1)->footer(std::string(overview));
  app.get_formatter()->column_width(32);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  bool json = false;
  Command* chosen = nullptr;
  for (const std::unique_ptr<Command>& command : commands) {
    const Help help = command->help();
    CLI::App* sub = app.add_subcommand(std::string(help.name), std::string(help.summary));
    sub->group("Commands")->footer(std::string(help.details));
    sub->preparse_callback([&chosen, &command](std::size_t /*words*/) { chosen = command.get(); });
    Subcommand arguments(*sub);
    command->declare(arguments);
    arguments.flag("--json", "Print one JSON object, and nothing else, on standard output", json);
  }

  try {
    app.parse(shielded(words.subspan(1)));
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    platform::print(stdout, answer.str());
    return Exit::passed;
  } catch (const CLI::ParseError& error) {
    if (words.size() == 1) platform::print(stderr, app.help() + '\n');
    if (chosen != nullptr) abandon(*chosen, *app.get_subcommands().front(), Console(false));
    const auto own_end = std::ranges::find(words, std::string_view("--"));
    json = std::find(words.begin(), own_end, std::string_view("--json")) != own_end;
    return fail(Console(json), usage_error(app, error), Exit::bad_input);
  }
  return run(*chosen, Console(json));
}

}  // namespace

Exit run_program(std::span<const std::unique_ptr<Command>> commands, std::span<char* const> words) {
  platform::guard_standard_streams();
  const Exit status = parse_and_run(commands, words);
  if (std::ferror(stdout) == 0) return status;
  return fail(Console(false), "cannot write to standard output", Exit::bad_input);
}

}  // namespace touchstone::cli
