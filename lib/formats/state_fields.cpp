#include "formats/state_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/size_check.hpp"
#include "core/state_fields.hpp"

namespace touchstone {
namespace {

constexpr std::string_view mask_letters = "rgba";
constexpr std::array mask_channels{&ColorMask::r, &ColorMask::g, &ColorMask::b, &ColorMask::a};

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

// Reads any value of the table of state.
struct StateReader {
  template <typename Group>
  void read_fields(const Field& object, Group& group) const {
    for_each_field<Group>([&](const auto& each) {
      const std::optional<Field> value =
          each.rules.required ? object[each.key] : object.find(each.key);
      if (value) read(*value, group.*each.member, each.rules);
    });
  }

  template <typename Group>
  void read_group(const Field& field, Group& group) const {
    if (!presets<Group>.empty() && !field.is_object()) {
      group = presets<Group>.at(field.one_of(preset_names<Group>)).value;
      return;
    }
    if constexpr (std::is_same_v<Group, Stage2>) {
      field.check_keys({"uv"}, state_keys<Group>);
    } else {
      field.check_keys({}, state_keys<Group>);
    }
    read_fields(field, group);
  }

  template <typename Value>
  void read(const Field& field, Value& value, const FieldRules& rules = {}) const {
    if constexpr (is_optional<Value>) {
      read(field, value.emplace(), rules);
    } else if constexpr (StateGroup<Value>) {
      read_group(field, value);
    } else if constexpr (std::is_enum_v<Value>) {
      value = field.choice<Value>();
    } else {
      read_plain(field, value, rules);
    }
  }

  using Rules = const FieldRules&;
  static void read_plain(const Field& field, bool& value, Rules) { value = field.boolean(); }
  static void read_plain(const Field& field, std::uint8_t& value, Rules) {
    value = field.integer<std::uint8_t>();
  }
  static void read_plain(const Field& field, float& value, Rules rules) {
    const bool is_limited = rules.valid.most != FloatRange{}.most;
    value = is_limited ? field.float_in(rules.valid.least, rules.valid.most) : field.finite_float();
  }
  static void read_plain(const Field& field, Rgba8& value, Rules) { value = read_color(field); }
  static void read_plain(const Field& field, Rect& value, Rules) { value = read_rect(field); }
  static void read_plain(const Field& field, Addressing& value, Rules) {
    value = read_addressing(field);
  }
  static void read_plain(const Field& field, ColorMask& value, Rules) {
    value = read_color_mask(field);
  }
  void read_plain(const Field& field, TextureRef& value, Rules) const {
    value = find_texture(field);
  }

  TextureFinder find_texture{};
};

template <typename Group>
Group read_group(const Field& field) {
  Group group;
  StateReader().read(field, group);
  if constexpr (std::is_same_v<Group, Filter>) field.blame([&] { check_state({.filter = group}); });
  return group;
}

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

int read_version(const Field& root, std::string_view key, int newest) {
  const Field field = root[key];
  const int version = field.integer(1);
  if (version > newest) {
    field.fail(fmt::format("version {} is newer than this build of Touchstone, which reads {}",
                           version, newest));
  }
  return version;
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

Filter read_filter(const Field& field) { return read_group<Filter>(field); }
Blend read_blend(const Field& field) { return read_group<Blend>(field); }
AlphaTest read_alpha_test(const Field& field) { return read_group<AlphaTest>(field); }

ColorMask read_color_mask(const Field& field) {
  ColorMask mask{false, false, false, false};
  for (const char letter : field.text()) {
    const std::size_t channel = mask_letters.find(letter);
    if (channel == std::string_view::npos) field.expected("only letters of \"rgba\"");
    mask.*mask_channels.at(channel) = true;
  }
  return mask;
}

Tolerance read_tolerance(const Field& field) {
  field.check_keys({"threshold", "max_pixels"});
  Tolerance tolerance;
  if (const auto levels = field.find("threshold")) tolerance.threshold = levels->integer(0, 255);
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

Json write_rect(Rect rect) {
  return Json::array({rect.x, rect.y, std::max(rect.width, 0), std::max(rect.height, 0)});
}

}  // namespace touchstone
