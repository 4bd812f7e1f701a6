// The commands of the program, and what they print with.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/json/json.hpp"
#include "jobs/arguments.hpp"

namespace touchstone::cli {

enum class Exit : std::uint8_t { passed = 0, failed = 1, bad_input = 2, no_device = 77 };

/// Results go to standard output, as text or as JSON but never both; the rest to standard error.
class Console {
 public:
  explicit Console(bool json) : json_(json) {}

  [[nodiscard]] bool json() const { return json_; }
  /// Whether standard output has JSON or a file, and so must have nothing else.
  [[nodiscard]] bool carries_data() const { return json_ || silent_; }
  /// The console of a command that writes `file`. If that is standard output, no results are
  /// printed, and asking for JSON throws Error.
  [[nodiscard]] Console beside(const std::filesystem::path& file) const;
  /// Prints a line, unless JSON was asked for.
  void say(std::string_view text) const;
  /// Prints `object`, and the version of these objects, if JSON was asked for.
  void say_json(Json object) const;
  void warn(std::span<const std::string> warnings) const;
  void error(std::string_view message) const;
  /// Keeps a count on the last line of a terminal, until it is complete or more is printed.
  void progress(std::size_t done, std::size_t total, std::string_view unit) const;

 private:
  void clear_progress() const;

  bool json_;
  bool silent_ = false;
  mutable bool showing_progress_ = false;
};

Json describe_device(const DeviceInfo& device);

struct Help {
  std::string_view name;
  std::string_view summary;
  std::string_view details;  ///< Ends the command's own help: examples, and what to know.
};

/// An Error from `run` exits 2, and DeviceUnavailable exits 77.
class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual Help help() const = 0;
  /// Every command gets --json besides.
  virtual void declare(Arguments& arguments) = 0;
  virtual Exit run(const Console& console) = 0;
  /// Called in place of `run` if the command line is wrong, once all that can be read of it is.
  virtual void abandon() {}
  /// Whether a missing device exits 1.
  [[nodiscard]] virtual bool requires_device() const { return false; }
};

std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_report_command();
std::unique_ptr<Command> make_approve_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_capture_command();
std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_devices_command();
std::unique_ptr<Command> make_shader_command();

}  // namespace touchstone::cli
