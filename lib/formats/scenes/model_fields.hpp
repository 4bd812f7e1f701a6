// Reads what a scene file says a model is made of: a file, or parts written out.
#pragma once

#include "formats/scenes/scene_fields.hpp"
#include "model/script/model_script.hpp"
#include "touchstone/faces.hpp"
#include "touchstone/model.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

inline constexpr Names<11> model_definition_keys{
    "compress_textures", "file",   "markers",  "highlights",  "parts",
    "attachments",       "center", "compound", "bake_lights", "light_maps",
    "textures"};

Place read_place(const Field& object);

/// The index of the part that `field` gives by name or by index.
std::size_t read_part_index(const Field& field, std::span<const Part> parts);

/// Reads `model_definition_keys`, and ignores the object's other keys.
ModelRef read_model_definition(const Field& object, SceneReader& reader);

/// A part's "levels": each a mesh, or else all face records.
std::vector<Level> read_part_levels(const Field& levels, FaceOptions options, SceneReader& reader);

}  // namespace touchstone
