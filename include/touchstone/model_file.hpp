// Loading models from glTF 2.0 and OBJ files. docs/model-files.md says what is read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/model.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

struct ImportOptions {
  /// Makes attachments of the objects named engine_glow, light or gun_muzzle, and leaves out the
  /// other markers.
  bool markers = false;
  bool material_maps = true;  ///< Whether to load the maps that only the enhanced look reads.
  bool highlights = false;    ///< Gives glossy materials that do not glow a highlight pass.
  TextureOptions textures{};  ///< Its `limits` hold for the whole file.
};

struct ImportedModel {
  ModelData data{};  ///< For Model::create, after any changes.
  std::vector<std::string> warnings{};
};

/// Reads a `.gltf`, `.glb` or `.obj` file, turned half round its z axis so that y runs down.
/// Throws Error, naming the file and the place, for one that is damaged, has nothing to draw, lacks
/// a picture, passes a limit or requires an unknown extension.
TOUCHSTONE_API ImportedModel import_model(const std::filesystem::path& file,
                                          const ImportOptions& options = {});

/// Model::create of import_model, without its warnings.
TOUCHSTONE_API ModelRef load_model(const std::filesystem::path& file,
                                   const ImportOptions& options = {});

}  // namespace touchstone
