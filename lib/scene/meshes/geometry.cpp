#include "scene/meshes/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "core/box_builder.hpp"
#include "core/vector_math.hpp"
#include "touchstone/error.hpp"

namespace touchstone::pipeline {
namespace {

constexpr std::uint32_t no_vertex = std::numeric_limits<std::uint32_t>::max();

// Toward the front of the polygon's triangle (0, i - 1, i), and as long as twice its area.
Vec3 area_normal(const MeshData& data, const Polygon& polygon, std::size_t i) {
  const auto corner = [&](std::size_t k) {
    return data.positions[data.indices[polygon.first + k]];
  };
  const Vec3 normal = cross(corner(i - 1) - corner(0), corner(i) - corner(0));
  return polygon.kind == PolygonKind::strip_odd ? -normal : normal;
}

Plane plane_of(const MeshData& data, const Polygon& polygon) {
  if (polygon.plane) return *polygon.plane;
  if (!has_area(polygon.kind) || polygon.count < 3) return {};
  const Vec3 normal = unit(area_normal(data, polygon, 2));
  return {normal, dot(normal, data.positions[data.indices[polygon.first]])};
}

std::vector<Vec3> smooth_normals(const MeshData& data) {
  std::vector<Vec3> normals(data.positions.size());
  for (std::size_t p = 0; p < polygon_count(data); ++p) {
    const Polygon polygon = polygon_at(data, p);
    if (!has_area(polygon.kind)) continue;
    Vec3 sum;
    for (std::size_t i = 2; i < polygon.count; ++i) sum = sum + area_normal(data, polygon, i);
    for (std::size_t i = 0; i < polygon.count; ++i) {
      Vec3& normal = normals[data.indices[polygon.first + i]];
      normal = normal + sum;
    }
  }
  for (Vec3& normal : normals) normal = unit(normal);
  return normals;
}

template <typename Value>
void gather(const std::vector<Value>& values, std::span<const std::uint32_t> picks,
            Columns<Value>& columns) {
  columns.generate(values.empty() ? 0 : picks.size(),
                   [&](std::size_t i) { return values[picks[i]]; });
}

void reverse(Columns<Vec3>& normals) {
  for (std::size_t axis = 0; axis < Columns<Vec3>::width; ++axis) {
    for (float& value : std::span(normals.column(axis), normals.size())) value = -value;
  }
}

void lay_out_vertices(const MeshData& data, std::span<const std::uint32_t> corners,
                      GroupGeometry& group) {
  group.sources.clear();
  group.sources.reserve(corners.size());
  for (const std::uint32_t corner : corners) group.sources.push_back(data.indices[corner]);
  gather(data.positions, group.sources, group.positions);
  gather(data.normals, group.sources, group.normals);
  gather(data.morph_positions, group.sources, group.morph_positions);
  gather(data.morph_normals, group.sources, group.morph_normals);
  gather(data.baked_colors, group.sources, group.baked_colors);
  gather(data.tints, group.sources, group.tints);
  for (std::size_t pass = 0; pass < group.uv.size(); ++pass) {
    const bool by_index = !data.uv[pass].empty();
    gather(by_index ? data.uv[pass] : data.vertex_uv[pass], by_index ? corners : group.sources,
           group.uv[pass]);
  }
}

std::size_t triangles_in(const Polygon& polygon) {
  if (has_area(polygon.kind)) return std::max(polygon.count, 3U) - 2;
  return std::max<std::size_t>(
      std::size_t{polygon.count} * (polygon.kind == PolygonKind::points ? 2 : 1), 1);
}

bool is_lone_triangle(const Polygon& polygon) {
  return polygon.kind == PolygonKind::plain && polygon.count == 3 && polygon.continues == 0;
}

GroupSummary summarize(const MeshData& data, std::size_t first, const Group& group) {
  GroupSummary summary{first, group.polygons};
  for (std::size_t i = first; i < first + group.polygons; ++i) {
    const Polygon polygon = polygon_at(data, i);
    if (group.lean && !is_lone_triangle(polygon)) {
      throw Error(
          fmt::format("polygons[{}]: expected a plain triangle, since its group is lean", i));
    }
    summary.triangles += triangles_in(polygon);
    if (!polygon.stippling.back && is_stippled(polygon.stippling.byte)) summary.stippled = true;
  }
  return summary;
}

GroupGeometry lay_out_whole(const MeshData& data, const GroupSummary& summary,
                            GroupBuilder& builder) {
  std::vector<std::uint32_t> polygons(summary.polygons);
  std::iota(polygons.begin(), polygons.end(), static_cast<std::uint32_t>(summary.first_polygon));
  GroupGeometry group;
  GroupBuilder::lay_out_planes(data, polygons, Facing::front, group);
  builder.lay_out_corners(data, polygons, Facing::front, group);
  return group;
}

CasterGeometry caster_geometry(const GroupGeometry& group) {
  std::vector<std::array<float, 3>> positions(group.positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = std::bit_cast<std::array<float, 3>>(group.positions[i]);
  }
  std::vector<Uv> uv(group.uv[0].size());
  for (std::size_t i = 0; i < uv.size(); ++i) uv[i] = group.uv[0][i];
  std::vector<std::uint32_t> indices;
  const auto add_fans = [&](bool caps) {
    for (std::size_t f = 0; f < group.faces.size(); ++f) {
      if (!has_area(group.faces[f].kind) || ((group.face_flags[f] & cap_bit) != 0) != caps)
        continue;
      const auto corners = group.corners_of(group.faces[f]);
      for (std::size_t i = 2; i < corners.size(); ++i) {
        indices.insert(indices.end(), {corners[0], corners[i - 1], corners[i]});
      }
    }
  };
  add_fans(false);
  const std::size_t uncapped = indices.size();
  add_fans(true);
  return {std::move(positions), std::move(indices), uncapped, std::move(uv)};
}

}  // namespace

void GroupBuilder::lay_out_planes(const MeshData& data, std::span<const std::uint32_t> polygons,
                                  Facing facing, GroupGeometry& group) {
  group.face_flags.resize(padded(polygons.size()));
  group.planes.generate(polygons.size(), [&](std::size_t i) {
    const Polygon polygon = polygon_at(data, polygons[i]);
    group.face_flags[i] = face_bits(polygon.flags);
    const Plane plane = plane_of(data, polygon);
    return facing == Facing::front ? plane : Plane{-plane.normal, -plane.distance};
  });
}

void GroupBuilder::lay_out_corners(const MeshData& data, std::span<const std::uint32_t> polygons,
                                   Facing facing, GroupGeometry& group) {
  if (latest_.size() < data.positions.size()) latest_.resize(data.positions.size(), no_vertex);
  group.faces.clear();
  group.faces.reserve(polygons.size());
  group.corners.clear();
  group.corners.reserve(3 * polygons.size());
  group.triangles = 0;
  group.only_triangles = true;
  for (const std::uint32_t index : polygons) {
    const Polygon polygon = polygon_at(data, index);
    group.faces.push_back({static_cast<std::uint32_t>(group.corners.size()), polygon.count,
                           polygon.bias, polygon.kind, polygon.continues != 0});
    for (std::uint32_t k = 0; k < polygon.count; ++k) {
      group.corners.push_back(vertex_for(data, polygon.first + k));
    }
    if (facing == Facing::back) std::swap(group.corners.end()[-2], group.corners.back());
    group.triangles += triangles_in(polygon);
    group.only_triangles = group.only_triangles && is_lone_triangle(polygon);
  }
  lay_out_vertices(data, corners_, group);
  if (facing == Facing::back) {
    reverse(group.normals);
    reverse(group.morph_normals);
  }
  for (const std::uint32_t source : group.sources) latest_[source] = no_vertex;
  earlier_.clear();
  corners_.clear();
}

// Corners share a vertex if their mesh vertex and coordinates agree.
std::uint32_t GroupBuilder::vertex_for(const MeshData& data, std::uint32_t corner) {
  const auto same_uv = [&](std::uint32_t other) {
    return std::ranges::all_of(data.uv, [&](const std::vector<Uv>& uv) {
      return uv.empty() || (uv[other].u == uv[corner].u && uv[other].v == uv[corner].v);
    });
  };
  std::uint32_t& latest = latest_[data.indices[corner]];
  std::uint32_t vertex = latest;
  // Giving up costs only a repeated vertex, and keeps a pole of many corners linear.
  for (int tries = 0; tries < 8 && vertex != no_vertex; ++tries, vertex = earlier_[vertex]) {
    if (same_uv(corners_[vertex])) return vertex;
  }
  corners_.push_back(corner);
  earlier_.push_back(latest);
  return latest = static_cast<std::uint32_t>(corners_.size() - 1);
}

Geometry::Geometry(MeshData mesh, std::span<const Group> sized_groups) : data(std::move(mesh)) {
  if (data.normals.empty()) data.normals = smooth_normals(data);
  BoxBuilder bounds;
  for (const Vec3 position : data.positions) {
    bounds.add(position);
    radius = std::max(radius, length(position));
  }
  box = bounds.box();
  GroupBuilder builder;
  groups.reserve(sized_groups.size());
  std::size_t first = 0;
  for (const Group& group : sized_groups) {
    const GroupSummary& summary = summaries.emplace_back(summarize(data, first, group));
    groups.push_back(group.lean ? GroupGeometry{} : lay_out_whole(data, summary, builder));
    triangles += summary.triangles;
    first += group.polygons;
  }
}

std::span<const CasterGeometry> Geometry::casters() const {
  std::call_once(casters_made_, [this] {
    GroupBuilder builder;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      casters_.push_back(groups[i].faces.empty()
                             ? caster_geometry(lay_out_whole(data, summaries[i], builder))
                             : caster_geometry(groups[i]));
    }
  });
  return casters_;
}

}  // namespace touchstone::pipeline
