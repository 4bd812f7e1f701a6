#include "formats/models/linked_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/file_watch.hpp"
#include "core/files.hpp"
#include "core/letter_case.hpp"
#include "core/lfs_pointer.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// A path may be neither there nor missing, as one through another user's closed folder is.
bool is_there(const fs::path& path) {
  std::error_code ignored;
  return !is_missing(path) && fs::exists(path, ignored);
}

// The entry of `folder` called `name`: exactly, or else in another case.
std::optional<fs::path> entry_in_any_case(const fs::path& folder, const fs::path& name) {
  if (is_there(folder / name)) return folder / name;
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path own = entry->path().filename();
    if (same_in_any_case(own.string(), name.string())) found.push_back(folder / own);
  }
  if (found.empty()) return std::nullopt;
  if (found.size() == 1) return found.front();
  std::ranges::sort(found);
  throw Error(fmt::format("{}: expected one file of this name in any case, found {} and {}",
                          (folder / name).string(), found[0].filename().string(),
                          found[1].filename().string()));
}

std::optional<fs::path> find_in_any_case(const fs::path& path) {
  if (is_there(path)) return path;
  std::optional<fs::path> found = fs::path();
  for (const fs::path& step : path) {
    if (found) found = entry_in_any_case(*found, step);
  }
  return found;
}

}  // namespace

fs::path find_linked_file(const fs::path& from, std::string_view name) {
  const fs::path named = path_named_in(from, name);
  if (const auto found = find_in_any_case(named)) return *found;
  // Exporters often write the path that a file had on their own machine, and ship it alongside.
  return find_in_any_case(from.parent_path() / named.filename()).value_or(named);
}

bool is_missing(const fs::path& file) {
  std::error_code ignored;
  if (fs::status(file, ignored).type() != fs::file_type::not_found) return false;
  FileWatch::note(file);
  return true;
}

bool file_starts_with(const fs::path& file, std::string_view text) {
  const InputFile input(file);
  std::string start(std::min<std::uint64_t>(input.size(), text.size()), '\0');
  input.read(0, std::as_writable_bytes(std::span(start)));
  return start == text;
}

void refuse_lfs_pointer(const fs::path& file) {
  if (!file_starts_with(file, lfs_pointer_start)) return;
  throw Error(
      fmt::format("{}: expected the file's contents, found {}", file.string(), lfs_pointer_found));
}

}  // namespace touchstone
