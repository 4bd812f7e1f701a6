// Models in scene scripts, and the script that shows a bare model file.
#pragma once

#include <filesystem>
#include <optional>

#include "model/script/scene_script.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

/// What loading a model takes from the script that will draw it.
ImportOptions import_options(const SceneScript& script);
/// A model's own playback, with the script's animation and time in place of its own.
std::optional<Playback> overridden(std::optional<Playback> playback, const SceneScript& script);

/// The settings for a bare model, with nothing staged. Throws Error if the size is past the limit.
SceneScript model_script(const InputOptions& options);

/// Shows `imported` framed and lit, or against the backdrop. `file` is only for warnings.
Input play_model(SceneScript script, ImportedModel imported, const std::filesystem::path& file,
                 const InputOptions& options);

}  // namespace touchstone
