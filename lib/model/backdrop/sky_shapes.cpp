#include "model/backdrop/sky_shapes.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "model/instance/effect_images.hpp"
#include "model/placing.hpp"
#include "touchstone/backdrop.hpp"

namespace touchstone {
namespace {

using portable::sin_cos_degrees;
using portable::SinCos;

constexpr float sky_radius = 5000;

Rgb scaled(Rgba8 pixel, float full) {
  return {static_cast<float>(pixel.r) / full, static_cast<float>(pixel.g) / full,
          static_cast<float>(pixel.b) / full};
}

void add_strip(MeshData& data, std::uint32_t top_left, std::uint32_t columns) {
  std::uint32_t remaining = 2 * (columns - 1);
  const auto add = [&](PolygonKind kind, std::initializer_list<std::uint32_t> corners) {
    data.polygons.push_back({.first = static_cast<std::uint32_t>(data.indices.size()),
                             .kind = kind,
                             .continues = --remaining});
    data.indices.insert(data.indices.end(), corners);
  };
  for (std::uint32_t i = top_left; i < top_left + columns - 1; ++i) {
    add(PolygonKind::strip_even, {i, i + columns, i + 1});
    add(PolygonKind::strip_odd, {i + columns, i + 1, i + columns + 1});
  }
}

StarField star_field(const Image& map, int row, int column) {
  const SinCos polar = sin_cos_degrees(9 + 18 * row);
  const SinCos azimuth = sin_cos_degrees(9 + 18 * column);
  StarField field{
      .name = fmt::format("stars {},{}", row, column),
      .orientation = look(narrow(azimuth.cos * polar.sin, polar.cos, azimuth.sin * polar.sin)),
      .reflected = true};
  const auto offset = [](int pixel) { return sin_cos_degrees((pixel - 18) * 0.5).sin; };
  for (int y = 0; y < star_field_side; ++y) {
    for (int x = 0; x < star_field_side; ++x) {
      const Rgb color =
          scaled(map.at(column * star_field_side + x, row * star_field_side + y), 255);
      if (color != Rgb{}) field.stars.push_back({narrow(offset(y), offset(x), 1), color});
    }
  }
  return field;
}

}  // namespace

Vec3 dome_direction(double u, double v) {
  const SinCos around = sin_cos_degrees(360 * u);
  return unit(narrow(around.sin, 5 * (v - 0.5), around.cos));
}

MeshObject dome_object(const Image& image) {
  constexpr int columns = 15;
  constexpr int rows = 8;
  MeshData data;
  std::vector<Color> colors;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 direction = dome_direction(column / (columns - 1.0), row / (rows - 1.0));
      data.positions.push_back(direction * sky_radius);
      const Rgba8 pixel = image.at(255 * column / (columns - 1), 255 * row / (rows - 1));
      colors.push_back(with_alpha(scaled(pixel, 256), 1));
    }
    if (row > 0) add_strip(data, (row - 1) * columns, columns);
  }
  data.groups[0].material.first.uv = UvSource::none;
  return {.name = "dome",
          .levels = {{Mesh::create(std::move(data))}},
          .flags = {.own_colors = true, .no_cull = true, .always_drawn = true, .reflected = true},
          .vertex_colors = std::move(colors)};
}

MeshObject nebula_object(TextureRef texture, double half_angle) {
  constexpr std::uint32_t side = 11;
  MeshData data;
  for (std::uint32_t row = 0; row < side; ++row) {
    const SinCos across = sin_cos_degrees(half_angle * (row - 5.0) / 5);
    for (std::uint32_t column = 0; column < side; ++column) {
      const SinCos up = sin_cos_degrees(half_angle * (column - 5.0) / 5);
      data.positions.push_back(narrow(across.sin * up.cos, -up.sin, across.cos * up.cos) *
                               sky_radius);
      data.vertex_uv[0].push_back({static_cast<float>(column) / 10, static_cast<float>(row) / 10});
      if (row == side - 1 || column == side - 1) continue;
      const std::uint32_t i = row * side + column;
      data.indices.insert(data.indices.end(), {i, i + side + 1, i + 1, i, i + side, i + side + 1});
    }
  }
  data.groups[0].material.first = {.texture = std::move(texture),
                                   .lit = false,
                                   .blend = blend::add,
                                   .address = {Address::clamp}};
  return {.name = "nebula",
          .levels = {{Mesh::create(std::move(data))}},
          .flags = {.no_cull = true, .always_drawn = true, .reflected = true}};
}

std::vector<StarField> star_fields(const Image& map) {
  std::vector<StarField> fields;
  for (int row = 0; row < map.height() / star_field_side; ++row) {
    for (int column = 0; column < map.width() / star_field_side; ++column) {
      StarField field = star_field(map, row, column);
      if (!field.stars.empty()) fields.push_back(std::move(field));
    }
  }
  return fields;
}

StarField dust_field(Random random) {
  StarField dust{.name = "dust", .kind = StarKind::dust};
  for (int i = 0; i < 200; ++i) {
    // Braces fix the order in which the numbers are drawn.
    const Vec3 position{random.fraction(), random.fraction(), random.fraction()};
    dust.stars.push_back({position * static_cast<float>(dust.dust_mask), {0.5F, 0.5F, 0.5F}});
  }
  return dust;
}

MeshObject atmosphere_ring(const Atmosphere& atmosphere, const Camera& camera, float glare) {
  const FloatEnvironment environment;
  if (atmosphere.cells < 3 || atmosphere.cells > max_atmosphere_cells) {
    throw Error(fmt::format("atmosphere: expected 3 to {} cells, found {}", max_atmosphere_cells,
                            atmosphere.cells));
  }
  const auto cells = static_cast<std::uint32_t>(atmosphere.cells);
  MeshData data;
  std::vector<Color> colors;
  for (std::uint32_t k = 0; k < cells; ++k) {
    const SinCos angle = sin_cos_degrees(360.0 * k / cells);
    const Vec3 spoke = narrow(angle.sin, angle.cos, 0) * atmosphere.radius;
    data.positions.insert(data.positions.end(), {spoke * 0.85F, spoke * atmosphere.outer});
    colors.insert(colors.end(), {with_alpha(atmosphere.color, glare), with_alpha({}, glare)});
    const std::uint32_t next = (k + 1) % cells;
    data.indices.insert(data.indices.end(), {2 * k, 2 * k + 1, 2 * next + 1, 2 * next});
    data.uv[0].insert(data.uv[0].end(), {{0, 1}, {0, 0}, {1, 0}, {1, 1}});
    data.polygons.push_back({.first = 4 * k, .count = 4});
  }
  data.groups[0].material.first = {
      .texture = atmosphere.texture ? atmosphere.texture : haze_texture(),
      .blend = blend::add_alpha,
      .address = {Address::wrap, Address::clamp}};
  return {.name = "atmosphere",
          .levels = {{Mesh::create(std::move(data))}},
          .position = atmosphere.position,
          .orientation = camera.orthographic ? camera.orientation
                                             : look_at(camera.position, atmosphere.position),
          .flags = {.own_colors = true, .no_cull = true},
          .vertex_colors = std::move(colors)};
}

}  // namespace touchstone
