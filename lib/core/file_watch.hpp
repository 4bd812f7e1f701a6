// Tells a caller which files a piece of work depends on, without every reader passing word along.
#pragma once

#include <filesystem>
#include <functional>

namespace touchstone {

/// While it lives, `on_file` hears of each file that this thread is about to open as an InputFile.
/// It may hear of one many times, but not of those that it opens itself.
class FileWatch {
 public:
  explicit FileWatch(std::function<void(const std::filesystem::path&)> on_file);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  /// Also for code that looks for a file and does without it, since adding it changes the result.
  static void note(const std::filesystem::path& file);

 private:
  std::function<void(const std::filesystem::path&)> on_file_;
  FileWatch* outer_;
};

}  // namespace touchstone
