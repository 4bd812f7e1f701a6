// The few lines of text that Git LFS leaves in place of a file that it has not fetched.
#pragma once

#include <string_view>

namespace touchstone {

inline constexpr std::string_view lfs_pointer_start = "version https://git-lfs";

/// For a message, after "found".
inline constexpr std::string_view lfs_pointer_found = "a Git LFS pointer (run git lfs pull)";

constexpr bool is_lfs_pointer(std::string_view content) {
  return content.starts_with(lfs_pointer_start);
}

}  // namespace touchstone
