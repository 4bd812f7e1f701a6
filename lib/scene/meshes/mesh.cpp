#include "touchstone/mesh.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/float_environment.hpp"
#include "scene/checks.hpp"
#include "scene/meshes/geometry.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

using pipeline::entry_name;

// Corners are numbered in 32 bits, with room left for those that clipping adds.
constexpr std::size_t most_corners = std::size_t{1} << 29;

void check_arrays(const MeshData& data) {
  const auto check = [](std::string_view name, const auto& values, std::size_t expected,
                        std::string_view unit) {
    pipeline::check_length(name, values.size(), expected, unit);
    pipeline::check_each_finite(name, values);
  };
  const std::size_t vertices = data.positions.size();
  check("positions", data.positions, vertices, "vertex");
  check("normals", data.normals, vertices, "vertex");
  check("baked_colors", data.baked_colors, vertices, "vertex");
  check("tints", data.tints, vertices, "vertex");
  check("morph_positions", data.morph_positions, vertices, "vertex");
  check("morph_normals", data.morph_normals, vertices, "vertex");
  for (std::size_t pass = 0; pass < data.uv.size(); ++pass) {
    check(entry_name("vertex_uv", pass), data.vertex_uv[pass], vertices, "vertex");
    check(entry_name("uv", pass), data.uv[pass], data.indices.size(), "index");
  }
  for (std::size_t i = 0; i < data.indices.size(); ++i) {
    pipeline::check_vertex_index("indices", i, data.indices[i], vertices);
  }
}

void check_polygons(const MeshData& data) {
  const std::size_t indices = data.indices.size();
  if (data.polygons.empty() && indices % 3 != 0) {
    throw Error(fmt::format("indices: expected three for each triangle, found {}", indices));
  }
  std::size_t corners = 0;
  for (std::size_t i = 0; i < data.polygons.size(); ++i) {
    const Polygon& polygon = data.polygons[i];
    if (std::size_t{polygon.first} + polygon.count > indices) {
      throw Error(fmt::format("{}: expected corners among the {} indices, found {} from {} on",
                              entry_name("polygons", i), indices, polygon.count, polygon.first));
    }
    const Plane plane = polygon.plane.value_or(Plane{});
    if (!is_finite(polygon.bias) || !is_finite(plane.normal) || !is_finite(plane.distance)) {
      pipeline::fail_not_finite(entry_name("polygons", i));
    }
    corners += polygon.count;
  }
  if (std::max(corners, indices) > most_corners) {
    throw Error(fmt::format("expected at most {} corners in a mesh, found {}", most_corners,
                            std::max(corners, indices)));
  }
}

void settle_groups(std::vector<Group>& groups, std::size_t polygons_left) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Group& group = groups[i];
    if (group.polygons == all_polygons) group.polygons = polygons_left;
    if (group.polygons > polygons_left) {
      throw Error(fmt::format("{}: expected at most the {} polygons that are left, found {}",
                              entry_name("groups", i), polygons_left, group.polygons));
    }
    if (!(group.surface.translucency >= 0 && group.surface.translucency <= 1)) {
      throw Error(fmt::format("{}: expected a translucency from 0 to 1, found {}",
                              entry_name("groups", i), group.surface.translucency));
    }
    pipeline::check(group.material);
    polygons_left -= group.polygons;
  }
}

}  // namespace

Mesh::Mesh(std::shared_ptr<const pipeline::Geometry> geometry, std::vector<Group> groups)
    : geometry_(std::move(geometry)), groups_(std::move(groups)) {}

MeshRef Mesh::create(MeshData data) {
  const FloatEnvironment environment;
  check_arrays(data);
  check_polygons(data);
  std::vector<Group> groups = std::exchange(data.groups, {});
  settle_groups(groups, pipeline::polygon_count(data));
  auto geometry = std::make_shared<const pipeline::Geometry>(std::move(data), groups);
  return std::make_shared<const Mesh>(Mesh(std::move(geometry), std::move(groups)));
}

MeshRef Mesh::with_materials(std::vector<Material> materials) const {
  if (materials.size() != groups_.size()) {
    throw Error(fmt::format("expected a material for each of the {} groups, found {}",
                            groups_.size(), materials.size()));
  }
  std::vector<Group> groups = groups_;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    pipeline::check(materials[i]);
    groups[i].material = std::move(materials[i]);
  }
  return std::make_shared<const Mesh>(Mesh(geometry_, std::move(groups)));
}

const MeshData& Mesh::data() const { return geometry_->data; }

std::size_t Mesh::vertex_count() const { return data().positions.size(); }

std::size_t Mesh::polygon_count() const { return pipeline::polygon_count(data()); }

const BoundingBox& Mesh::box() const { return geometry_->box; }

float Mesh::radius() const { return geometry_->radius; }

}  // namespace touchstone
