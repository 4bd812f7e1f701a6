// Runs a folder of frame and scene files against their goldens.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {

/// Every `count`th scene, starting from the `index`th, which counts from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

struct SceneSelection {
  std::filesystem::path folder = "scenes";
  /// Shell patterns, in which * also matches slashes. A scene's name or file must match one.
  std::vector<std::string> filters{};
  /// Exact names. With any, no other scene is looked for.
  std::vector<std::string> names{};
  Shard shard{};
};

struct SceneFile {
  std::string name{};  ///< "a/b" for a/b.frame.json or a/b.scene.json.
  std::string file{};  ///< Its path, starting with the folder of scenes.
};

struct SceneList {
  std::vector<SceneFile> scenes{};  ///< The shard's, in order of name.
  std::size_t matched = 0;          ///< In all shards.
};

/// Throws Error if the folder cannot be read, two files share a name, or the shard is not valid.
TOUCHSTONE_API SceneList find_scenes(const SceneSelection& selection);

/// For this library's Vulkan device: its own, tighter profile, and any share may be unproven.
TOUCHSTONE_API VerifyOptions gpu_verify_options();

struct SuiteOptions {
  SceneSelection selection{};
  GoldenFolders folders{};
  SoftwareOptions software{};  ///< Its threads also run cases side by side.
  Limits limits{};

  /// Makes the GPU device to test in place of the software device. Where the pixel rules apply,
  /// the software picture must equal the golden, and the GPU's lie within bounds; elsewhere the
  /// GPU's picture is compared with the golden, at the scene's tolerance.
  std::function<std::unique_ptr<Device>()> make_gpu{};
  /// Whether DeviceUnavailable from `make_gpu` fails the cases, or skips them.
  bool require_device = false;
  /// If set, the pictures SHOTS/NAME.png are judged by bounds, and no golden is read.
  std::filesystem::path shots{};
  /// By default VerifyOptions' own for shots, and gpu_verify_options() for a GPU device.
  std::optional<VerifyOptions> verify{};

  /// Called as each case ends, from any thread but never from two at once.
  std::function<void(const CaseResult& result, std::size_t done, std::size_t total)> on_result{};
};

struct SuiteResult {
  std::vector<CaseResult> cases{};  ///< In order of name.
  std::size_t matched = 0;          ///< As in SceneList. A run that matched none has failed.
  /// The names of goldens with no scene. Not sought for shots, or when exact names are given.
  std::vector<std::string> orphans{};
};

/// A scene that cannot be loaded or drawn fails alone, as CaseStatus::error. Throws Error as
/// find_scenes does, or if a result cannot be written.
TOUCHSTONE_API SuiteResult run_suite(const SuiteOptions& options);

}  // namespace touchstone
