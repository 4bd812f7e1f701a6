// Files for tests: a folder to write in, and the public data beside the source tree.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace touchstone {

/// A new, empty folder, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& path);

/// A path in the folder of public test data, which a checkout need not have beside it.
std::filesystem::path shared_path(const std::filesystem::path& name);

}  // namespace touchstone

#define SKIP_WITHOUT_SHARED_DATA()                               \
  if (!std::filesystem::exists(touchstone::shared_path("data"))) \
  GTEST_SKIP() << "the public test data is not beside the source tree"
