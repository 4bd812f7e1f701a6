// Reads the values of a scene file, and keeps its named textures, materials, meshes and portals.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/field.hpp"
#include "formats/scene_script.hpp"
#include "touchstone/scene.hpp"

namespace touchstone {

Vec2 read_vec2(const Field& field);
Vec3 read_vec3(const Field& field);
/// A vector that is not zero, at any length.
Vec3 read_direction(const Field& field);
/// "#rrggbb", a grey level, or [r, g, b].
Rgb read_rgb(const Field& field);
/// The same, or with alpha, which is otherwise 1.
Color read_float_color(const Field& field);
/// 32 bits, as a number or as "0x..." text.
std::uint32_t read_mask(const Field& field);

/// The keys that read_placement reads, and that every object has.
inline constexpr Names<11> object_keys{"type",  "name", "hidden",  "position", "scale",      "yaw",
                                       "pitch", "roll", "look_at", "heading",  "orientation"};

struct Placement {
  Vec3 position{};
  Mat3 orientation{};
  float scale = 1;
};

/// Reads "position", "scale" and one of: "yaw", "pitch" and "roll"; "look_at"; "heading";
/// "orientation". It ignores other keys.
Placement read_placement(const Field& object);

/// An object's "name", or else its place in the file.
std::string read_name(const Field& object);

/// What the readers of one scene file share. Each of its functions takes a name from the file's
/// table of that kind, or a definition in place.
class SceneReader {
 public:
  /// Reads the tables of `root`.
  SceneReader(const Field& root, SceneScript& script);

  /// Its size, look and stage are settled; its poses are too.
  [[nodiscard]] SceneScript& script() { return *script_; }
  [[nodiscard]] std::vector<std::string>& warnings() { return warnings_; }

  TextureRef texture(const Field& field);
  /// Keys that it leaves out keep their values in `defaults`.
  Material material(const Field& field, const Material& defaults = {});
  MeshRef mesh(const Field& field);
  /// By name only.
  [[nodiscard]] std::shared_ptr<const Portal> portal(const Field& field) const;

 private:
  template <typename Value>
  using Table = std::map<std::string, Value, std::less<>>;

  SceneScript* script_;
  std::vector<std::string> warnings_;
  Table<TextureRef> textures_;
  Table<Field> materials_;
  Table<MeshRef> meshes_;
  Table<std::shared_ptr<Portal>> portals_;
};

/// Reads an object of one "type", checking its keys, and returns what submits it to `layer`.
/// scene_file.cpp has the table of types.
using ObjectReader = Submit (*)(const Field& object, Layer layer, SceneReader& reader);

}  // namespace touchstone
