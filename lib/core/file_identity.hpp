// Tells when two paths name one file, so that it is read once however it is spelled.
#pragma once

#include <filesystem>
#include <system_error>

namespace touchstone {

/// The canonical path; `path` itself if there is no such file.
inline std::filesystem::path file_identity(const std::filesystem::path& path) {
  std::error_code missing;
  std::filesystem::path canonical = std::filesystem::canonical(path, missing);
  return missing ? path : canonical;
}

}  // namespace touchstone
