// Meshes: polygons in groups that share a material.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/material.hpp"
#include "touchstone/space.hpp"
#include "touchstone/surface.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

enum class PolygonKind : std::uint8_t {
  plain,       ///< Convex, with any number of corners.
  fan,         ///< A triangle of a fan; its third corner is the new one.
  strip_even,  ///< A triangle of a strip; its third corner is the new one.
  strip_odd,   ///< Like `strip_even`, but wound the other way.
  lines,       ///< Pairs of corners.
  points,
};

/// The points p with normal . p = distance. The normal points to the front.
struct Plane {
  Vec3 normal{};
  float distance = 0;
};

struct FaceFlags {
  bool cap = false;        ///< Drawn only by an object whose `face_mask` ignores this flag.
  bool two_sided = false;  ///< Drawn from behind too.
};

/// Seen from the front, its corners run counter-clockwise.
struct Polygon {
  std::uint32_t first = 0;  ///< Where its corners start in the mesh's indices.
  std::uint32_t count = 3;
  PolygonKind kind = PolygonKind::plain;
  std::uint32_t continues = 0;  ///< How many members of its fan or strip follow it.
  /// By default that of its first three corners; for lines and points zero, which is never culled.
  std::optional<Plane> plane{};
  float bias = 0;  ///< Added to its depth when it is sorted.
  FaceFlags flags{};
  Stippling stippling{};  ///< Only alpha lists read this.
};

/// As a group's size: every polygon that is left.
inline constexpr std::size_t all_polygons = static_cast<std::size_t>(-1);

/// A group is usually laid out for drawing once, which takes about as much memory again as its
/// data. A lean one is laid out each time that it is drawn, a piece at a time, from the triangles
/// that face the camera. That is slower from the second draw on.
struct Lean {
  bool backs = false;  ///< Each triangle is drawn from behind too, with its normals reversed.
};

/// The polygons that follow those of the group before.
struct Group {
  Material material{};
  std::size_t polygons = all_polygons;
  Surface surface{};           ///< Only alpha lists read this.
  std::optional<Lean> lean{};  ///< Only for a group of plain triangles.
};

/// What a mesh is made from. Each array is empty, or has one entry for each vertex unless noted.
struct MeshData {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};  ///< By default, the mean of the faces at each vertex, by area.
  std::vector<Color> baked_colors{};    ///< Added to the lighting.
  std::vector<Color> tints{};           ///< Multiply the vertex color, lit or not.
  std::vector<Vec3> morph_positions{};  ///< The matching vertices of the next coarser mesh.
  std::vector<Vec3> morph_normals{};
  std::array<std::vector<Uv>, 2> vertex_uv{};  ///< For each pass.
  std::vector<std::uint32_t> indices{};
  std::array<std::vector<Uv>, 2> uv{};  ///< For each pass, one for each index; before `vertex_uv`.
  std::vector<Polygon> polygons{};      ///< By default, each three indices are a triangle.
  std::vector<Group> groups{Group{}};   ///< Polygons after the last group are never drawn.
};

namespace pipeline {
struct Geometry;
}

class Mesh;
using MeshRef = std::shared_ptr<const Mesh>;

/// An immutable mesh, checked and laid out for drawing. Any number of objects may share it.
class TOUCHSTONE_API Mesh {
 public:
  /// Throws Error, naming the entry, for an array of the wrong length, a number that is not finite,
  /// an index past the vertices, a polygon past the indices, a group past the polygons, or a lean
  /// group that is not of triangles.
  static MeshRef create(MeshData data);

  /// The same geometry, shared, with a new material for each group. Throws Error if the counts
  /// differ.
  [[nodiscard]] MeshRef with_materials(std::vector<Material> materials) const;

  /// What it was made from, with its normals filled in. Its groups are in groups() instead.
  [[nodiscard]] const MeshData& data() const;
  /// Each has its true size, never `all_polygons`.
  [[nodiscard]] std::span<const Group> groups() const { return groups_; }
  [[nodiscard]] std::size_t vertex_count() const;
  [[nodiscard]] std::size_t polygon_count() const;
  [[nodiscard]] const BoundingBox& box() const;
  /// The greatest distance of a vertex from the origin.
  [[nodiscard]] float radius() const;

  /// For the pipeline.
  [[nodiscard]] const pipeline::Geometry& geometry() const { return *geometry_; }

 private:
  Mesh(std::shared_ptr<const pipeline::Geometry> geometry, std::vector<Group> groups);

  std::shared_ptr<const pipeline::Geometry> geometry_;
  std::vector<Group> groups_;
};

}  // namespace touchstone
