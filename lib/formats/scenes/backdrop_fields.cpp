// Reads a scene file's "backdrop".
#include <utility>

#include "core/vector_math.hpp"
#include "formats/scenes/model_fields.hpp"
#include "formats/scenes/model_objects.hpp"
#include "touchstone/backdrop.hpp"

namespace touchstone {
namespace {

// An orientation, or the direction in which its z axis times `sense` points.
Mat3 read_aim(const Field& field, float sense) {
  if (field.is_array()) return look(read_direction(field) * sense);
  field.check_keys({"yaw", "pitch", "roll", "heading", "orientation"});
  return read_place(field).orientation;
}

BackdropImages read_images(const Field& object, SceneReader& reader) {
  object.check_keys({"dome", "stars", "nebula", "core", "halo", "rays", "flares"});
  const auto texture = [&](const Field& field) { return reader.texture(field); };
  const auto image = [&](const Field& field) { return texture(field)->levels().front(); };
  BackdropImages images;
  object.read("dome", images.dome, image);
  object.read("stars", images.stars, image);
  object.read("nebula", images.nebula, texture);
  object.read("core", images.core, texture);
  object.read("halo", images.halo, texture);
  object.read("rays", images.rays, texture);
  if (const auto flares = object.find("flares")) {
    const std::vector<Field> entries = flares->elements(images.flares.size());
    for (std::size_t i = 0; i < entries.size(); ++i) images.flares.at(i) = texture(entries[i]);
  }
  return images;
}

std::optional<int> read_nebula(const Field& field) {
  if (field.is_boolean()) return field.boolean() ? std::optional(0) : std::nullopt;
  return field.integer(0, nebula_count - 1);
}

BackdropSettings read_settings(const Field& object, SceneReader& reader) {
  object.check_keys({"nebula", "seed", "sun_aim", "nebula_aim", "dome", "stars", "dust", "sun",
                     "flares", "lights", "images", "atmospheres"});
  BackdropSettings settings;
  object.read("nebula", settings.nebula, read_nebula);
  object.read("seed", settings.seed,
              [](const Field& seed) { return seed.integer<std::uint32_t>(); });
  object.read("sun_aim", settings.sun_aim, [](const Field& aim) { return read_aim(aim, -1); });
  object.read("nebula_aim", settings.nebula_aim, [](const Field& aim) { return read_aim(aim, 1); });
  object.read("dome", settings.dome, &Field::boolean);
  object.read("stars", settings.stars, &Field::boolean);
  object.read("dust", settings.dust, &Field::boolean);
  object.read("sun", settings.sun, &Field::boolean);
  object.read("flares", settings.flares, &Field::boolean);
  object.read("lights", settings.lights, &Field::boolean);
  if (const auto images = object.find("images")) settings.images = read_images(*images, reader);
  return settings;
}

struct LayeredAtmosphere {
  Atmosphere atmosphere;
  Layer layer = Layer::background;
};

LayeredAtmosphere read_atmosphere(const Field& object, SceneReader& reader) {
  object.check_keys({"position", "radius", "outer", "color", "texture", "cells", "layer"});
  LayeredAtmosphere read;
  Atmosphere& atmosphere = read.atmosphere;
  object.read("position", atmosphere.position, read_vec3);
  object.read("radius", atmosphere.radius, &Field::positive_float);
  object.read("outer", atmosphere.outer, &Field::positive_float);
  object.read("color", atmosphere.color, read_rgb);
  object.read("cells", atmosphere.cells,
              [](const Field& cells) { return cells.integer(3, max_atmosphere_cells); });
  reader.counts().add_objects(object, atmosphere.cells);
  if (const auto texture = object.find("texture")) atmosphere.texture = reader.texture(*texture);
  if (const auto layer = object.find("layer")) {
    read.layer = static_cast<Layer>(layer->one_of({"background", "world", "overlay"}));
  }
  return read;
}

}  // namespace

void add_backdrop(const Field& root, bool wanted, SceneReader& reader) {
  const std::optional<Field> field = root.find("backdrop");
  BackdropSettings settings;
  std::vector<LayeredAtmosphere> atmospheres;
  if (field && !field->is_boolean()) {
    settings = read_settings(*field, reader);
    for (const Field& entry : field->elements_of("atmospheres")) {
      atmospheres.push_back(read_atmosphere(entry, reader));
    }
  } else if (!(field && field->boolean()) && !wanted) {
    return;
  }

  if (reader.counts().has_stand_ins()) return;  // Its images would have the wrong sizes.
  const auto backdrop =
      field.value_or(root).blame([&] { return std::make_shared<Backdrop>(settings); });
  SceneScript& script = reader.script();
  script.warm_up = script.warm_up || settings.sun;
  script.submissions.emplace_back(
      [backdrop, atmospheres](Scene& scene, const PoseContext& context) {
        if (context.cut) backdrop->cut();
        backdrop->set_sun_visibility(context.previous.sun_visibility);
        backdrop->submit(scene, context.size);
        for (const auto& [atmosphere, layer] : atmospheres) {
          scene.add(atmosphere_ring(atmosphere, scene.camera, backdrop->glare()), layer);
        }
      });
}

}  // namespace touchstone
