#include "core/platform/file_system.hpp"

#include <fmt/core.h>

#include "touchstone/error.hpp"

namespace touchstone::platform {

void fail_to(std::string_view action, const std::filesystem::path& file, std::string_view cause) {
  throw Error(fmt::format("{}: cannot {}: {}", file.string(), action, cause));
}

void refuse_irregular(const std::filesystem::path& file, bool is_folder) {
  throw Error(fmt::format("{}: expected a regular file, found {}", file.string(),
                          is_folder ? "a folder" : "a device, pipe or socket"));
}

}  // namespace touchstone::platform
