// The plain values of a scene file: vectors, colors, masks and placements.
#include "formats/scenes/scene_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/vector_math.hpp"
#include "formats/state_fields.hpp"

namespace touchstone {
namespace {

Color color_of(const Field& field, std::size_t most_channels) {
  if (field.is_number()) {
    const float gray = field.finite_float();
    return {gray, gray, gray, 1};
  }
  if (field.is_string()) {
    const Rgba8 color = read_color(field);
    if (color.a != 255 && most_channels == 3) field.expected("a color without alpha");
    const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
    return {share(color.r), share(color.g), share(color.b), share(color.a)};
  }
  if (!field.is_array()) field.expected(R"("#rrggbb", a gray level or [r, g, b])");
  const std::vector<Field> parts = field.elements(3, most_channels);
  return {parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float(),
          parts.size() > 3 ? parts[3].finite_float() : 1};
}

Mat3 read_axes(const Field& field) {
  const std::vector<Field> axes = field.elements(3);
  return {read_vec3(axes[0]), read_vec3(axes[1]), read_vec3(axes[2])};
}

// "roll" goes with any of the ways to point the nose.
std::optional<Mat3> read_orientation(const Field& object, Vec3 position) {
  const auto target = object.find("look_at");
  const auto heading = object.find("heading");
  const auto axes = object.find("orientation");
  const bool has_angles = object.find("yaw") || object.find("pitch");
  const std::array ways{has_angles, target.has_value(), heading.has_value(), axes.has_value()};
  const auto given = std::ranges::count(ways, true);
  if (given > 1) {
    object.fail(R"(expected one of "yaw" and "pitch", "look_at", "heading" or "orientation")"
                ", found several");
  }
  if (given == 0 && !object.find("roll")) return std::nullopt;

  Angles angles;
  object.read("yaw", angles.yaw, &Field::finite_float);
  object.read("pitch", angles.pitch, &Field::finite_float);
  object.read("roll", angles.roll, &Field::finite_float);
  if (axes) return read_axes(*axes) * rotation(angles);
  if (heading) return look(read_direction(*heading)) * rotation(angles);
  if (!target) return rotation(angles);
  if (read_vec3(*target) == position) target->expected("a point other than the position");
  return look_at(position, read_vec3(*target)) * rotation(angles);
}

}  // namespace

float read_not_negative(const Field& field) {
  const float value = field.finite_float();
  if (value < 0) field.expected("a number, 0 or more");
  return value;
}

float read_share(const Field& field) { return field.float_in(0, 1); }

Vec2 read_vec2(const Field& field) {
  const std::vector<Field> parts = field.elements(2);
  return {parts[0].finite_float(), parts[1].finite_float()};
}

std::uint32_t read_vertex_index(const Field& field, std::size_t vertex_count) {
  const auto index = field.integer<std::uint32_t>();
  if (index >= vertex_count)
    field.expected(fmt::format("an index below the vertex count, {}", vertex_count));
  return index;
}

Vec2 read_extent(const Field& field) {
  if (field.is_number()) return Vec2{1, 1} * field.positive_float();
  const std::vector<Field> parts = field.elements(2);
  return {parts[0].positive_float(), parts[1].positive_float()};
}

Vec3 read_vec3(const Field& field) {
  const std::vector<Field> parts = field.elements(3);
  return {parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float()};
}

Vec3 read_direction(const Field& field) {
  const Vec3 direction = read_vec3(field);
  if (direction == Vec3{}) field.fail("expected a direction, found [0, 0, 0]");
  return direction;
}

Sides read_sides(const Field& field) {
  const std::vector<Field> parts = field.elements(4);
  return {parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float(),
          parts[3].finite_float()};
}

Rgb read_rgb(const Field& field) {
  const Color color = color_of(field, 3);
  return {color.r, color.g, color.b};
}

Color read_float_color(const Field& field) { return color_of(field, 4); }

std::uint32_t read_mask(const Field& field) {
  if (!field.is_string()) return field.integer<std::uint32_t>();
  const std::string_view text = field.text();
  if (text.starts_with("0x") || text.starts_with("0X")) {
    std::uint32_t mask = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data() + 2, end, mask, 16);
    if (result.ec == std::errc{} && result.ptr == end) return mask;
  }
  field.expected(R"(32 bits, as a number or as in "0x1F")");
}

Placement read_placement(const Field& object, const Placement& defaults) {
  Placement placement = defaults;
  object.read("position", placement.position, read_vec3);
  object.read("scale", placement.scale, read_not_negative);
  placement.orientation =
      read_orientation(object, placement.position).value_or(defaults.orientation);
  return placement;
}

}  // namespace touchstone
