#include "model/asset/deformation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/vector_math.hpp"
#include "model/asset/polygons.hpp"

namespace touchstone {
namespace {

void add_weighted(std::vector<Vec3>& values, std::span<const Vec3> offsets, float weight) {
  for (std::size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) {
    values[i] = values[i] + offsets[i] * weight;
  }
}

void skin(AssetPrimitive& primitive, std::span<const Influence> influences,
          std::span<const Place> joints) {
  const std::size_t per_vertex = influences.size() / primitive.positions.size();
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    Mat3 matrix{{}, {}, {}};
    Vec3 offset;
    float total = 0;
    for (const auto [joint, weight] : influences.subspan(i * per_vertex, per_vertex)) {
      if (!(weight > 0)) continue;
      if (joint >= joints.size()) {
        throw Error(fmt::format("joint {} is past its skin's {} joints", joint, joints.size()));
      }
      const Mat3 weighted = joints[joint].orientation * weight;
      matrix = {matrix.x + weighted.x, matrix.y + weighted.y, matrix.z + weighted.z};
      offset = offset + joints[joint].position * weight;
      total += weight;
    }
    if (total <= 0) continue;
    primitive.positions[i] = (matrix * primitive.positions[i] + offset) / total;
    if (primitive.normals.empty()) continue;
    primitive.normals[i] = normal_matrix(matrix) * primitive.normals[i];
  }
}

}  // namespace

void deform(AssetPrimitive& primitive, const Deformer& deformer, std::span<const float> weights,
            std::span<const Place> joints) {
  for (std::size_t i = 0; i < std::min(weights.size(), deformer.targets.size()); ++i) {
    if (weights[i] == 0) continue;
    add_weighted(primitive.positions, deformer.targets[i].positions, weights[i]);
    add_weighted(primitive.normals, deformer.targets[i].normals, weights[i]);
  }
  if (!joints.empty()) skin(primitive, deformer.influences, joints);
  mend_normals(primitive);
}

void mend_normals(AssetPrimitive& primitive) {
  for (Vec3& normal : primitive.normals) {
    if (!is_finite(normal)) normal = {};
  }
  if (primitive.topology != Topology::triangles) return;
  primitive.normals.resize(primitive.positions.size());
  const auto lacks_one = [&](std::uint32_t vertex) { return primitive.normals[vertex] == Vec3{}; };
  for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
    const std::span corners = std::span(primitive.indices).subspan(first, 3);
    if (std::ranges::none_of(corners, lacks_one)) continue;
    const Vec3 normal = polygon_normal(primitive.positions, corners);
    for (const std::uint32_t vertex : corners) {
      if (lacks_one(vertex)) primitive.normals[vertex] = normal;
    }
  }
}

}  // namespace touchstone
