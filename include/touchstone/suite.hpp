// Runs a folder of frame files, scene files or models against their goldens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/ignore.hpp"
#include "touchstone/input.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/view.hpp"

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
  /// Takes every model as a scene. Otherwise a folder that has frame or scene files holds its
  /// models for them, and only those that have a golden are taken.
  bool models = false;
  /// Takes every model from each of these angles, as NAME@YAW,PITCH.
  std::vector<ViewAngles> views{};
  bool traces_only = false;
};

struct SceneFile {
  std::string name{};                ///< "a/b" for a/b.frame.json, a/b.scene.json or a/b.glb.
  std::string file{};                ///< Its path, starting with the folder of scenes.
  std::optional<ViewAngles> view{};  ///< One of the selection's, for a model.
};

struct SceneList {
  std::vector<SceneFile> scenes{};  ///< The shard's, in order of name.
  std::size_t matched = 0;          ///< In all shards.
  std::size_t untested_models = 0;  ///< Those that were left to the frame and scene files.
};

/// `golden` is the folder of goldens. Throws Error if a folder of scenes cannot be read or is
/// behind a broken link, two names are the same but for their case, or the shard is not valid.
TOUCHSTONE_API SceneList find_scenes(const SceneSelection& selection,
                                     const std::filesystem::path& golden = {});

/// For this library's Vulkan device: its own, tighter profile.
TOUCHSTONE_API VerifyOptions gpu_verify_options();

struct SuiteOptions {
  SceneSelection selection{};
  GoldenFolders folders{};
  SoftwareOptions software{};  ///< Its threads also run cases side by side.
  Limits limits{};

  /// Makes the GPU device to test in place of the software device. The software picture must equal
  /// the golden, and the GPU's lie within bounds.
  std::function<std::unique_ptr<Device>()> make_gpu{};
  /// Fails the cases that would be skipped since `make_gpu` threw DeviceUnavailable.
  bool require_device = false;
  /// Replays each trace on this machine's own OpenGL driver, and judges that picture by bounds. No
  /// golden is read. It needs SceneSelection::traces_only.
  bool system_opengl = false;
  /// If set, the pictures SHOTS/NAME.png are judged by bounds, and no golden is read.
  std::filesystem::path shots{};
  /// By default VerifyOptions' own for shots, and gpu_verify_options() for a GPU device.
  std::optional<VerifyOptions> verify{};

  /// Called as each case ends, from any thread but never from two at once.
  std::function<void(const CaseResult& result, std::size_t done, std::size_t total)> on_result{};

  /// How models are drawn. The limits and threads above replace its own.
  InputOptions model{};
  /// Left out of every comparison, besides what a scene's file names. In finished pixels.
  IgnoredRegions ignore{};
  /// About how much the cases that run side by side may take together; a larger one runs alone.
  /// By default 1 GiB, or half of what the process's container allows if that is less.
  std::optional<std::uint64_t> memory_bytes{};
  /// What reports call the suite. By default, its folder of scenes.
  std::string name{};
};

struct SuiteResult {
  std::vector<CaseResult> cases{};  ///< In order of name.
  std::size_t matched = 0;          ///< As in SceneList. A run that matched none has failed.
  /// The names of the goldens, or the shots, that have no scene. Not sought for exact names.
  std::vector<std::string> orphans{};
  std::size_t untested_models = 0;  ///< As in SceneList.
};

/// A scene that cannot be loaded or drawn fails alone, as CaseStatus::error. Throws Error as
/// find_scenes does, or if a result cannot be written.
TOUCHSTONE_API SuiteResult run_suite(const SuiteOptions& options);

}  // namespace touchstone
