// Starts other programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "touchstone/opengl.hpp"

namespace touchstone::launch {

/// A new folder that only this user can enter, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Process {
  std::vector<std::string> command;  ///< Its first word is looked for on PATH.
  Environment environment{};         ///< Over this process's own.
  std::filesystem::path log{};       ///< If given, takes both its output streams.
  std::string package{};             ///< What to install if the program is missing.
  bool prints_aside = false;         ///< As in RecordingOptions.

  /// Puts `item` at the front of a variable that lists things between colons.
  void prepend(const std::string& name, const std::string& item);
  /// Returns its status, or 128 plus the signal that ended it. Throws Error if it cannot start.
  [[nodiscard]] int run() const;
  /// Takes the place of this process. It has no log. Throws Error if it cannot start.
  [[noreturn]] void become() const;
};

}  // namespace touchstone::launch
