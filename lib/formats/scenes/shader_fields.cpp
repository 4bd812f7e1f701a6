#include "formats/scenes/shader_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "looks/user/surface_functions.hpp"

namespace touchstone {
namespace {

ShaderSource read_source(const Field& file) {
  return file.blame([&] { return load_shader(file.file_path()); });
}

ShaderParameters read_parameters(const Field& list) {
  ShaderParameters parameters{};
  std::ranges::transform(list.elements(0, parameters.size()), parameters.begin(),
                         &Field::finite_float);
  return parameters;
}

// What every effect and function has. A file's name alone will do.
template <typename Entry>
Entry read_entry(const Field& field, std::initializer_list<std::string_view> own_keys) {
  if (field.is_string()) return {read_source(field)};
  field.check_keys({"file", "parameters", "enabled"}, own_keys);
  Entry entry{read_source(field["file"])};
  field.read("parameters", entry.parameters, read_parameters);
  field.read("enabled", entry.enabled, &Field::boolean);
  return entry;
}

PostEffect read_effect(const Field& field) {
  auto effect = read_entry<PostEffect>(field, {"stage", "order"});
  if (field.is_string()) return effect;
  field.read("stage", effect.stage, [](const Field& stage) {
    return static_cast<EffectStage>(stage.one_of({"before_overlay", "after_overlay"}));
  });
  field.read("order", effect.order, [](const Field& order) { return order.integer(); });
  return effect;
}

SurfaceFunction read_surface(const Field& field, SceneReader& reader) {
  auto function = read_entry<SurfaceFunction>(
      field, {"objects", "textures", "everywhere", "see_through", "depth_write"});
  if (const auto objects = field.find("objects")) {
    function.objects =
        read_list(*objects, [](const Field& name) { return std::string(name.text()); });
  }
  if (const auto textures = field.find("textures")) {
    function.textures =
        read_list(*textures, [&](const Field& name) { return reader.texture_in_any_case(name); });
  }
  field.read("everywhere", function.everywhere, &Field::boolean);
  field.read("see_through", function.see_through, &Field::boolean);
  field.read("depth_write", function.depth_write, &Field::boolean);
  if (function.objects.empty() && function.textures.empty() && !function.everywhere) {
    field.fail(R"(expected "objects", "textures" or "everywhere", to say where it applies)");
  }
  return function;
}

void read_replacements(const Field& field, UserShaders& shaders) {
  static constexpr auto names = enum_names(BuiltInShader{});
  field.check_keys({"color"}, names);
  field.read("color", shaders.color_helpers, read_source);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto file = field.find(names[i])) {
      shaders.replacements.push_back({static_cast<BuiltInShader>(i), read_source(*file)});
    }
  }
}

std::vector<Field> entries(const Field& object, std::string_view key, std::size_t most) {
  const std::optional<Field> list = object.find(key);
  return list ? list->elements(0, most) : std::vector<Field>();
}

}  // namespace

UserShaders read_shaders(const Field& field, SceneReader& reader) {
  field.check_keys({"seconds", "effects", "surfaces", "lighting", "replace"});
  UserShaders shaders;
  field.read("seconds", shaders.seconds, &Field::finite_float);
  for (const Field& entry : entries(field, "effects", max_effects)) {
    shaders.effects.push_back(read_effect(entry));
  }
  for (const Field& entry : entries(field, "surfaces", max_functions)) {
    shaders.surfaces.push_back(read_surface(entry, reader));
  }
  for (const Field& entry : entries(field, "lighting", max_functions)) {
    shaders.lighting.push_back(read_entry<LightingFunction>(entry, {}));
  }
  if (const auto replace = field.find("replace")) read_replacements(*replace, shaders);
  return shaders;
}

std::vector<std::string> idle_functions(const Frame& frame) {
  std::vector<std::string> warnings;
  const UserShaders* shaders = shaders_of(frame);
  if (shaders == nullptr) return warnings;
  const auto needs_pixel_lighting = [&](const ShaderSource& source) {
    if (frame.enhancements()->settings.pixel_lighting) return;
    warnings.push_back(fmt::format("{}: it needs a look with `pixel_lighting`", source.name));
  };
  for (const LightingFunction& function : shaders->lighting) {
    if (function.enabled) needs_pixel_lighting(function.source);
  }
  for (const SurfaceFunction& function : shaders->surfaces) {
    if (!function.enabled) continue;
    if (function.everywhere) needs_pixel_lighting(function.source);
    for (const std::string& object : function.objects) {
      if (std::ranges::any_of(frame.commands(), [&](const Command& command) {
            const auto* draw = std::get_if<Draw>(&command);
            return draw != nullptr && names_draw(object, draw->name);
          })) {
        continue;
      }
      warnings.push_back(
          fmt::format("{}: nothing called \"{}\" is in view", function.source.name, object));
    }
  }
  return warnings;
}

}  // namespace touchstone
