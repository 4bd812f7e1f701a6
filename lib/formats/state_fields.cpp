#include "formats/state_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/size_check.hpp"

namespace touchstone {
namespace {

constexpr Names<5> blend_names{"off", "add", "premultiplied", "alpha", "add_alpha"};
constexpr std::array named_blends{blend::off, blend::add, blend::premultiplied, blend::alpha,
                                  blend::add_alpha};

constexpr std::string_view mask_letters = "rgba";
constexpr std::array mask_channels{&ColorMask::r, &ColorMask::g, &ColorMask::b, &ColorMask::a};

Json write_blend(Blend blend) {
  const auto* named = std::ranges::find(named_blends, blend);
  if (named != named_blends.end()) return blend_names.at(named - named_blends.begin());
  return Json::object({{"source", blend.source}, {"destination", blend.destination}});
}

Json write_color_mask(ColorMask mask) {
  std::string letters;
  for (std::size_t i = 0; i < mask_channels.size(); ++i) {
    if (mask.*mask_channels.at(i)) letters += mask_letters[i];
  }
  return letters;
}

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

Blend read_blend(const Field& field) {
  if (!field.is_object()) return named_blends.at(field.one_of(blend_names));
  field.check_keys({"source", "destination"});
  return {field["source"].choice<BlendFactor>(), field["destination"].choice<BlendFactor>()};
}

AlphaTest read_alpha_test(const Field& field) {
  field.check_keys({"compare", "reference"});
  return {field["compare"].choice<Compare>(), field["reference"].integer<std::uint8_t>()};
}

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

void read_state(const Field& object, State& state) {
  object.read("filter", state.filter, &Field::choice<Filter>);
  object.read("address", state.address, read_addressing);
  object.read("depth_test", state.depth_test, &Field::choice<Compare>);
  object.read("depth_write", state.depth_write, &Field::boolean);
  object.read("blend", state.blend, read_blend);
  object.read("blend_alpha", state.blend_alpha, read_blend);
  object.read("alpha_test", state.alpha_test, read_alpha_test);
  object.read("color_mask", state.color_mask, read_color_mask);
  object.read("cull", state.cull, &Field::choice<Cull>);
  object.read("scissor", state.scissor, read_rect);
  object.read("specular", state.specular, &Field::boolean);
  object.read("fog", state.fog, read_color);
}

Json write_addressing(Addressing addressing) {
  return addressing.u == addressing.v ? addressing.u : Json::array({addressing.u, addressing.v});
}

void write_state(const State& state, Json& object) {
  const State usual;
  if (state.filter != usual.filter) object.add("filter", state.filter);
  if (state.address != usual.address) object.add("address", write_addressing(state.address));
  if (state.depth_test != usual.depth_test) object.add("depth_test", state.depth_test);
  if (state.depth_write) object.add("depth_write", true);
  if (state.blend != usual.blend) object.add("blend", write_blend(state.blend));
  if (state.blend_alpha) object.add("blend_alpha", write_blend(*state.blend_alpha));
  if (const auto& test = state.alpha_test) {
    object.add("alpha_test",
               Json::object({{"compare", test->compare}, {"reference", test->reference}}));
  }
  if (state.color_mask != usual.color_mask) {
    object.add("color_mask", write_color_mask(state.color_mask));
  }
  if (state.cull != usual.cull) object.add("cull", state.cull);
  if (state.scissor) object.add("scissor", write_rect(*state.scissor));
  if (state.specular) object.add("specular", true);
  if (state.fog) object.add("fog", format_color(*state.fog));
}

Json write_rect(Rect rect) {
  return Json::array({rect.x, rect.y, std::max(rect.width, 0), std::max(rect.height, 0)});
}

}  // namespace touchstone
