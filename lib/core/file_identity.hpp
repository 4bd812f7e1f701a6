// Tells when two paths name one file, so that it is read once however it is spelled.
#pragma once

#include <filesystem>

#include "core/platform/file_system.hpp"

namespace touchstone {

/// The canonical path; `path` itself if there is no such file.
inline std::filesystem::path file_identity(const std::filesystem::path& path) {
  const std::filesystem::path real = platform::real_path(path);
  return real.empty() ? path : real;
}

}  // namespace touchstone
