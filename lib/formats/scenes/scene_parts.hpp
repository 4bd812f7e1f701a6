// The readers of each part of a scene file. docs/reference/scene-files.md describes the keys.
#pragma once

#include <vector>

#include "formats/scenes/scene_fields.hpp"

namespace touchstone {

// scene_materials.cpp
inline constexpr Names<3> pattern_names{"checker", "noise", "glow"};
/// Whether a texture's definition names files.
bool is_stored_texture(const Field& field);
/// A pattern's name, or an object with "pattern", "highlight" or "texels".
TextureRef read_generated_texture(const Field& field, SceneReader& reader);
Material read_material(const Field& field, const Material& defaults, SceneReader& reader);

// scene_meshes.cpp
inline constexpr Names<5> shape_names{"box", "sphere", "torus", "grid", "quad"};
/// A shape's name, or a definition.
MeshRef read_mesh(const Field& field, SceneReader& reader);

// scene_objects.cpp
/// {"mesh", "until"}.
Level read_mesh_level(const Field& object, SceneReader& reader);
Submit read_mesh_object(const Field& object, Layer layer, SceneReader& reader);
Submit read_sprite_set(const Field& object, Layer layer, SceneReader& reader);
Submit read_sky(const Field& object, Layer layer, SceneReader& reader);
Submit read_dust(const Field& object, Layer layer, SceneReader& reader);
Submit read_line_object(const Field& object, Layer layer, SceneReader& reader);
Submit read_ball(const Field& object, Layer layer, SceneReader& reader);

// scene_settings.cpp
/// One camera, or a list in which each starts from the one before.
std::vector<CameraPose> read_poses(const Field& field);
Light read_light(const Field& field);
/// A look's name, or a "preset" and single settings.
void read_look(const Field& field, SceneScript& script);

// scene_alpha_lists.cpp
Submit read_alpha_lists(const Field& field, SceneReader& reader);

// scene_file.cpp
/// An object of any type. `other_types` are what the caller handles, for the message.
Submit read_object(const Field& object, Layer layer, SceneReader& reader,
                   Field::Keys other_types = {});

}  // namespace touchstone
