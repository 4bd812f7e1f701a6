// Finds the files that a model names, as its author's machine would have.
#pragma once

#include <filesystem>
#include <string_view>

namespace touchstone {

/// The file that `name`, written inside the file `from`, stands for: as path_named_in has it, in
/// any case of its ASCII letters, or else beside `from`. If there is none, the path as named.
/// Throws Error for an empty name, a URL, or a name that fits several files equally.
std::filesystem::path find_linked_file(const std::filesystem::path& from, std::string_view name);

/// Whether nothing has this name. A file that cannot be read is not missing.
bool is_missing(const std::filesystem::path& file);

/// Throws Error if the file cannot be opened.
bool file_starts_with(const std::filesystem::path& file, std::string_view text);

/// Throws Error if the file cannot be opened, or is what Git LFS leaves until it is fetched.
void refuse_lfs_pointer(const std::filesystem::path& file);

}  // namespace touchstone
