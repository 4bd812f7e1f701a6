// Finds, names, filters and shards the scenes of a suite.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/files.hpp"
#include "harness/suite/folder_scan.hpp"
#include "harness/suite/suite_files.hpp"
#include "harness/suite/wildcards.hpp"
#include "touchstone/error.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view frame_suffix = ".frame.json";
constexpr std::string_view scene_suffix = ".scene.json";

// Until find_scenes returns them, their paths are relative to the folder of scenes.
using Scenes = std::vector<SceneFile>;

bool is_model(const SceneFile& scene) { return is_model_file(scene.file); }

std::string without_extension(const std::string& model) {
  return model.substr(0, model.rfind('.'));
}
std::string without_view(const std::string& name) { return name.substr(0, name.rfind('@')); }

// A model that would share its name with another file keeps its extension.
Scenes name_files(const std::vector<std::string>& files) {
  Scenes scenes;
  for (const std::string& file : files) {
    std::optional<std::string> name = without_suffix(file, frame_suffix);
    if (!name) name = without_suffix(file, scene_suffix);
    if (!name && (is_model_file(file) || is_trace_file(file))) name = without_extension(file);
    if (name) scenes.push_back({*name, file});
  }
  std::map<std::string, int> uses;
  for (const SceneFile& scene : scenes) ++uses[scene.name];
  for (SceneFile& scene : scenes) {
    if (uses[scene.name] > 1 && is_model(scene)) scene.name = scene.file;
  }
  return scenes;
}

Scenes with_views(const Scenes& scenes, const std::vector<ViewAngles>& views) {
  Scenes all;
  for (const SceneFile& scene : scenes) {
    if (views.empty() || !is_model(scene)) {
      all.push_back(scene);
      continue;
    }
    for (const ViewAngles& view : views) {
      // Adding zero drops the sign of -0.
      all.push_back({fmt::format("{}@{},{}", scene.name, view.yaw + 0.0F, view.pitch + 0.0F),
                     scene.file, view});
    }
  }
  return all;
}

// The files that could give a scene this name. Under ctest each scene is asked for in turn, so
// reading their folder for each would take quadratic time.
std::vector<std::string> files_for(const fs::path& folder, const std::string& name) {
  std::set<std::string> stems{name, without_view(name)};
  if (is_model_file(without_view(name))) stems.insert(without_extension(without_view(name)));
  const std::array<std::string_view, 6> suffixes{frame_suffix, scene_suffix, ".trace",
                                                 ".gltf",      ".glb",       ".obj"};
  std::vector<std::string> files;
  for (const std::string& stem : stems) {
    for (const std::string_view suffix : suffixes) {
      const std::string file = stem + std::string(suffix);
      std::error_code ignored;
      if (fs::exists(folder / file, ignored) && !fs::is_directory(folder / file, ignored)) {
        files.push_back(file);
      }
    }
  }
  return files;
}

// All the files in the name's folder, which finds an extension in any case.
std::vector<std::string> files_around(const fs::path& folder, const std::string& name) {
  const std::string parent = name.substr(0, name.rfind('/') + 1);
  if (std::error_code ignored; !parent.empty() && !fs::is_directory(folder / parent, ignored)) {
    return {};
  }
  std::vector<std::string> files = list_files(folder / parent, Depth::shallow);
  for (std::string& file : files) file.insert(0, parent);
  return files;
}

Scenes named_scenes(const SceneSelection& selection) {
  Scenes scenes;
  for (const std::string& name : selection.names) {
    const std::size_t before = scenes.size();
    for (const auto find_files : {files_for, files_around}) {
      if (scenes.size() > before) break;
      std::ranges::copy_if(
          with_views(name_files(find_files(selection.folder, name)), selection.views),
          std::back_inserter(scenes), [&](const SceneFile& scene) { return scene.name == name; });
    }
    if (scenes.size() == before) {
      throw Error(fmt::format("{}: no scene is named \"{}\"", selection.folder.string(), name));
    }
  }
  return scenes;
}

// Returns how many were removed. A model that has a golden stays, so that adding the first scene
// file to a folder of models drops no test.
std::size_t remove_assets(Scenes& scenes, const fs::path& golden) {
  if (std::ranges::all_of(scenes, is_model)) return 0;
  return std::erase_if(scenes, [&](const SceneFile& scene) {
    std::error_code ignored;
    return is_model(scene) &&
           (golden.empty() || !fs::exists(find_png(golden, scene.name), ignored));
  });
}

void sort_and_check(Scenes& scenes, const fs::path& folder) {
  const auto key = [](const SceneFile& scene) { return std::tie(scene.name, scene.file); };
  std::ranges::sort(scenes, {}, key);
  const auto same = [&](const SceneFile& a, const SceneFile& b) { return key(a) == key(b); };
  scenes.erase(std::unique(scenes.begin(), scenes.end(), same), scenes.end());
  std::map<std::string, const SceneFile*> owners;
  for (const SceneFile& scene : scenes) {
    const SceneFile* owner = owners.emplace(fold_case(scene.name), &scene).first->second;
    if (owner == &scene) continue;
    throw Error(fmt::format("{}: {} and {} would share the golden {}.png{}; rename one",
                            folder.string(), owner->file, scene.file, scene.name,
                            owner->name == scene.name ? "" : " on a system that ignores case"));
  }
}

bool matches(const SceneFile& scene, const std::vector<std::string>& filters) {
  const std::array names{scene.name, scene.file,
                         scene.view ? without_view(scene.name) : scene.name};
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return std::ranges::any_of(names, [&](const std::string& name) {
             return filter == name || matches_wildcards(filter, name);
           });
         });
}

}  // namespace

SceneList find_scenes(const SceneSelection& selection, const fs::path& golden) {
  const auto [index, count] = selection.shard;
  if (index < 1 || index > count) {
    throw Error(fmt::format("shard: expected I/N with I from 1 to N, found {}/{}", index, count));
  }
  SceneList list;
  Scenes scenes = named_scenes(selection);
  if (selection.names.empty()) {
    scenes = name_files(list_files(selection.folder, Depth::recursive, golden));
    if (!selection.models && selection.views.empty()) {
      list.untested_models = remove_assets(scenes, golden);
    } else if (std::ranges::none_of(scenes, is_model)) {
      throw Error(selection.folder.string() + ": expected models (.gltf, .glb, .obj), found none");
    }
    scenes = with_views(scenes, selection.views);
  }
  sort_and_check(scenes, selection.folder);
  for (SceneFile& scene : scenes) {
    if (!matches(scene, selection.filters)) continue;
    if (selection.traces_only && !is_trace_file(scene.file)) continue;
    if (list.matched++ % count + 1 == static_cast<std::size_t>(index)) {
      scene.file = (selection.folder / scene.file).string();
      list.scenes.push_back(std::move(scene));
    }
  }
  return list;
}

std::vector<std::string> find_orphans(const fs::path& scenes, const fs::path& pictures) {
  if (std::error_code ignored; !fs::is_directory(pictures, ignored)) return {};
  std::set<std::string> names;
  std::set<std::string> models;
  for (const SceneFile& scene : name_files(list_files(scenes))) {
    (is_model(scene) ? models : names).insert(scene.name);
  }
  std::vector<std::string> orphans;
  for (const std::string& file : list_files(pictures)) {
    const std::optional<std::string> name = without_suffix(file, ".png");
    if (name && !names.contains(*name) && !models.contains(*name) &&
        !models.contains(without_view(*name))) {
      orphans.push_back(*name);
    }
  }
  return orphans;
}

}  // namespace touchstone
