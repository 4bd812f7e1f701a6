#include "model/asset/primitives.hpp"

#include <algorithm>
#include <utility>

#include "core/vector_math.hpp"

namespace touchstone {
namespace {

// `matrix` with its longest column at length 1, so that products of columns stay in range.
Mat3 normalized(const Mat3& matrix) {
  const float longest = std::max({length(matrix.x), length(matrix.y), length(matrix.z)});
  return longest > 0 ? Mat3{matrix.x / longest, matrix.y / longest, matrix.z / longest} : matrix;
}

// Keeps `all` empty until some primitive has the attribute. The first is moved, and not copied.
template <typename Value>
void append_attribute(std::vector<Value>& all, std::vector<Value> own, std::size_t first,
                      std::size_t end, Value absent = {}) {
  if (all.empty() && own.empty()) return;
  if (first == 0) {
    all = std::move(own);
    return;
  }
  all.resize(first, absent);
  all.insert(all.end(), own.begin(), own.end());
  all.resize(end, absent);
}

void reverse_windings(AssetPrimitive& triangles) {
  for (std::size_t first = 0; first < triangles.indices.size(); first += 3) {
    std::swap(triangles.indices[first + 1], triangles.indices[first + 2]);
  }
}

class MeshJoiner {
 public:
  MeshJoiner(const AssetMesh& primitives, const Mat3& matrix)
      : matrix_(matrix),
        normal_matrix_(normal_matrix(matrix)),
        mirrored_(mirrors(matrix)),
        only_triangles_(std::ranges::all_of(primitives, has_triangles)) {
    data_.groups.clear();
  }

  // Unless the group is lean, the back of a double-sided surface is geometry of its own, so that it
  // is lit, and can be baked, from its side.
  void add(AssetPrimitive primitive, Material material) {
    if (primitive.normals.empty()) material.first.lit = false;
    Group& group = data_.groups.emplace_back(Group{std::move(material), 0});
    for (Vec3& position : primitive.positions) position = matrix_ * position;
    for (Vec3& normal : primitive.normals) normal = unit(normal_matrix_ * normal);
    primitive.normals.resize(primitive.positions.size());
    if (has_triangles(primitive)) {
      if (mirrored_) reverse_windings(primitive);
      if (primitive.lean) {
        group.lean = Lean{.backs = primitive.double_sided};
      } else if (primitive.double_sided) {
        add_side(primitive);
        reverse_windings(primitive);
        for (Vec3& normal : primitive.normals) normal = -normal;
      }
    }
    add_side(std::move(primitive));
  }

  MeshRef finish() && { return Mesh::create(std::move(data_)); }

 private:
  static bool has_triangles(const AssetPrimitive& primitive) {
    return primitive.topology == Topology::triangles;
  }

  void add_side(AssetPrimitive side) {
    const std::size_t first = data_.positions.size();
    const std::size_t end = first + side.positions.size();
    append_attribute(data_.positions, std::move(side.positions), first, end);
    append_attribute(data_.normals, std::move(side.normals), first, end);
    append_attribute(data_.tints, std::move(side.tints), first, end, Color{1, 1, 1, 1});
    for (std::size_t pass = 0; pass < side.uv.size(); ++pass) {
      append_attribute(data_.vertex_uv.at(pass), std::move(side.uv.at(pass)), first, end);
    }

    const auto first_index = static_cast<std::uint32_t>(data_.indices.size());
    const auto count = static_cast<std::uint32_t>(side.indices.size());
    for (std::uint32_t& index : side.indices) index += static_cast<std::uint32_t>(first);
    append_attribute(data_.indices, std::move(side.indices), first_index, first_index + count);
    if (side.topology != Topology::triangles) {
      const PolygonKind kind =
          side.topology == Topology::lines ? PolygonKind::lines : PolygonKind::points;
      data_.polygons.push_back({.first = first_index, .count = count, .kind = kind});
      ++data_.groups.back().polygons;
      return;
    }
    for (std::uint32_t i = 0; i < count && !only_triangles_; i += 3) {
      data_.polygons.push_back({.first = first_index + i});
    }
    data_.groups.back().polygons += count / 3;
  }

  Mat3 matrix_;
  Mat3 normal_matrix_;
  bool mirrored_;
  bool only_triangles_;  // Then the mesh needs no list of polygons.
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

MeshRef build_mesh(AssetMesh primitives, const Mat3& matrix, std::span<const Material> materials) {
  MeshJoiner joiner(primitives, matrix);
  for (AssetPrimitive& primitive : primitives) {
    const Material& material = materials[primitive.material];
    joiner.add(std::move(primitive), material);
  }
  return std::move(joiner).finish();
}

}  // namespace touchstone
