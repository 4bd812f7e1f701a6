#include "harness/suite/folder_scan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/letter_case.hpp"
#include "core/platform/text.hpp"
#include "formats/json/json.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

struct Scan {
  Depth depth;
  fs::path mirror;
  std::vector<fs::path> open_folders{};
  std::vector<std::string> files{};

  void refuse_lost_folder(const fs::directory_entry& entry, const std::string& name) const {
    std::error_code ignored;
    if (!entry.is_symlink(ignored) || entry.exists(ignored)) return;
    if (entry.path().has_extension() &&
        (mirror.empty() || !fs::is_directory(mirror / name, ignored))) {
      return;
    }
    throw Error(fmt::format("{}: expected a folder, found a broken link to {}; mend or remove it",
                            entry.path().string(), fs::read_symlink(entry).string()));
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void visit(const fs::path& folder, const std::string& prefix) {
    const auto is_this_folder = [&](const fs::path& open) { return fs::equivalent(open, folder); };
    if (std::ranges::any_of(open_folders, is_this_folder)) return;  // A link has led in a circle.
    open_folders.push_back(folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename().string();
      if (name.starts_with("._") || name.starts_with(".#")) continue;
      if (std::error_code ignored; !entry.is_directory(ignored)) {
        if (depth == Depth::recursive) refuse_lost_folder(entry, prefix + name);
        files.push_back(prefix + name);
      } else if (depth == Depth::recursive) {
        visit(entry.path(), prefix + name + '/');
      }
    }
    open_folders.pop_back();
  }
};

}  // namespace

std::optional<std::string> without_suffix(std::string_view name, std::string_view suffix) {
  if (name.size() <= suffix.size()) return std::nullopt;
  const std::string_view stem = name.substr(0, name.size() - suffix.size());
  if (stem.ends_with('/') || !same_in_any_case(name.substr(stem.size()), suffix)) {
    return std::nullopt;
  }
  return std::string(stem);
}

fs::path find_png(const fs::path& folder, const std::string& name) {
  const fs::path usual = folder / (name + ".png");
  const fs::path upper = folder / (name + ".PNG");
  std::error_code ignored;
  return fs::exists(upper, ignored) && !fs::exists(usual, ignored) ? upper : usual;
}

std::vector<std::string> list_files(const fs::path& folder, Depth depth, const fs::path& mirror) {
  Scan scan{depth, mirror};
  try {
    scan.visit(folder, "");
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot read the folder: {}", error.path1().string(),
                            error.code().message()));
  }
  std::ranges::sort(scan.files);
  return std::move(scan.files);
}

std::string fold_case(const std::string& name) {
  return valid_utf8(name) == name ? platform::lowercase_letters(name) : lowercase(name);
}

}  // namespace touchstone
