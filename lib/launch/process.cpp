#include "launch/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "touchstone/error.hpp"

namespace touchstone::launch {
namespace {

// The program ignores these, and what it starts must not inherit that.
constexpr std::array ignored_signals{SIGPIPE, SIGXFSZ};

[[noreturn]] void fail(std::string_view subject, std::string_view action, int code) {
  throw Error(
      fmt::format("{}: cannot {}: {}", subject, action, std::generic_category().message(code)));
}

// Words as exec takes them.
class Words {
 public:
  explicit Words(std::vector<std::string> words) : words_(std::move(words)) {
    for (std::string& word : words_) pointers_.push_back(word.data());
    pointers_.push_back(nullptr);
  }

  [[nodiscard]] char* const* data() const { return pointers_.data(); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

Words whole_environment(const Environment& changes) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (std::ranges::none_of(changes, [&](const auto& change) { return change.first == name; })) {
      all.emplace_back(text);
    }
  }
  for (const auto& [name, value] : changes) all.push_back(fmt::format("{}={}", name, value));
  return Words(std::move(all));
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) fail("TMPDIR", "use the folder for temporary files", error.value());
  std::string name = absolute(parent / "touchstone-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) fail(name, "make this folder", errno);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

void Process::prepend(const std::string& name, const std::string& item) {
  if (item.find_first_of(":;") != std::string::npos) {
    throw Error(
        fmt::format("{}: expected a path with no colon or semicolon, to put in {}", item, name));
  }
  auto found = std::ranges::find(environment, name, &Environment::value_type::first);
  if (found == environment.end()) {
    const char* own = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): none is set.
    found = environment.emplace(found, name, own != nullptr ? own : "");
  }
  found->second = found->second.empty() ? item : item + ':' + found->second;
}

int Process::run() const {
  if (command.empty()) throw Error("expected a command, found none");
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  if (!log.empty()) {
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                       0600);
    ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  } else if (prints_aside) {
    ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : ignored_signals) ::sigaddset(&signals, signal);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, command[0].c_str(), &actions, &attributes,
                                   Words(command).data(), whole_environment(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT && !package.empty()) {
    throw Error(fmt::format("{}: this program is not on PATH; install {}", command[0], package));
  }
  if (error != 0) fail(command[0], "start this program", error);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(command[0], "wait for this program", errno);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void Process::become() const {
  for (const int signal : ignored_signals) std::signal(signal, SIG_DFL);
  ::execvpe(command.at(0).c_str(), Words(command).data(), whole_environment(environment).data());
  fail(command[0], "start this program", errno);
}

}  // namespace touchstone::launch
