#include "formats/models/gltf_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/json.hpp"

namespace touchstone {
namespace {

constexpr Names<9> known_extensions{"EXT_mesh_gpu_instancing",
                                    "KHR_materials_emissive_strength",
                                    "KHR_materials_pbrSpecularGlossiness",
                                    "KHR_materials_sheen",
                                    "KHR_materials_transmission",
                                    "KHR_materials_unlit",
                                    "KHR_mesh_quantization",
                                    "KHR_texture_transform",
                                    "MSFT_texture_dds"};

constexpr Names<9> sections{"accessors", "bufferViews", "materials", "meshes",  "nodes",
                            "samplers",  "scenes",      "skins",     "textures"};

enum class Shape : std::uint8_t {
  index,
  size,
  number,
  boolean,
  text,
  indices,
  numbers,
  objects,
  map
};

struct Rule {
  std::string_view key;
  Shape shape;
  std::size_t count = 0;  // Of `numbers`; 0 for any.
};

// A key means the same wherever it stands, but for those that `rule_for` sets apart.
constexpr auto rules = std::to_array<Rule>({
    {"alphaCutoff", Shape::number},
    {"alphaMode", Shape::text},
    {"attributes", Shape::map},
    {"baseColorFactor", Shape::numbers, 4},
    {"buffer", Shape::index},
    {"bufferView", Shape::index},
    {"byteLength", Shape::size},
    {"byteOffset", Shape::size},
    {"byteStride", Shape::index},
    {"children", Shape::indices},
    {"componentType", Shape::index},
    {"count", Shape::index},
    {"diffuseFactor", Shape::numbers, 4},
    {"doubleSided", Shape::boolean},
    {"emissiveFactor", Shape::numbers, 3},
    {"emissiveStrength", Shape::number},
    {"glossinessFactor", Shape::number},
    {"index", Shape::index},
    {"indices", Shape::index},
    {"inverseBindMatrices", Shape::index},
    {"joints", Shape::indices},
    {"magFilter", Shape::index},
    {"material", Shape::index},
    {"matrix", Shape::numbers, 16},
    {"mesh", Shape::index},
    {"metallicFactor", Shape::number},
    {"minFilter", Shape::index},
    {"mode", Shape::index},
    {"nodes", Shape::indices},
    {"normalized", Shape::boolean},
    {"offset", Shape::numbers, 2},
    {"primitives", Shape::objects},
    {"rotation", Shape::numbers, 4},
    {"roughnessFactor", Shape::number},
    {"sampler", Shape::index},
    {"scale", Shape::numbers, 3},
    {"sheenColorFactor", Shape::numbers, 3},
    {"skin", Shape::index},
    {"source", Shape::index},
    {"targets", Shape::objects},
    {"texCoord", Shape::index},
    {"translation", Shape::numbers, 3},
    {"transmissionFactor", Shape::number},
    {"type", Shape::text},
    {"weights", Shape::numbers},
    {"wrapS", Shape::index},
    {"wrapT", Shape::index},
});

std::optional<Rule> rule_for(std::string_view owner, std::string_view key) {
  if (owner == "attributes" || owner == "targets") return Rule{key, Shape::index};
  if (owner == "sparse" && key == "indices") return std::nullopt;
  if (owner.ends_with("Texture") && key == "scale") return Rule{key, Shape::number};
  if (owner == "KHR_texture_transform" && key == "scale") return Rule{key, Shape::numbers, 2};
  if (owner == "KHR_texture_transform" && key == "rotation") return Rule{key, Shape::number};
  const auto* const rule = std::ranges::find(rules, key, &Rule::key);
  return rule == rules.end() ? std::nullopt : std::optional(*rule);
}

bool is_known_extension(std::string_view name) {
  return std::ranges::find(known_extensions, name) != known_extensions.end();
}

// About what tinygltf takes for them, however short their text is.
constexpr std::uint64_t object_bytes = 1024;
constexpr std::uint64_t value_bytes = 256;

Json tidy_object(const Field& object, std::string_view name, ModelBudget& budget);

Json tidy_value(const Field& value, const Rule& rule, ModelBudget& budget) {
  budget.count_memory(1, value_bytes);
  const auto each = [&](const std::vector<Field>& elements, Shape shape) {
    Json array = Json::array();
    for (const Field& element : elements)
      array.push(tidy_value(element, {rule.key, shape}, budget));
    return array;
  };
  switch (rule.shape) {
    case Shape::index:
      return value.integer<int>(0);
    case Shape::size:
      return value.integer<std::int64_t>(0, std::int64_t{1} << 48);
    case Shape::number:
      return double{value.finite_float()};
    case Shape::boolean:
      return value.boolean();
    case Shape::text:
      return value.text();
    case Shape::indices:
      return each(value.elements(), Shape::index);
    case Shape::numbers:
      return each(rule.count == 0 ? value.elements() : value.elements(rule.count), Shape::number);
    case Shape::objects:
      return each(value.elements(), Shape::map);
    case Shape::map:
      break;
  }
  return tidy_object(value, rule.key, budget);
}

// Keeps the members that have a rule, names, and the objects that may hold more of them.
Json tidy_object(const Field& object, std::string_view name, ModelBudget& budget) {
  budget.count_memory(1, object_bytes);
  Json tidy = Json::object();
  for (const auto& [key, value] : object.members()) {
    if (value.kind() == Field::Kind::null || key == "extras") continue;
    if (name == "extensions" && !is_known_extension(key)) continue;
    if (const std::optional<Rule> rule = rule_for(name, key)) {
      tidy.add(key, tidy_value(value, *rule, budget));
    } else if (value.is_object() || key.ends_with("Texture") || key == "pbrMetallicRoughness") {
      tidy.add(key, tidy_object(value, key, budget));
    } else if (key == "name" && value.is_string()) {
      tidy.add(key, value.text());
    }
  }
  // It is optional, but tinygltf complains without it.
  if (name == "skins" && !object.find("inverseBindMatrices")) tidy.add("inverseBindMatrices", -1);
  return tidy;
}

}  // namespace

void check_gltf_support(const Field& root) {
  const Field version = root["asset"]["version"];
  const bool second = version.is_number()
                          ? version.number() == 2
                          : version.text() == "2" || version.text().starts_with("2.");
  if (!second) version.expected("glTF version 2");

  for (const Field& name : root.elements_of("extensionsRequired")) {
    // Blender requires this of any file with lights, and a model leaves its file's lights out.
    if (!is_known_extension(name.text()) && name.text() != "KHR_lights_punctual") {
      name.fail(fmt::format("the required extension {} is not supported", name.text()));
    }
  }
}

std::string tidy_gltf(const Field& root, ModelBudget& budget) {
  budget.count_materials(root.elements_of("materials").size());
  Json tidy = Json::object({{"asset", Json::object({{"version", "2.0"}})}});
  if (const auto scene = root.find("scene")) tidy.add("scene", scene->integer<int>(0));
  for (const std::string_view key : sections) {
    if (const auto section = root.find(key))
      tidy.add(key, tidy_value(*section, {key, Shape::objects}, budget));
  }
  return tidy.text();
}

}  // namespace touchstone
