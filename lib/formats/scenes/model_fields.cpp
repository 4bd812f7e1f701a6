#include "formats/scenes/model_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/file_identity.hpp"
#include "core/vector_math.hpp"

namespace touchstone {
namespace {

// Parents are found by name, one search for each.
constexpr std::size_t max_scene_parts = 4096;

Blink read_blink(const Field& object) {
  object.check_keys({"on", "off", "phase"});
  Blink blink{object["on"].integer<std::uint32_t>(), object["off"].integer<std::uint32_t>()};
  object.read("phase", blink.phase,
              [](const Field& phase) { return phase.integer<std::int32_t>(); });
  return blink;
}

Attachment read_attachment(const Field& object, SceneReader& reader) {
  Attachment attachment{.kind = static_cast<AttachmentKind>(
                            object["type"].one_of({"glow", "light", "muzzle", "mount"}))};
  if (attachment.kind == AttachmentKind::mount) {
    object.check_keys({"type", "model"}, pose_keys);
    object["model"].check_keys({}, model_definition_keys);
    attachment.model = read_model_definition(object["model"], reader);
  } else if (attachment.kind == AttachmentKind::light) {
    object.check_keys({"type", "id", "size", "brightness", "range", "blink"}, pose_keys);
  } else {
    object.check_keys({"type", "id", "size"}, pose_keys);
  }
  attachment.place = read_place(object);
  object.read("id", attachment.id, [](const Field& id) { return id.integer(0); });
  object.read("size", attachment.size, read_vec3);
  object.read("brightness", attachment.brightness, &Field::finite_float);
  object.read("range", attachment.range, &Field::finite_float);
  object.read("blink", attachment.blink, read_blink);
  return attachment;
}

void add_attachments(const Field& object, Part& part, SceneReader& reader) {
  for (const Field& entry : object.elements_of("attachments")) {
    part.attachments.push_back(read_attachment(entry, reader));
  }
}

Part read_part(const Field& object, bool light_maps, SceneReader& reader) {
  object.check_keys({"name", "parent", "origin", "mesh", "levels", "attachments", "damaged",
                     "light_mapped", "morph_positions", "morph_normals"});
  Part part;
  object.read("name", part.name, read_draw_name);
  object.read("origin", part.origin, read_vec3);
  object.read("damaged", part.damaged, &Field::boolean);
  object.read("morph_positions", part.morph_positions, &Field::boolean);
  object.read("morph_normals", part.morph_normals, &Field::boolean);
  FaceOptions options{.light_maps = light_maps,
                      .morph = part.morph_positions || part.morph_normals};
  object.read("light_mapped", options.light_mapped, &Field::boolean);

  if (const auto mesh = object.find("mesh")) {
    if (object.find("levels")) object.fail("expected \"mesh\" or \"levels\", found both");
    part.levels = {{reader.mesh(*mesh)}};
  } else if (const auto levels = object.find("levels")) {
    part.levels = read_part_levels(*levels, options, reader);
  }
  add_attachments(object, part, reader);
  return part;
}

std::vector<Part> read_parts(const Field& object, SceneReader& reader) {
  bool light_maps = true;
  object.read("light_maps", light_maps, &Field::boolean);
  const std::vector<Field> entries = object["parts"].elements(1, max_scene_parts);
  std::vector<Part> parts;
  for (const Field& entry : entries) parts.push_back(read_part(entry, light_maps, reader));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const auto parent = entries[i].find("parent"))
      parts[i].parent = read_part_index(*parent, parts);
  }
  return parts;
}

// A file that several objects name is read once.
ModelData import_data(const Field& object, bool bake_lights, SceneReader& reader) {
  const Field file = object["file"];
  ImportOptions options = import_options(reader.script());
  if (bake_lights) options.lean_from.reset();
  object.read("markers", options.markers, &Field::boolean);
  object.read("highlights", options.highlights, &Field::boolean);
  if (const auto compress = object.find("compress_textures")) {
    options.textures.compress = compress->boolean() || options.textures.compress;
  }
  const std::filesystem::path path = file.file_path();
  std::shared_ptr<const ModelData>& data = reader.imported_model(
      fmt::format("{} {} {} {} {}", bake_lights, options.markers, options.highlights,
                  options.textures.compress, file_identity(path).string()));
  if (!data) {
    ImportedModel imported = file.blame([&] { return import_model(path, options); });
    std::ranges::move(imported.warnings, std::back_inserter(reader.warnings()));
    data = std::make_shared<const ModelData>(std::move(imported.data));
  }
  return *data;
}

EffectTextures read_effect_textures(const Field& object, SceneReader& reader) {
  object.check_keys({"glows", "flash", "flare", "lamp", "shimmer"});
  const auto texture = [&](const Field& field) { return reader.texture(field); };
  const auto plume = [&](const Field& pair) {
    pair.check_keys({"nozzle", "blade"});
    PlumeTextures textures;
    pair.read("nozzle", textures.nozzle, texture);
    pair.read("blade", textures.blade, texture);
    return textures;
  };
  EffectTextures textures;
  if (const auto glows = object.find("glows")) {
    constexpr Names<glow_count> ids{"1", "2", "3", "4", "5", "6", "7"};
    glows->check_keys({}, ids);
    for (std::size_t i = 0; i < ids.size(); ++i)
      glows->read(ids.at(i), textures.glows.at(i), plume);
  }
  object.read("flash", textures.flash, plume);
  object.read("flare", textures.flare, texture);
  object.read("lamp", textures.lamp, texture);
  object.read("shimmer", textures.shimmer, texture);
  return textures;
}

}  // namespace

Place read_place(const Field& object) {
  const Placement placement = read_placement(object);
  return {placement.position, placement.orientation};
}

std::size_t read_part_index(const Field& field, std::span<const Part> parts) {
  if (field.is_number()) return field.integer<std::size_t>(0, parts.size() - 1);
  std::vector<std::string_view> names;
  for (const Part& part : parts) names.push_back(part.name);
  return field.one_of(names);
}

ModelRef read_model_definition(const Field& object, SceneReader& reader) {
  const bool from_file = object.find("file").has_value();
  if (from_file == object.find("parts").has_value()) {
    object.fail(
        fmt::format("expected \"file\" or \"parts\", found {}", from_file ? "both" : "neither"));
  }
  bool bake_lights = reader.script().look == Look::classic;
  object.read("bake_lights", bake_lights, &Field::boolean);
  ModelData data =
      from_file ? import_data(object, bake_lights, reader) : ModelData{read_parts(object, reader)};
  data.bake_lights = bake_lights;
  object.read("center", data.center, read_vec3);
  object.read("compound", data.compound, &Field::boolean);
  object.read("textures", data.textures,
              [&](const Field& textures) { return read_effect_textures(textures, reader); });

  // The model's own attachments are given in its frame, and ride on its first part.
  Part& first = data.parts.front();
  const std::size_t own = first.attachments.size();
  add_attachments(object, first, reader);
  for (Attachment& added : std::span(first.attachments).subspan(own)) {
    added.place.position = added.place.position - first.origin;
  }
  reader.counts().add_model(object, data);
  return object.blame([&] { return Model::create(std::move(data)); });
}

}  // namespace touchstone
