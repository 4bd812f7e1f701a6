// Reads a scene file's meshes: generated shapes, or vertices and polygons given outright.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/vector_math.hpp"
#include "formats/scenes/scene_parts.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone {

constexpr Names<6> enum_names(PolygonKind /*tag*/) {
  return {"plain", "fan", "strip_even", "strip_odd", "lines", "points"};
}

namespace {

// What any mesh may have, whether it is a shape or not.
constexpr Names<14> mesh_keys{"normals",       "baked_colors", "tints",      "morph_positions",
                              "morph_normals", "vertex_uv",    "vertex_uv2", "uv",
                              "uv2",           "uv_scale",     "material",   "surface",
                              "groups",        "shape"};

// The member `key` of a shape's definition, which may be just its name.
template <typename Value, typename Reader>
Value parameter(const Field& shape, std::string_view key, Value value, Reader reader) {
  if (shape.is_object()) shape.read(key, value, reader);
  return value;
}

Vec3 read_box_size(const Field& field) {
  if (field.is_number()) return Vec3{1, 1, 1} * field.positive_float();
  const std::vector<Field> sides = field.elements(3);
  return {sides[0].positive_float(), sides[1].positive_float(), sides[2].positive_float()};
}

shapes::Cells read_cells(const Field& shape, shapes::Cells cells, SceneReader& reader) {
  cells = parameter(shape, "cells", cells, [](const Field& field) {
    const std::vector<Field> counts = field.elements(2);
    return shapes::Cells{counts[0].integer(1), counts[1].integer(1)};
  });
  reader.counts().add_generated(shape, 2 * Size{cells.columns, cells.rows}.area());
  return cells;
}

MeshData read_shape(const Field& field, SceneReader& reader) {
  const Field name = field.is_string() ? field : field["shape"];
  const std::string_view shape = shape_names.at(name.one_of(shape_names));
  const auto allow = [&](std::initializer_list<std::string_view> keys) {
    if (field.is_object()) field.check_keys(keys, mesh_keys);
  };
  const auto number = [&](std::string_view key, float value) {
    return parameter(field, key, value, &Field::positive_float);
  };
  if (shape == "box") {
    allow({"size"});
    return shapes::box(parameter(field, "size", Vec3{1, 1, 1}, read_box_size));
  }
  if (shape == "quad") {
    allow({"size"});
    return shapes::quad(parameter(field, "size", Vec2{1, 1}, read_extent));
  }
  if (shape == "grid") {
    allow({"size", "cells"});
    const Vec2 size = parameter(field, "size", Vec2{1, 1}, read_extent);
    return shapes::grid(size, read_cells(field, {}, reader));
  }
  const float radius = number("radius", 1);
  const shapes::Cells cells = read_cells(field, {24, 12}, reader);
  if (shape == "sphere") {
    allow({"radius", "cells"});
    return shapes::sphere(radius, cells);
  }
  allow({"radius", "tube", "cells"});
  return shapes::torus(radius, number("tube", radius / 4), cells);
}

std::uint8_t read_byte(const Field& field) {
  const std::uint32_t value = read_mask(field);
  if (value > 255) field.expected("a byte, 0 to 255");
  return static_cast<std::uint8_t>(value);
}

Plane read_plane(const Field& field) {
  const std::vector<Field> parts = field.elements(4);
  return {{parts[0].finite_float(), parts[1].finite_float(), parts[2].finite_float()},
          parts[3].finite_float()};
}

void add_indices(const Field& list, MeshData& data) {
  for (const Field& index : list.elements()) {
    data.indices.push_back(read_vertex_index(index, data.positions.size()));
  }
}

void add_polygon(const Field& field, MeshData& data) {
  Polygon polygon{.first = static_cast<std::uint32_t>(data.indices.size())};
  if (!field.is_array()) {
    field.check_keys(
        {"indices", "kind", "continues", "plane", "bias", "cap", "two_sided", "stippling", "back"});
    field.read("kind", polygon.kind, &Field::choice<PolygonKind>);
    field.read("continues", polygon.continues,
               [](const Field& f) { return f.integer<std::uint32_t>(); });
    field.read("plane", polygon.plane, read_plane);
    field.read("bias", polygon.bias, &Field::finite_float);
    field.read("cap", polygon.flags.cap, &Field::boolean);
    field.read("two_sided", polygon.flags.two_sided, &Field::boolean);
    field.read("stippling", polygon.stippling.byte, read_byte);
    field.read("back", polygon.stippling.back, &Field::boolean);
  }
  add_indices(field.is_array() ? field : field["indices"], data);
  polygon.count = static_cast<std::uint32_t>(data.indices.size()) - polygon.first;
  data.polygons.push_back(polygon);
}

MeshData read_outright(const Field& field) {
  field.check_keys({"positions", "indices", "polygons"}, mesh_keys);
  MeshData data{.positions = read_list(field["positions"], read_vec3)};
  const auto indices = field.find("indices");
  if (const auto polygons = field.find("polygons")) {
    if (indices) field.fail(R"(expected "indices" or "polygons", found both)");
    for (const Field& polygon : polygons->elements()) add_polygon(polygon, data);
  } else if (indices) {
    add_indices(*indices, data);
  } else {
    data.indices.resize(data.positions.size());
    std::iota(data.indices.begin(), data.indices.end(), 0);
  }
  return data;
}

template <typename Value>
void read_array(const Field& mesh, std::string_view key, std::size_t count,
                std::vector<Value>& values, Value (*read_item)(const Field&)) {
  if (const auto list = mesh.find(key)) {
    values.resize(count);
    std::ranges::transform(list->elements(count), values.begin(), read_item);
  }
}

// The second pass has the first's coordinates, unless it is given its own.
void read_coordinates(const Field& field, MeshData& data) {
  read_array(field, "vertex_uv", data.positions.size(), data.vertex_uv[0], read_uv_pair);
  read_array(field, "uv", data.indices.size(), data.uv[0], read_uv_pair);
  data.vertex_uv[1] = data.vertex_uv[0];
  if (!field.find("vertex_uv2")) data.uv[1] = data.uv[0];
  if (const auto scale = field.find("uv_scale")) {
    const Vec2 factor = read_extent(*scale);
    for (std::vector<Uv>* set : {&data.vertex_uv.front(), &data.uv.front()}) {
      for (Uv& uv : *set) uv = {uv.u * factor.x, uv.v * factor.y};
    }
  }
  read_array(field, "vertex_uv2", data.positions.size(), data.vertex_uv[1], read_uv_pair);
  read_array(field, "uv2", data.indices.size(), data.uv[1], read_uv_pair);
}

void read_vertex_arrays(const Field& field, MeshData& data) {
  const std::size_t count = data.positions.size();
  read_array(field, "normals", count, data.normals, read_vec3);
  read_array(field, "baked_colors", count, data.baked_colors, read_float_color);
  read_array(field, "tints", count, data.tints, read_float_color);
  read_array(field, "morph_positions", count, data.morph_positions, read_vec3);
  read_array(field, "morph_normals", count, data.morph_normals, read_vec3);
  read_coordinates(field, data);
}

std::uint32_t read_surface_type(const Field& field) {
  if (!field.is_array()) return read_mask(field);
  constexpr std::array bits{surface_type::clip_map, surface_type::translucent, surface_type::alpha,
                            surface_type::inverse, surface_type::additive};
  std::uint32_t type = 0;
  for (const Field& name : field.elements()) {
    type |= bits.at(name.one_of({"clip_map", "translucent", "alpha", "inverse", "additive"}));
  }
  return type;
}

Surface read_surface(const Field& field) {
  field.check_keys({"type", "stippling", "translucency", "paletted"});
  Surface surface;
  field.read("type", surface.type, read_surface_type);
  field.read("stippling", surface.stippling, read_byte);
  field.read("translucency", surface.translucency, read_share);
  field.read("paletted", surface.paletted, &Field::boolean);
  return surface;
}

Group read_group(const Field& field, Group group, SceneReader& reader) {
  if (const auto material = field.find("material")) group.material = reader.material(*material);
  field.read("surface", group.surface, read_surface);
  return group;
}

std::vector<Group> read_groups(const Field& mesh, SceneReader& reader) {
  const Group whole = read_group(mesh, {}, reader);
  const auto list = mesh.find("groups");
  if (!list) return {whole};
  return read_list(*list, [&](const Field& field) {
    field.check_keys({"polygons", "material", "surface"});
    Group group = read_group(field, whole, reader);
    field.read("polygons", group.polygons,
               [](const Field& f) { return f.integer<std::uint32_t>(); });
    return group;
  });
}

}  // namespace

MeshRef read_mesh(const Field& field, SceneReader& reader) {
  return field.blame([&] {
    if (field.is_string()) return Mesh::create(read_shape(field, reader));
    MeshData data = field.find("shape") ? read_shape(field, reader) : read_outright(field);
    read_vertex_arrays(field, data);
    data.groups = read_groups(field, reader);
    return Mesh::create(std::move(data));
  });
}

}  // namespace touchstone
