#include "scene/geometry.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "scene/box_builder.hpp"
#include "scene/vector_math.hpp"

namespace touchstone::pipeline {
namespace {

Polygon polygon_at(const MeshData& data, std::size_t index) {
  if (!data.polygons.empty()) return data.polygons[index];
  return {.first = static_cast<std::uint32_t>(3 * index)};
}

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

// Numbers each group's vertices. Corners share one if their mesh vertex and coordinates agree.
class VertexNumbering {
 public:
  explicit VertexNumbering(const MeshData& data)
      : data_(&data), latest_(data.positions.size(), none) {}

  // The group's vertex for an entry of the mesh's indices.
  std::uint32_t vertex_for(std::uint32_t corner) {
    std::uint32_t& latest = latest_[data_->indices[corner]];
    std::uint32_t vertex = latest;
    // Giving up costs only a repeated vertex, and keeps a pole of many corners linear.
    for (int tries = 0; tries < 8 && vertex != none; ++tries, vertex = earlier_[vertex]) {
      if (same_uv(corners_[vertex], corner)) return vertex;
    }
    corners_.push_back(corner);
    earlier_.push_back(latest);
    latest = static_cast<std::uint32_t>(corners_.size() - 1);
    return latest;
  }

  // Returns the first corner that used each vertex, and starts the next group.
  std::vector<std::uint32_t> finish_group() {
    for (const std::uint32_t corner : corners_) latest_[data_->indices[corner]] = none;
    earlier_.clear();
    return std::exchange(corners_, {});
  }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  [[nodiscard]] bool same_uv(std::uint32_t a, std::uint32_t b) const {
    return std::ranges::all_of(data_->uv, [&](const std::vector<Uv>& uv) {
      return uv.empty() || (uv[a].u == uv[b].u && uv[a].v == uv[b].v);
    });
  }

  const MeshData* data_;
  std::vector<std::uint32_t> latest_;   // For each mesh vertex, the last one made from it.
  std::vector<std::uint32_t> earlier_;  // For each vertex, the one made before from the same.
  std::vector<std::uint32_t> corners_;
};

template <typename Value>
void gather(const std::vector<Value>& values, std::span<const std::uint32_t> picks,
            Columns<Value>& columns) {
  if (values.empty()) return;
  columns.generate(picks.size(), [&](std::size_t i) { return values[picks[i]]; });
}

void lay_out_vertices(const MeshData& data, std::span<const std::uint32_t> corners,
                      GroupGeometry& group) {
  group.sources.reserve(corners.size());
  for (const std::uint32_t corner : corners) group.sources.push_back(data.indices[corner]);
  gather(data.positions, group.sources, group.positions);
  gather(data.normals, group.sources, group.normals);
  gather(data.morph_positions, group.sources, group.morph_positions);
  gather(data.morph_normals, group.sources, group.morph_normals);
  gather(data.baked_colors, group.sources, group.baked_colors);
  gather(data.tints, group.sources, group.tints);
  for (std::size_t pass = 0; pass < group.uv.size(); ++pass) {
    gather(data.vertex_uv[pass], group.sources, group.uv[pass]);
    gather(data.uv[pass], corners, group.uv[pass]);
  }
}

std::size_t triangles_in(const Polygon& polygon) {
  if (polygon.kind == PolygonKind::points) return std::size_t{2} * polygon.count;
  if (polygon.kind == PolygonKind::lines) return polygon.count;
  return std::max(polygon.count, 2U) - 2;
}

GroupGeometry lay_out_group(const MeshData& data, std::size_t first, std::size_t count,
                            VertexNumbering& numbering) {
  GroupGeometry group;
  group.faces.reserve(count);
  group.corners.reserve(3 * count);
  group.face_flags.resize(padded(count));
  for (std::size_t i = 0; i < count; ++i) {
    const Polygon polygon = polygon_at(data, first + i);
    const bool continues = polygon.continues != 0;
    group.faces.push_back({static_cast<std::uint32_t>(group.corners.size()), polygon.count,
                           polygon.bias, polygon.kind, continues});
    group.face_flags[i] = face_bits(polygon.flags);
    for (std::uint32_t k = 0; k < polygon.count; ++k) {
      group.corners.push_back(numbering.vertex_for(polygon.first + k));
    }
    group.triangles += std::max<std::size_t>(triangles_in(polygon), 1);
    if (polygon.kind != PolygonKind::plain || polygon.count != 3 || continues) {
      group.only_triangles = false;
    }
    if (!polygon.stippling.back && is_stippled(polygon.stippling.byte)) group.stippled = true;
  }
  group.planes.generate(count,
                        [&](std::size_t i) { return plane_of(data, polygon_at(data, first + i)); });
  lay_out_vertices(data, numbering.finish_group(), group);
  return group;
}

CasterGeometry caster_geometry(const GroupGeometry& group) {
  std::vector<std::array<float, 3>> positions(group.positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = std::bit_cast<std::array<float, 3>>(group.positions[i]);
  }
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
  return {std::move(positions), std::move(indices), uncapped};
}

}  // namespace

Geometry::Geometry(MeshData mesh, std::span<const Group> sized_groups) : data(std::move(mesh)) {
  if (data.normals.empty()) data.normals = smooth_normals(data);
  BoxBuilder bounds;
  for (const Vec3 position : data.positions) {
    bounds.add(position);
    radius = std::max(radius, length(position));
  }
  box = bounds.box();
  VertexNumbering numbering(data);
  groups.reserve(sized_groups.size());
  std::size_t first = 0;
  for (const Group& group : sized_groups) {
    groups.push_back(lay_out_group(data, first, group.polygons, numbering));
    triangles += groups.back().triangles;
    first += group.polygons;
  }
}

std::span<const CasterGeometry> Geometry::casters() const {
  std::call_once(casters_made_, [this] {
    for (const GroupGeometry& group : groups) casters_.push_back(caster_geometry(group));
  });
  return casters_;
}

}  // namespace touchstone::pipeline
