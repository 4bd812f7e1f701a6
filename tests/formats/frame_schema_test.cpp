// Generates the part of the frame file's JSON Schema that follows from the table of state and the
// names of enumerations, and checks that docs/schemas has it.
#include <fmt/format.h>

#include <map>

#include "core/files.hpp"
#include "core/state_fields.hpp"
#include "formats/json/json.hpp"
#include "support/files.hpp"
#include "touchstone/names.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::frame_schema_test {

// The schema is generated from this definition to its end.
constexpr std::string_view first_generated = "    \"generated\": {";

Json reference(std::string_view name) {
  return Json::object({{"$ref", fmt::format("#/definitions/{}", name)}});
}

Json either(const Json& a, const Json& b) { return Json::object({{"anyOf", Json::array({a, b})}}); }

template <typename Enum>
Json one_of_names() {
  constexpr auto names = enum_names(Enum{});
  return Json::object({{"enum", std::vector(names.begin(), names.end())}});
}

Json number(FloatRange valid) {
  Json schema = Json::object({{"type", "number"}});
  if (valid.least != FloatRange{}.least) schema.add("minimum", valid.least);
  if (valid.most != FloatRange{}.most) schema.add("maximum", valid.most);
  return schema;
}

class Generator {
 public:
  std::string generate() {
    define("convention", one_of_names<Convention>());
    define("address_mode", one_of_names<Address>());
    const Json mode = reference("address_mode");
    define(
        "address",
        either(mode, Json::object(
                         {{"type", "array"}, {"items", mode}, {"minItems", 2}, {"maxItems", 2}})));
    define("compare", one_of_names<Compare>());
    define("texel_format", one_of_names<TexelFormat>());
    define("shape", one_of_names<TextureShape>());
    define("attribute_type", one_of_names<AttributeType>());
    Members draw{.required = {"vertices"}};
    draw.add("name", Json::object({{"type", "string"}}));
    draw.add("primitive", one_of_names<Primitive>());
    for (const char* key : {"indices", "clip_space", "program"}) draw.add(key, reference(key));
    Members shaded{{"vertex_program", "clip_space"}, draw.lines};
    for (const char* key : {"vertices", "marks", "varyings"}) draw.add(key, reference(key));
    draw.add("varying_errors", reference("numbers"));
    draw.add("tie_group", reference("whole"));
    draw.add("other_way", reference("other_way"));
    define("draw", object_of<State>(draw));
    shaded.add("vertex_program", reference("program"));
    shaded.add("geometry_program", reference("program"));
    shaded.add("attributes", reference("attributes"));
    shaded.add("edge_flags", reference("numbers"));
    shaded.add("flat_sources", reference("numbers"));
    for (const char* key : {"vertex_count", "first_vertex", "instances", "layer"})
      shaded.add(key, reference("whole"));
    for (const char* key : {"rectangular_lines", "joined_lines"})
      shaded.add(key, reference("flag"));
    define("program_draw", object_of<State>(shaded));
    return fmt::format(
        "{}\"$comment\": \"From here on, by tests/formats/frame_schema_test.cpp.\"}},\n{}\n  "
        "}}\n}}\n",
        first_generated, fmt::join(definitions_, ",\n"));
  }

 private:
  struct Members {
    void add(std::string_view key, const Json& schema) {
      lines.push_back(fmt::format("        \"{}\": {}", key, schema.text()));
    }

    std::vector<std::string_view> required{};
    std::vector<std::string> lines{};
  };

  Json define(std::string_view name, const Json& schema) {
    definitions_.push_back(fmt::format("    \"{}\": {}", name, schema.text()));
    return reference(name);
  }

  // An object with `members`, and then the group's fields, one to a line.
  template <StateGroup Group>
  Json object_of(Members members) {
    for_each_field<Group>([&]<typename Value>(const StateField<Group, Value>& each) {
      const Json value = schema_of<Value>(each.key, each.rules);
      const bool has_none = is_optional<Value> || std::is_same_v<Value, TextureRef>;
      members.add(each.key, has_none && !each.rules.required
                                ? either(value, Json::object({{"type", "null"}}))
                                : value);
      if (each.rules.required) members.required.push_back(each.key);
    });
    return Json::raw(fmt::format(R"({{
      "type": "object",
      "additionalProperties": false,
      "required": {},
      "properties": {{
{}
      }}
    }})",
                                 Json(members.required).text(), fmt::join(members.lines, ",\n")));
  }

  // A group is defined once, under the first key that has it.
  template <StateGroup Group>
  Json group(std::string_view key) {
    const auto [found, is_new] = group_names_.emplace(&state_fields<Group>, key);
    if (!is_new) return reference(found->second);
    Members members;
    if (std::is_same_v<Group, Stage2>) members.add("uv", reference("uv"));
    const Json object = object_of<Group>(members);
    if (presets<Group>.empty()) return define(key, object);
    Json names = Json::array();
    for (const Preset<Group>& preset : presets<Group>) names.push(preset.name);
    return define(key, either(Json::object({{"enum", names}}),
                              define(fmt::format("{}_object", key), object)));
  }

  template <typename Value>
  Json schema_of(std::string_view key, const FieldRules& rules) {
    if constexpr (is_optional<Value>) {
      return schema_of<typename Value::value_type>(key, rules);
    } else if constexpr (std::is_same_v<Value, BlendConstant>) {
      return either(reference("color"), group<Value>(key));
    } else if constexpr (StateGroup<Value>) {
      return group<Value>(key);
    } else if constexpr (std::is_enum_v<Value>) {
      return one_of_names<Value>();
    } else if constexpr (std::is_same_v<Value, bool>) {
      return Json::object({{"type", "boolean"}});
    } else if constexpr (std::is_same_v<Value, std::uint8_t>) {
      return reference("byte");
    } else if constexpr (std::is_same_v<Value, float>) {
      return number(rules.valid);
    } else if constexpr (std::is_same_v<Value, Rgba8>) {
      return reference("color");
    } else if constexpr (std::is_same_v<Value, Rect>) {
      return reference("rect");
    } else if constexpr (std::is_same_v<Value, Addressing>) {
      return reference("address");
    } else if constexpr (std::is_same_v<Value, ColorMask>) {
      return reference("color_mask");
    } else {
      static_assert(std::is_same_v<Value, TextureRef>, "a new kind of value needs a schema");
      return reference("texture_name");
    }
  }

  std::vector<std::string> definitions_;
  std::map<const void*, std::string_view> group_names_;
};

TEST(FrameSchema, FollowsTheTableOfState) {
  const std::string file = "docs/schemas/frame.schema.json";
  const std::string found = contents_of(file);
  const std::size_t start = found.find(first_generated);
  ASSERT_NE(start, std::string::npos) << file << " lacks" << first_generated;
  const std::string expected = found.substr(0, start) + Generator().generate();
  if (found == expected) return;
  const std::filesystem::path fresh =
      std::filesystem::path(testing::TempDir()) / "frame.schema.json";
  write_file(fresh, expected);
  FAIL() << file << " is out of date. To regenerate it:\n  cp " << fresh << " " << file;
}

}  // namespace touchstone::frame_schema_test
