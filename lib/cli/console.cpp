// Printing.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "core/platform/streams.hpp"

namespace touchstone::cli {
namespace {

using platform::print;

// Rises when a field of some command's JSON is removed or changes its meaning.
constexpr int json_version = 1;

}  // namespace

Console Console::beside(const std::filesystem::path& file) const {
  Console console = *this;
  console.silent_ = silent_ || platform::is_standard_output(file);
  if (console.silent_ && json_) {
    throw Error(file.string() + ": expected another file, since --json takes standard output");
  }
  return console;
}

void Console::say(std::string_view text) const {
  if (json_ || silent_) return;
  clear_progress();
  print(stdout, fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n"));
}

void Console::say_json(Json object) const {
  if (json_) print(stdout, object.add("version", json_version).text() + '\n');
}

void Console::warn(std::span<const std::string> warnings) const {
  for (const std::string& warning : warnings) {
    clear_progress();
    print(stderr, fmt::format("touchstone: warning: {}\n", warning));
  }
}

void Console::error(std::string_view message) const {
  clear_progress();
  print(stderr, fmt::format("touchstone: {}\n", message));
}

void Console::progress(std::size_t done, std::size_t total, std::string_view unit) const {
  static const bool terminal = platform::is_terminal(stderr);
  constexpr std::size_t steps = 200;
  if (done == total) {
    clear_progress();
  } else if (terminal &&
             (!showing_progress_ || done * steps / total != (done - 1) * steps / total)) {
    print(stderr, fmt::format("\r{} of {} {}", done, total, unit));
    showing_progress_ = true;
  }
}

void Console::clear_progress() const {
  if (showing_progress_) print(stderr, "\r\x1b[K");
  showing_progress_ = false;
}

Json describe_device(const DeviceInfo& device) {
  return Json::object({{"kind", device.kind}, {"name", device.name}, {"driver", device.driver}});
}

}  // namespace touchstone::cli
