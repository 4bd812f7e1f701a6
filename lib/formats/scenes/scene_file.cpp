// Reads scene files: the top level, and the table of object types.
#include <algorithm>
#include <iterator>
#include <utility>

#include "core/float_environment.hpp"
#include "core/vector_math.hpp"
#include "formats/loaders.hpp"
#include "formats/scenes/model_objects.hpp"
#include "formats/scenes/scene_parts.hpp"
#include "formats/scenes/shader_fields.hpp"
#include "formats/state_fields.hpp"

namespace touchstone {
namespace {

constexpr int scene_file_version = 1;

struct ObjectType {
  std::string_view name;
  ObjectReader read;
};

// The first is the default.
constexpr std::array object_types{
    ObjectType{"mesh", read_mesh_object},   ObjectType{"sprites", read_sprite_set},
    ObjectType{"stars", read_sky},          ObjectType{"dust", read_dust},
    ObjectType{"lines", read_line_object},  ObjectType{"ball", read_ball},
    ObjectType{"model", read_model_object}, ObjectType{"cockpit", read_cockpit_object},
};

SceneScript read_settings(const Field& root, const InputOptions& options) {
  SceneScript script;
  Scene& stage = script.stage;
  root.read("size", script.size, read_size);
  root.read("supersample", script.supersample,
            [](const Field& factor) { return factor.integer(1, max_supersample); });
  root.read("background_color", stage.background, read_color);
  if (const auto look = root.find("look")) read_look(*look, script);
  script.apply(options);
  root.read("camera", script.poses, read_poses);
  for (CameraPose& pose : script.poses) {
    if (options.view.angles) pose.view.angles = options.view.angles;
    if (options.view.up) pose.view.up = options.view.up;
    if (options.view.orthographic) pose.view.orthographic = true;
  }
  root.read("lights", stage.lights, [](const Field& list) { return read_list(list, read_light); });
  root.read("detail", stage.detail, &Field::positive_float);
  root.read("finer", stage.finer, &Field::positive_float);
  root.read("budget", stage.budget, [](const Field& f) { return f.integer<std::uint32_t>(); });
  root.read("single_pass", stage.single_pass, &Field::boolean);
  if (const auto sun = root.find("sun")) {
    sun->check_keys({"point", "limit"});
    SunProbe probe{read_vec2((*sun)["point"])};
    sun->read("limit", probe.limit, read_not_negative);
    const auto factor = static_cast<float>(script.supersample);
    stage.sun = SunProbe{probe.point * factor, probe.limit * factor};
  }
  return script;
}

// For a file that says nothing of lights: from over the camera's left shoulder.
void light_by_default(Scene& scene, const PoseContext& /*context*/) {
  const auto is_point = [](const Light& light) { return light.kind == LightKind::point; };
  if (!std::ranges::all_of(scene.lights, is_point)) return;
  scene.lights.push_back({.intensity = 0.25F});
  scene.lights.push_back({.kind = LightKind::directional,
                          .toward = scene.camera.orientation * Vec3{-2, -3, -4},
                          .intensity = 0.75F});
}

OverlayPicture read_overlay_picture(const Field& field, SceneReader& reader) {
  field.check_keys({"name", "texture", "rect", "tint"});
  OverlayPicture picture{reader.name(field), reader.texture(field["texture"])};
  picture.rect = {0, 0, picture.texture->size().width, picture.texture->size().height};
  field.read("rect", picture.rect, [](const Field& list) {
    const std::vector<Field> parts = list.elements(4);
    return Rect{parts[0].integer(-max_side, max_side), parts[1].integer(-max_side, max_side),
                parts[2].integer(0, max_side), parts[3].integer(0, max_side)};
  });
  field.read("tint", picture.tint, read_float_color);
  return picture;
}

void read_contents(const Field& root, const InputOptions& options, SceneReader& reader) {
  SceneScript& script = reader.script();
  root.read("background_picture", script.stage.background_picture,
            [&](const Field& picture) { return reader.texture(picture); });
  for (const auto& [key, layer] : {std::pair("background", Layer::background),
                                   {"world", Layer::world},
                                   {"overlay", Layer::overlay}}) {
    const auto objects = root.find(key);
    if (!objects) continue;
    if (layer == Layer::background && objects->is_string()) {
      objects->expected(R"(a list of objects; a color goes in "background_color")");
    }
    std::size_t index = 0;
    for (const Field& object : objects->elements()) {
      reader.enter(key, index++);
      script.submissions.push_back(read_object(object, layer, reader));
    }
  }
  if (const auto lists = root.find("alpha_lists")) {
    script.submissions.push_back(read_alpha_lists(*lists, reader));
  }
  add_backdrop(root, options.backdrop, reader);
  if (!root.find("lights")) script.submissions.emplace_back(light_by_default);
  for (const Field& picture : root.elements_of("overlay_pictures")) {
    reader.enter("overlay_pictures", script.overlay_pictures.size());
    script.overlay_pictures.push_back(read_overlay_picture(picture, reader));
  }
  script.objects = reader.counts().objects();
}

// Nothing, if its textures take more than `texel_bytes_at_once`.
std::optional<Input> read_and_play(const Field& root, const InputOptions& options,
                                   std::uint64_t texel_bytes_at_once) {
  SceneScript script = read_settings(root, options);
  SceneReader reader(root, script, texel_bytes_at_once);
  read_contents(root, options, reader);
  if (const auto shaders = root.find("shaders"); shaders && !options.no_shaders) {
    script.stage.shaders = std::make_shared<UserShaders>(read_shaders(*shaders, reader));
  }
  if (reader.counts().has_stand_ins()) return std::nullopt;
  Input input = root.blame([&] { return play(script); });
  std::ranges::move(idle_functions(input.frame), std::back_inserter(input.warnings));
  root.read("tolerance", input.tolerance, read_tolerance);
  input.warnings.insert(input.warnings.begin(), reader.warnings().begin(), reader.warnings().end());
  return input;
}

}  // namespace

Submit read_object(const Field& object, Layer layer, SceneReader& reader, Field::Keys other_types) {
  std::size_t index = 0;
  if (const auto type = object.find("type")) {
    std::vector<std::string_view> names(object_types.size());
    std::ranges::transform(object_types, names.begin(), &ObjectType::name);
    names.insert(names.end(), other_types.begin(), other_types.end());
    index = type->one_of(names);
  }
  return object.blame([&] { return object_types.at(index).read(object, layer, reader); });
}

Input read_scene_file(const Field& root, const InputOptions& options) {
  const FloatEnvironment environment;
  read_version(root, "scene", scene_file_version);
  root.check_keys({"scene",    "size",      "supersample", "background_color", "background_picture",
                   "look",     "tolerance", "shaders",     "camera",           "lights",
                   "detail",   "finer",     "budget",      "single_pass",      "sun",
                   "textures", "materials", "meshes",      "portals",          "background",
                   "world",    "overlay",   "alpha_lists", "backdrop",         "overlay_pictures",
                   "ignore",   "unprovable"});
  // Textures come from all over a file, and from its models. Past a small share of the limit they
  // are only counted, so that too many are refused before they take memory; it is then read again.
  const std::uint64_t limit = options.limits.texel_bytes;
  std::optional<Input> input = read_and_play(root, options, limit / 16);
  if (!input) input = read_and_play(root, options, limit);
  return std::move(input).value();
}

}  // namespace touchstone
