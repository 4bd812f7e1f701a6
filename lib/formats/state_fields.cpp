#include "formats/state_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/size_check.hpp"
#include "core/state_fields.hpp"

namespace touchstone {
namespace {

constexpr std::string_view mask_letters = "rgba";
constexpr std::array mask_channels{&ColorMask::r, &ColorMask::g, &ColorMask::b, &ColorMask::a};

ColorMask read_color_mask(const Field& field) {
  ColorMask mask{false, false, false, false};
  for (const char letter : field.text()) {
    const std::size_t channel = mask_letters.find(letter);
    if (channel == std::string_view::npos) field.expected("only letters of \"rgba\"");
    mask.*mask_channels.at(channel) = true;
  }
  return mask;
}

Json write_color_mask(ColorMask mask) {
  std::string letters;
  for (std::size_t i = 0; i < mask_channels.size(); ++i) {
    if (mask.*mask_channels.at(i)) letters += mask_letters[i];
  }
  return letters;
}

template <typename Group>
constexpr auto preset_names = [] {
  Names<presets<Group>.size()> names;
  std::ranges::transform(presets<Group>, names.begin(), &Preset<Group>::name);
  return names;
}();

float read_float(const Field& field, FloatRange valid) {
  return valid.most != FloatRange{}.most ? field.float_in(valid.least, valid.most)
                                         : field.finite_float();
}

// Reads any value of the table of state.
struct StateReader {
  template <typename Group>
  void read_fields(const Field& object, Group& group) const {
    for_each_field<Group>([&]<typename Value>(const StateField<Group, Value>& each) {
      const std::optional<Field> value =
          each.rules.required ? object[each.key] : object.find(each.key);
      if (value) group.*each.member = read<Value>(*value, each.rules);
    });
  }

  template <typename Group>
  [[nodiscard]] Group read_group(const Field& field) const {
    if (!presets<Group>.empty() && !field.is_object()) {
      return presets<Group>.at(field.one_of(preset_names<Group>)).value;
    }
    if constexpr (std::is_same_v<Group, BlendConstant>) {
      if (!field.is_object()) {
        const Rgba8 color = read_color(field);
        const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
        return {share(color.r), share(color.g), share(color.b), share(color.a)};
      }
    }
    if constexpr (std::is_same_v<Group, Stage2>) {
      field.check_keys({"uv"}, state_keys<Group>);
    } else {
      field.check_keys({}, state_keys<Group>);
    }
    Group group;
    read_fields(field, group);
    return group;
  }

  template <typename Value>
  [[nodiscard]] Value read(const Field& field, const FieldRules& rules) const {
    if constexpr (is_optional<Value>) {
      return read<typename Value::value_type>(field, rules);
    } else if constexpr (StateGroup<Value>) {
      return read_group<Value>(field);
    } else if constexpr (std::is_enum_v<Value>) {
      return field.choice<Value>();
    } else if constexpr (std::is_same_v<Value, bool>) {
      return field.boolean();
    } else if constexpr (std::is_same_v<Value, std::uint8_t>) {
      return field.integer<std::uint8_t>();
    } else if constexpr (std::is_same_v<Value, float>) {
      return read_float(field, rules.valid);
    } else if constexpr (std::is_same_v<Value, Rgba8>) {
      return read_color(field);
    } else if constexpr (std::is_same_v<Value, Rect>) {
      return read_rect(field);
    } else if constexpr (std::is_same_v<Value, Addressing>) {
      return read_addressing(field);
    } else if constexpr (std::is_same_v<Value, ColorMask>) {
      return read_color_mask(field);
    } else {
      return find_texture(field);
    }
  }

  TextureFinder find_texture{};
};

// Writes any value of the table of state.
struct StateWriter {
  template <typename Group>
  void write_fields(const Group& group, Json& object) const {
    const Group defaults;
    for_each_field<Group>([&](const auto& each) {
      if (each.rules.required || group.*each.member != defaults.*each.member) {
        object.add(each.key, write(group.*each.member));
      }
    });
  }

  template <typename Group>
  [[nodiscard]] Json write_group(Group group) const {
    for (const Preset<Group>& preset : presets<Group>) {
      if (preset.value == group) return preset.name;
    }
    Json object = Json::object();
    if constexpr (std::is_same_v<Group, Stage2>) {
      if (stage2_uv) {
        object.add("uv", *stage2_uv);
        group.tiling = 1;  // It has no effect, and a file may not have both.
      }
    }
    write_fields(group, object);
    return object;
  }

  template <typename Value>
  [[nodiscard]] Json write(const Value& value) const {
    if constexpr (is_optional<Value>) {
      return write(*value);
    } else if constexpr (StateGroup<Value>) {
      return write_group(value);
    } else {
      return value;
    }
  }

  [[nodiscard]] static Json write(Rgba8 color) { return format_color(color); }
  [[nodiscard]] static Json write(Rect rect) { return write_rect(rect); }
  [[nodiscard]] static Json write(ColorMask mask) { return write_color_mask(mask); }
  [[nodiscard]] static Json write(Addressing modes) {
    return modes.u == modes.v ? modes.u : Json::array({modes.u, modes.v});
  }
  [[nodiscard]] Json write(const TextureRef& texture) const { return name_texture(texture); }

  const TextureNamer& name_texture;
  const std::optional<Json>& stage2_uv;
};

}  // namespace

void read_version(const Field& root, std::string_view key, int newest) {
  const Field field = root[key];
  const int version = field.integer(1);
  if (version > newest) {
    field.fail(fmt::format("version {} is newer than this build of Touchstone, which reads {}",
                           version, newest));
  }
}

Rgba8 read_color(const Field& field) {
  const std::optional<Rgba8> color = field.is_string() ? parse_color(field.text()) : std::nullopt;
  if (!color) field.expected(R"(a color as "#rrggbb" or "#rrggbbaa")");
  return *color;
}

Size read_size(const Field& field) {
  const std::vector<Field> sides = field.elements(2);
  const Size size{sides[0].integer(), sides[1].integer()};
  field.blame([&] { check_size("width and height", size, field.limits()); });
  return size;
}

Rect read_rect(const Field& field) {
  const std::vector<Field> parts = field.elements(4);
  return {parts[0].integer(), parts[1].integer(), parts[2].integer(0), parts[3].integer(0)};
}

Uv read_uv_pair(const Field& field) {
  const std::vector<Field> parts = field.elements(2);
  return {parts[0].finite_float(), parts[1].finite_float()};
}

Addressing read_addressing(const Field& field) {
  if (!field.is_array()) return {field.choice<Address>()};
  const std::vector<Field> axes = field.elements(2);
  return {axes[0].choice<Address>(), axes[1].choice<Address>()};
}

Filter read_filter(const Field& field) {
  const auto filter = StateReader().read_group<Filter>(field);
  field.blame([&] { check_state({.filter = filter}); });
  return filter;
}

Blend read_blend(const Field& field) { return StateReader().read_group<Blend>(field); }
AlphaTest read_alpha_test(const Field& field) { return StateReader().read_group<AlphaTest>(field); }

Tolerance read_tolerance(const Field& field) {
  field.check_keys({"threshold", "max_pixels"});
  Tolerance tolerance;
  if (const auto steps = field.find("threshold")) tolerance.threshold = steps->integer(0, 255);
  if (const auto pixels = field.find("max_pixels")) {
    tolerance.max_pixels = pixels->integer<std::uint64_t>();
  }
  return tolerance;
}

void read_state(const Field& object, State& state, const TextureFinder& find_texture) {
  StateReader{find_texture}.read_fields(object, state);
}

void write_state(const State& state, Json& object, const TextureNamer& name_texture,
                 const std::optional<Json>& stage2_uv) {
  StateWriter{name_texture, stage2_uv}.write_fields(state, object);
}

Json write_filter(const Filter& filter) { return StateWriter{{}, {}}.write_group(filter); }

Json write_rect(Rect rect) {
  return Json::array({rect.x, rect.y, std::max(rect.width, 0), std::max(rect.height, 0)});
}

}  // namespace touchstone
