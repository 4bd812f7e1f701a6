// SceneReader: a scene file's named things.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/letter_case.hpp"
#include "formats/json/json.hpp"
#include "formats/scenes/scene_fields.hpp"
#include "formats/scenes/scene_parts.hpp"
#include "formats/texture_fields.hpp"
#include "looks/user/surface_functions.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {
namespace {

std::vector<Member> members_of(const Field& root, std::string_view table) {
  const auto field = root.find(table);
  return field ? field->members() : std::vector<Member>();
}

// Null for one of `built_in` that the table does not replace.
template <typename Table>
const typename Table::mapped_type* find_named(const Table& table, std::string_view table_name,
                                              const Field& field, Field::Keys built_in = {}) {
  const std::string_view name = field.text();
  if (const auto found = table.find(name); found != table.end()) return &found->second;
  const auto is_built_in = [&](std::string_view other) {
    return std::ranges::count(built_in, other) != 0;
  };
  if (is_built_in(name)) return nullptr;
  std::vector<std::string_view> names(built_in.begin(), built_in.end());
  for (const auto& entry : table) {
    if (!is_built_in(entry.first)) names.emplace_back(entry.first);
  }
  field.fail(fmt::format(R"({} is not a name in "{}": {})", Json(name).text(), table_name,
                         suggest_name(name, names)));
}

std::shared_ptr<Portal> read_portal(const Field& field) {
  field.check_keys({"normal"}, pose_keys);
  const Placement place = read_placement(field);
  auto portal = std::make_shared<Portal>(Portal{place.position, place.orientation});
  field.read("normal", portal->normal, read_vec3);
  return portal;
}

}  // namespace

SceneReader::SceneReader(const Field& root, SceneScript& script, std::uint64_t texel_bytes_at_once)
    : script_(&script), counts_(script.limits, texel_bytes_at_once) {
  script.textures.admit = [this](std::uint64_t bytes) { return counts_.admit_texels(bytes); };
  load_texture_table(members_of(root, "textures"));
  for (const Member& member : members_of(root, "materials")) {
    named_material(member.value, {});  // So that a mistake shows even if it is unused.
    materials_.emplace(member.key, member.value);
  }
  for (const Member& member : members_of(root, "meshes")) {
    meshes_.insert_or_assign(std::string(member.key), mesh(member.value));
  }
  for (const Member& member : members_of(root, "portals")) {
    portals_.emplace(member.key, script.stage.portals.emplace_back(read_portal(member.value)));
  }
}

void SceneReader::load_texture_table(std::span<const Member> members) {
  std::vector<Field> stored;
  for (const Member& member : members) {
    if (is_stored_texture(member.value)) stored.push_back(member.value);
  }
  const std::vector<TextureRef> loaded = load_stored(stored);
  auto next = loaded.begin();
  for (const Member& member : members) {
    textures_.insert_or_assign(std::string(member.key),
                               is_stored_texture(member.value) ? *next++ : texture(member.value));
  }
}

std::vector<TextureRef> SceneReader::load_stored(std::span<const Field> entries) {
  std::vector<TextureRef> textures = read_textures(entries, script_->textures, warnings_);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto file = entries[i].find("file");
    if (file && !entries[i].find("format")) pictures_.emplace(textures[i], Picture{*file});
  }
  return textures;
}

TextureRef SceneReader::texture(const Field& field) {
  if (field.is_string()) {
    if (const TextureRef* named = find_named(textures_, "textures", field, pattern_names)) {
      return *named;
    }
    return textures_[std::string(field.text())] = read_generated_texture(field, *this);
  }
  const auto define = [&] {
    return is_stored_texture(field) ? load_stored({&field, 1}).front()
                                    : read_generated_texture(field, *this);
  };
  const auto once = [&](TextureRef& kept) { return kept ? kept : kept = define(); };
  if (const auto file = field.find("file"); file && field.members().size() == 1) {
    return once(plain_files_[std::string(file->text())]);
  }
  return in_named_material_ ? once(of_named_materials_[field.path()]) : define();
}

TextureRef SceneReader::texture_in_any_case(const Field& name) {
  const auto found = std::ranges::find_if(
      textures_, [&](const auto& entry) { return same_in_any_case(entry.first, name.text()); });
  return found == textures_.end() || textures_.contains(name.text()) ? texture(name)
                                                                     : found->second;
}

MaterialMaps SceneReader::maps_beside(const TextureRef& texture) {
  const auto found = pictures_.find(texture);
  if (found == pictures_.end() || !effective(script_->stage.look).materials) return {};
  Picture& picture = found->second;
  if (picture.maps) return *picture.maps;
  const std::array files{
      picture.file.blame([&] { return find_texture_files(picture.file.file_path()); })};
  const TextureSet set =
      picture.file.blame([&] { return load_textures(files, script_->textures).front(); });
  warnings_.insert(warnings_.end(), set.warnings.begin(), set.warnings.end());
  return picture.maps.emplace(MaterialMaps{set.normal, set.material, set.emissive});
}

Material SceneReader::material(const Field& field, const Material& defaults) {
  if (!field.is_string()) return read_material(field, defaults, *this);
  return named_material(*find_named(materials_, "materials", field), defaults);
}

// It is read for each use, since each has its own defaults; its textures are made only once.
Material SceneReader::named_material(const Field& definition, const Material& defaults) {
  in_named_material_ = true;
  Material result = read_material(definition, defaults, *this);
  in_named_material_ = false;
  return result;
}

MeshRef SceneReader::mesh(const Field& field) {
  if (!field.is_string()) return read_mesh(field, *this);
  if (const MeshRef* named = find_named(meshes_, "meshes", field, shape_names)) return *named;
  return meshes_[std::string(field.text())] = read_mesh(field, *this);
}

std::shared_ptr<const Portal> SceneReader::portal(const Field& field) const {
  return *find_named(portals_, "portals", field);
}

std::string SceneReader::name(const Field& object) const {
  const auto own = object.find("name");
  return own ? std::string(read_draw_name(*own)) : place_;
}

void SceneReader::enter(std::string_view list_path, std::size_t index) {
  place_ = fmt::format("{}[{}]", list_path, index);
}

}  // namespace touchstone
