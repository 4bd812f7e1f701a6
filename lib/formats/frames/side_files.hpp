// Collects the files that lie beside a frame file, each named after it and after its own contents.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace touchstone {

class SideFiles {
 public:
  explicit SideFiles(const std::filesystem::path& frame_file);

  /// Returns the file's name. Several threads may add at once.
  [[nodiscard]] std::string add(std::vector<std::uint8_t> bytes, std::string_view extension);
  void write() const;

 private:
  std::filesystem::path frame_file_;
  std::string prefix_;
  std::mutex mutex_;
  std::map<std::string, std::vector<std::uint8_t>> files_;
};

}  // namespace touchstone
