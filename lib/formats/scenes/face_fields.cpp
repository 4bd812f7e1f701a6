// Reads a part's levels of detail, and the face records in them.
#include <algorithm>

#include "formats/scenes/model_fields.hpp"
#include "formats/scenes/scene_parts.hpp"
#include "formats/state_fields.hpp"

namespace touchstone {
namespace {

template <typename Reader>
auto list_of(Reader reader) {
  return [reader](const Field& list) { return read_list(list, reader); };
}

template <typename Whole>
Whole read_whole(const Field& field) {
  return field.integer<Whole>();
}

Face read_face(const Field& object) {
  object.check_keys({"vertices", "uv", "material", "mode", "sub_mode", "normal", "bias",
                     "edge_mask", "cap", "two_sided", "encoding", "remaining"});
  Face face;
  std::ranges::transform(object["vertices"].elements(3), face.vertices.begin(),
                         read_whole<std::uint32_t>);
  if (const auto uv = object.find("uv")) {
    std::ranges::transform(uv->elements(3), face.uv.begin(), read_uv_pair);
  }
  object.read("material", face.material, read_whole<std::uint32_t>);
  object.read("mode", face.mode,
              [](const Field& mode) { return FaceMode{read_whole<std::uint8_t>(mode)}; });
  object.read("sub_mode", face.sub_mode, read_whole<std::uint8_t>);
  object.read("normal", face.normal, read_vec3);
  object.read("bias", face.bias, &Field::finite_float);
  object.read("edge_mask", face.edge_mask, read_whole<std::uint8_t>);
  object.read("cap", face.flags.cap, &Field::boolean);
  object.read("two_sided", face.flags.two_sided, &Field::boolean);
  object.read("encoding", face.encoding, [](const Field& name) {
    return static_cast<FaceEncoding>(name.one_of({"plain", "fan", "strip_even", "strip_odd"}));
  });
  object.read("remaining", face.remaining, read_whole<std::uint32_t>);
  return face;
}

std::optional<std::uint32_t> read_counterpart(const Field& field) {
  if (field.kind() == Field::Kind::null) return std::nullopt;
  return read_whole<std::uint32_t>(field);
}

FaceLevel read_face_level(const Field& object, SceneReader& reader) {
  object.check_keys({"positions", "normals", "counterparts", "faces", "materials", "until"});
  FaceLevel level{.positions = read_list(object["positions"], read_vec3),
                  .faces = read_list(object["faces"], read_face)};
  object.read("normals", level.normals, list_of(read_vec3));
  object.read("counterparts", level.counterparts, list_of(read_counterpart));
  object.read("until", level.until, &Field::positive_float);
  object.read("materials", level.materials, list_of([&](const Field& entry) {
                entry.check_keys({"texture", "light_map"});
                const auto texture = [&](const Field& field) { return reader.texture(field); };
                FaceMaterial material;
                entry.read("texture", material.texture, texture);
                entry.read("light_map", material.light_map, texture);
                material.maps = reader.maps_beside(material.texture);
                return material;
              }));
  return level;
}

}  // namespace

std::vector<Level> read_part_levels(const Field& levels, FaceOptions options, SceneReader& reader) {
  if (levels.elements(1, max_part_levels).front().find("mesh")) {
    return read_list(levels, [&](const Field& level) { return read_mesh_level(level, reader); });
  }
  const std::vector<FaceLevel> records =
      read_list(levels, [&](const Field& level) { return read_face_level(level, reader); });
  return levels.blame([&] { return build_levels(records, options); });
}

}  // namespace touchstone
