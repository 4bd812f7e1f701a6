// Loading models from glTF 2.0 and OBJ files. docs/reference/model-files.md says what is read.
#pragma once

#include <cstdint>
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
  /// A picture that is missing or unsupported is then a warning, not an error: a material's color
  /// becomes a magenta checker, and any other map is left out.
  bool mark_missing_pictures = false;
  /// A file whose meshes hold at least this many triangles gets Lean groups, which take a third of
  /// the memory, for a model that is drawn once. Lights baked into one light both sides alike.
  std::optional<std::uint64_t> lean_from{};
};

struct ImportedModel {
  ModelData data{};  ///< For Model::create, after any changes.
  /// As the file has them, instances included. The meshes also hold the backs of double-sided ones.
  std::uint64_t triangles = 0;
  std::vector<std::string> warnings{};
};

/// Whether it ends in `.gltf`, `.glb` or `.obj`, in any case.
TOUCHSTONE_API bool is_model_file(const std::filesystem::path& file);

/// Reads a `.gltf`, `.glb` or `.obj` file, turned half round its z axis so that y runs down.
/// Throws Error, naming the file and the place, for one that is damaged, has nothing to draw, lacks
/// a picture or passes a limit. What cannot be shown is a warning.
TOUCHSTONE_API ImportedModel import_model(const std::filesystem::path& file,
                                          const ImportOptions& options = {});

/// Model::create of import_model, without its warnings.
TOUCHSTONE_API ModelRef load_model(const std::filesystem::path& file,
                                   const ImportOptions& options = {});

}  // namespace touchstone
