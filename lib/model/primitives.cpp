#include "model/primitives.hpp"

#include <algorithm>
#include <utility>

#include "scene/vector_math.hpp"

namespace touchstone {
namespace {

// `matrix` with its longest column at length 1, so that products of columns stay in range.
Mat3 normalized(const Mat3& matrix) {
  const float longest = std::max({length(matrix.x), length(matrix.y), length(matrix.z)});
  return longest > 0 ? Mat3{matrix.x / longest, matrix.y / longest, matrix.z / longest} : matrix;
}

// Keeps `all` empty until some primitive has the attribute.
template <typename Value>
void append_attribute(std::vector<Value>& all, const std::vector<Value>& own, std::size_t first,
                      std::size_t end, Value absent) {
  if (all.empty() && own.empty()) return;
  all.resize(first, absent);
  all.insert(all.end(), own.begin(), own.end());
  all.resize(end, absent);
}

class MeshJoiner {
 public:
  MeshJoiner(const AssetMesh& primitives, const Mat3& matrix)
      : matrix_(matrix), normal_matrix_(normal_matrix(matrix)), mirrored_(mirrors(matrix)) {
    std::size_t vertices = 0;
    std::size_t indices = 0;
    for (const AssetPrimitive& primitive : primitives) {
      const std::size_t sides = has_back(primitive) ? 2 : 1;
      vertices += sides * primitive.positions.size();
      indices += sides * primitive.indices.size();
      only_triangles_ = only_triangles_ && primitive.topology == Topology::triangles;
    }
    data_.positions.reserve(vertices);
    data_.normals.reserve(vertices);
    data_.indices.reserve(indices);
    data_.groups.clear();
  }

  // The back of a double-sided surface is geometry of its own, so that it is lit from its side.
  void add(const AssetPrimitive& primitive, Material material) {
    if (primitive.normals.empty()) material.first.lit = false;
    data_.groups.push_back({std::move(material), 0});
    add_side(primitive, false);
    if (has_back(primitive)) add_side(primitive, true);
  }

  MeshRef finish() && { return Mesh::create(std::move(data_)); }

 private:
  static bool has_back(const AssetPrimitive& primitive) {
    return primitive.double_sided && primitive.topology == Topology::triangles;
  }

  void add_side(const AssetPrimitive& primitive, bool back) {
    const auto first_vertex = static_cast<std::uint32_t>(data_.positions.size());
    const auto first_index = static_cast<std::uint32_t>(data_.indices.size());
    add_vertices(primitive, back);
    for (const std::uint32_t index : primitive.indices)
      data_.indices.push_back(first_vertex + index);
    const auto end = static_cast<std::uint32_t>(data_.indices.size());

    if (primitive.topology != Topology::triangles) {
      const bool lines = primitive.topology == Topology::lines;
      data_.polygons.push_back({.first = first_index,
                                .count = end - first_index,
                                .kind = lines ? PolygonKind::lines : PolygonKind::points});
      ++data_.groups.back().polygons;
      return;
    }
    for (std::uint32_t first = first_index; first < end; first += 3) {
      if (back != mirrored_) std::swap(data_.indices[first + 1], data_.indices[first + 2]);
      if (!only_triangles_) data_.polygons.push_back({.first = first});
    }
    data_.groups.back().polygons += primitive.indices.size() / 3;
  }

  void add_vertices(const AssetPrimitive& primitive, bool back) {
    const std::size_t first = data_.positions.size();
    const std::size_t end = first + primitive.positions.size();
    for (const Vec3 position : primitive.positions) data_.positions.push_back(matrix_ * position);
    const Mat3 facing = normal_matrix_ * (back ? -1.0F : 1.0F);
    for (const Vec3 normal : primitive.normals) data_.normals.push_back(unit(facing * normal));
    data_.normals.resize(end);
    append_attribute(data_.tints, primitive.tints, first, end, Color{1, 1, 1, 1});
    for (std::size_t pass = 0; pass < primitive.uv.size(); ++pass) {
      append_attribute(data_.vertex_uv.at(pass), primitive.uv.at(pass), first, end, Uv{});
    }
  }

  Mat3 matrix_;
  Mat3 normal_matrix_;
  bool mirrored_;
  bool only_triangles_ = true;  // Then the mesh needs no list of polygons.
  MeshData data_;
};

}  // namespace

PrimitiveSize AssetPrimitive::size() const {
  const std::size_t values =
      positions.size() + normals.size() + uv[0].size() + uv[1].size() + tints.size();
  return {topology, indices.size() / corner_count(topology), positions.size(),
          values / std::max<std::size_t>(positions.size(), 1), double_sided};
}

bool mirrors(const Mat3& matrix) {
  const Mat3 m = normalized(matrix);
  return dot(cross(m.x, m.y), m.z) < 0;
}

Mat3 normal_matrix(const Mat3& matrix) {
  const Mat3 m = normalized(matrix);
  return Mat3{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)} * (mirrors(m) ? -1.0F : 1.0F);
}

MeshRef build_mesh(const AssetMesh& primitives, const Mat3& matrix,
                   std::span<const Material> materials) {
  MeshJoiner joiner(primitives, matrix);
  for (const AssetPrimitive& primitive : primitives) {
    joiner.add(primitive, materials[primitive.material]);
  }
  return std::move(joiner).finish();
}

}  // namespace touchstone
