// A mesh as the pipeline reads it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "scene/meshes/columns.hpp"
#include "touchstone/buffer.hpp"
#include "touchstone/mesh.hpp"

namespace touchstone::pipeline {

/// FaceFlags as bits.
inline constexpr std::uint8_t cap_bit = 1;
inline constexpr std::uint8_t two_sided_bit = 2;

constexpr std::uint8_t face_bits(FaceFlags flags) {
  return static_cast<std::uint8_t>((flags.cap ? cap_bit : 0) |
                                   (flags.two_sided ? two_sided_bit : 0));
}

constexpr bool has_area(PolygonKind kind) {
  return kind != PolygonKind::lines && kind != PolygonKind::points;
}

struct Face {
  std::uint32_t first;  ///< In its group's corners.
  std::uint32_t count;
  float bias;
  PolygonKind kind;
  bool continues;
};

/// A group's polygons, with vertices of its own: one for each mesh vertex and pair of coordinates
/// that it uses. So a draw's vertices are worked out straight through, with no gathering.
struct GroupGeometry {
  std::vector<Face> faces;
  Columns<Plane> planes;
  std::vector<std::uint8_t> face_flags;  ///< Padded like a column.
  std::vector<std::uint32_t> corners;
  std::size_t triangles = 0;   ///< As in GroupSummary.
  bool only_triangles = true;  ///< Each face is a plain triangle that nothing continues.

  std::vector<std::uint32_t> sources;  ///< The mesh's index of each vertex.
  Columns<Vec3> positions;
  Columns<Vec3> normals;
  // Each of these is empty if the mesh has none.
  Columns<Vec3> morph_positions;
  Columns<Vec3> morph_normals;
  Columns<Color> baked_colors;
  Columns<Color> tints;
  std::array<Columns<Uv>, 2> uv;

  [[nodiscard]] std::span<const std::uint32_t> corners_of(const Face& face) const {
    return {corners.data() + face.first, face.count};
  }
};

/// What is known of every group, lean or not.
struct GroupSummary {
  std::size_t first_polygon = 0;
  std::size_t polygons = 0;
  std::size_t triangles = 0;  ///< If all are drawn whole, and at least one for each polygon.
  bool stippled = false;      ///< By one of its front polygons.
};

enum class Facing : std::uint8_t { front, back };

/// Lays out polygons of a mesh. Keep one for many calls: it holds a number for each mesh vertex.
class GroupBuilder {
 public:
  /// Fills in only what culling reads: the planes and the flags. A back is a triangle's.
  static void lay_out_planes(const MeshData& data, std::span<const std::uint32_t> polygons,
                             Facing facing, GroupGeometry& group);
  /// Fills in the rest.
  void lay_out_corners(const MeshData& data, std::span<const std::uint32_t> polygons, Facing facing,
                       GroupGeometry& group);

 private:
  std::uint32_t vertex_for(const MeshData& data, std::uint32_t corner);

  std::vector<std::uint32_t> latest_;   // For each mesh vertex, the last one made from it.
  std::vector<std::uint32_t> earlier_;  // For each vertex, the one made before from the same.
  std::vector<std::uint32_t>
      corners_;  // For each vertex, the first entry of the indices to use it.
};

/// A group's polygons as fans, in the form that shadow casters take.
struct CasterGeometry {
  Buffer<std::array<float, 3>> positions;
  Buffer<std::uint32_t> indices;
  std::size_t uncapped_indices = 0;  ///< Caps come last, from here on.
  Buffer<Uv> uv;  ///< The first pass's, for each position; none if the mesh has none.
};

struct Geometry {
  /// `mesh` has been checked, and `sized_groups` have their true sizes. Throws Error for a lean
  /// group that is not of triangles.
  Geometry(MeshData mesh, std::span<const Group> sized_groups);

  /// One for each group, made when first asked for.
  [[nodiscard]] std::span<const CasterGeometry> casters() const;

  MeshData data;
  std::vector<GroupSummary> summaries;
  std::vector<GroupGeometry> groups;  ///< A lean one is empty.
  std::size_t triangles = 0;
  BoundingBox box;
  float radius = 0;

 private:
  mutable std::once_flag casters_made_;
  mutable std::vector<CasterGeometry> casters_;
};

inline std::size_t polygon_count(const MeshData& data) {
  return data.polygons.empty() ? data.indices.size() / 3 : data.polygons.size();
}

inline Polygon polygon_at(const MeshData& data, std::size_t index) {
  if (!data.polygons.empty()) return data.polygons[index];
  return {.first = static_cast<std::uint32_t>(3 * index)};
}

/// Whether a stippling byte is positive, taken as signed.
constexpr bool is_stippled(std::uint8_t byte) { return byte >= 1 && byte <= 127; }

}  // namespace touchstone::pipeline
