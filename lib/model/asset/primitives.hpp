// A model file's geometry, and the meshes that are built from it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "touchstone/mesh.hpp"

namespace touchstone {

enum class Topology : std::uint8_t { triangles, lines, points };

/// Of a triangle, a line or a point.
constexpr std::uint32_t corner_count(Topology topology) {
  return 3 - static_cast<std::uint32_t>(topology);
}

/// Geometry of one material.
struct PrimitiveSize {
  Topology topology = Topology::triangles;
  std::uint64_t count = 0;  ///< Of triangles, lines or points.
  std::uint64_t vertices = 0;
  std::uint64_t attributes = 1;  ///< Of each vertex.
  bool double_sided = false;
};

/// Geometry of one material. Each array is empty or has an entry for each position, and every
/// position is used. Triangles have normals.
struct AssetPrimitive {
  Topology topology = Topology::triangles;
  std::size_t material = 0;
  bool double_sided = false;
  bool lean = false;  ///< Whether triangles become a lean group.
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::array<std::vector<Uv>, 2> uv{};  ///< For the surface, and for its emission.
  std::vector<Color> tints{};           ///< Encoded.
  std::vector<std::uint32_t> indices{};

  [[nodiscard]] PrimitiveSize size() const;
};

using AssetMesh = std::vector<AssetPrimitive>;

/// Takes normals through `matrix`, to within a positive factor.
Mat3 normal_matrix(const Mat3& matrix);
/// Whether `matrix` turns windings round.
bool mirrors(const Mat3& matrix);

/// One mesh of the primitives, with `matrix` applied and their fronts kept.
MeshRef build_mesh(AssetMesh primitives, const Mat3& matrix, std::span<const Material> materials);

}  // namespace touchstone
