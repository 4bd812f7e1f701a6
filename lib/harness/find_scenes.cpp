// Finds, filters and shards the scenes of a suite.
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "harness/folder_scan.hpp"
#include "harness/suite_files.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 2> scene_suffixes{".frame.json", ".scene.json"};

// A scene's name, and its file's path relative to the folder of scenes.
using Entry = std::pair<std::string, std::string>;

void add_if_scene(const std::string& file, std::vector<Entry>& entries) {
  for (const std::string_view suffix : scene_suffixes) {
    if (const auto name = without_suffix(file, suffix)) entries.emplace_back(*name, file);
  }
}

// Reads only the folders that hold the names, since ctest asks for each scene in turn.
std::vector<Entry> named_entries(const SceneSelection& selection) {
  std::vector<Entry> entries;
  for (const std::string& name : selection.names) {
    const std::string parent = name.substr(0, name.rfind('/') + 1);
    if (!parent.empty() && !fs::is_directory(selection.folder / parent)) continue;
    for (const std::string& file : list_files(selection.folder / parent, Depth::shallow)) {
      if ((parent + file).starts_with(name)) add_if_scene(parent + file, entries);
    }
  }
  std::erase_if(entries, [&](const Entry& entry) {
    return std::ranges::find(selection.names, entry.first) == selection.names.end();
  });
  for (const std::string& name : selection.names) {
    if (std::ranges::find(entries, name, &Entry::first) == entries.end()) {
      throw Error(fmt::format("{}: no scene is named \"{}\"", selection.folder.string(), name));
    }
  }
  return entries;
}

std::vector<Entry> sorted_entries(const SceneSelection& selection) {
  std::vector<Entry> entries;
  if (selection.names.empty()) {
    for (const std::string& file : list_files(selection.folder)) add_if_scene(file, entries);
  } else {
    entries = named_entries(selection);
  }
  std::ranges::sort(entries);
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  if (const auto twin = std::ranges::adjacent_find(entries, {}, &Entry::first);
      twin != entries.end()) {
    throw Error(fmt::format("{}: {} and {} would share the golden {}.png; rename one",
                            selection.folder.string(), twin[0].second, twin[1].second,
                            twin->first));
  }
  return entries;
}

bool matches(const Entry& entry, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return filter == entry.first || fnmatch(filter.c_str(), entry.first.c_str(), 0) == 0 ||
                  fnmatch(filter.c_str(), entry.second.c_str(), 0) == 0;
         });
}

}  // namespace

SceneList find_scenes(const SceneSelection& selection) {
  const auto [index, count] = selection.shard;
  if (index < 1 || index > count) {
    throw Error(fmt::format("shard: expected I/N with I from 1 to N, found {}/{}", index, count));
  }
  SceneList list;
  for (const Entry& entry : sorted_entries(selection)) {
    if (!matches(entry, selection.filters)) continue;
    if (list.matched++ % count + 1 == static_cast<std::size_t>(index)) {
      list.scenes.push_back({entry.first, (selection.folder / entry.second).string()});
    }
  }
  return list;
}

std::vector<std::string> find_orphans(const fs::path& scenes, const fs::path& golden) {
  if (std::error_code ignored; !fs::is_directory(golden, ignored)) return {};
  const std::vector<Entry> entries = sorted_entries({scenes});
  std::vector<std::string> orphans;
  for (const std::string& file : list_files(golden)) {
    const std::optional<std::string> name = without_suffix(file, ".png");
    if (name && !std::ranges::binary_search(entries, *name, {}, &Entry::first)) {
      orphans.push_back(*name);
    }
  }
  return orphans;
}

}  // namespace touchstone
