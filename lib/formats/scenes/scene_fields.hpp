// Reads the values of a scene file, and keeps its named textures, materials, meshes and portals.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/json/field.hpp"
#include "formats/scenes/scene_counts.hpp"
#include "model/script/scene_script.hpp"
#include "touchstone/scene.hpp"

namespace touchstone {

float read_not_negative(const Field& field);
/// 0 to 1.
float read_share(const Field& field);
std::uint32_t read_vertex_index(const Field& field, std::size_t vertex_count);
Vec2 read_vec2(const Field& field);
/// Two numbers above 0, or one for both.
Vec2 read_extent(const Field& field);
/// [left, top, right, bottom].
Sides read_sides(const Field& field);
Vec3 read_vec3(const Field& field);
/// A vector that is not zero, at any length.
Vec3 read_direction(const Field& field);
/// "#rrggbb", a gray level, or [r, g, b].
Rgb read_rgb(const Field& field);
/// The same, or with alpha, which is otherwise 1.
Color read_float_color(const Field& field);
/// 32 bits, as a number or as "0x..." text.
std::uint32_t read_mask(const Field& field);

/// The keys that read_placement reads, but for "scale".
inline constexpr Names<7> pose_keys{"position", "yaw",     "pitch",      "roll",
                                    "look_at",  "heading", "orientation"};
/// The keys that read_placement reads, and that every object has.
inline constexpr Names<11> object_keys{"type",  "name", "hidden",  "position", "scale",      "yaw",
                                       "pitch", "roll", "look_at", "heading",  "orientation"};

struct Placement {
  Vec3 position{};
  Mat3 orientation{};
  float scale = 1;
};

/// Reads "position", "scale", "roll" and one of: "yaw" and "pitch"; "look_at"; "heading";
/// "orientation". It ignores other keys.
Placement read_placement(const Field& object, const Placement& defaults = {});

/// What the readers of one scene file share. Each of its functions takes a name from the file's
/// table of that kind, or a definition in place.
class SceneReader {
 public:
  /// Reads the tables of `root`. While it lives, the script's textures are counted; see
  /// SceneCounts.
  SceneReader(const Field& root, SceneScript& script, std::uint64_t texel_bytes_at_once);
  SceneReader(const SceneReader&) = delete;
  SceneReader& operator=(const SceneReader&) = delete;
  ~SceneReader() { script_->textures.admit = nullptr; }

  /// Its size, look and stage are settled; its poses are too.
  [[nodiscard]] SceneScript& script() { return *script_; }
  [[nodiscard]] SceneCounts& counts() { return counts_; }
  [[nodiscard]] std::vector<std::string>& warnings() { return warnings_; }

  TextureRef texture(const Field& field);
  TextureRef texture_in_any_case(const Field& name);
  /// Keys that it leaves out keep their values in `defaults`.
  Material material(const Field& field, const Material& defaults = {});
  MeshRef mesh(const Field& field);
  /// By name only.
  [[nodiscard]] std::shared_ptr<const Portal> portal(const Field& field) const;

  /// An object's "name", or else the place last entered.
  [[nodiscard]] std::string name(const Field& object) const;
  /// Says that entry `index` of the list at `list_path` is read next.
  void enter(std::string_view list_path, std::size_t index);
  /// The path of that entry. Unlike Field::path, it takes constant time.
  [[nodiscard]] const std::string& place() const { return place_; }

  /// Those in files beside a picture's, if the look uses material maps.
  MaterialMaps maps_beside(const TextureRef& texture);

  /// Where what was imported under `key` is kept; null until the caller sets it.
  std::shared_ptr<const ModelData>& imported_model(const std::string& key) { return models_[key]; }

 private:
  template <typename Value>
  using Table = std::map<std::string, Value, std::less<>>;

  struct Picture {
    Field file;
    std::optional<MaterialMaps> maps{};
  };

  void load_texture_table(std::span<const Member> members);
  std::vector<TextureRef> load_stored(std::span<const Field> entries);
  Material named_material(const Field& definition, const Material& defaults);

  SceneScript* script_;
  SceneCounts counts_;
  std::vector<std::string> warnings_;
  std::string place_;
  Table<TextureRef> textures_;
  Table<TextureRef> plain_files_;         // By the name that the scene gives.
  Table<TextureRef> of_named_materials_;  // By their place.
  bool in_named_material_ = false;
  std::map<TextureRef, Picture> pictures_;
  Table<Field> materials_;
  Table<MeshRef> meshes_;
  Table<std::shared_ptr<const ModelData>> models_;
  Table<std::shared_ptr<Portal>> portals_;
};

/// Reads an object of one "type", checking its keys, and returns what submits it to `layer`.
/// scene_file.cpp has the table of types.
using ObjectReader = Submit (*)(const Field& object, Layer layer, SceneReader& reader);

}  // namespace touchstone
