#include "model/asset/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "model/placing.hpp"

namespace touchstone {
namespace {

void apply(NodeProperty property, std::span<const double> value, NodeState& state, Vec3& scale) {
  switch (property) {
    case NodeProperty::translation:
      state.transform.position = narrow(value[0], value[1], value[2]);
      break;
    case NodeProperty::rotation:
      state.transform.orientation = rotation_matrix({value[0], value[1], value[2], value[3]});
      break;
    case NodeProperty::scale:
      scale = narrow(value[0], value[1], value[2]);
      break;
    case NodeProperty::weights:
      state.weights.clear();
      for (const double weight : value) state.weights.push_back(static_cast<float>(weight));
      break;
    case NodeProperty::visible:
      state.visible = value[0] != 0;
      break;
  }
}

// The scale of a matrix that does no more than turn and scale evenly.
std::optional<float> even_scale(const Mat3& matrix) {
  const float scale = length(matrix.x);
  if (!std::isnormal(scale) || mirrors(matrix)) return std::nullopt;
  const Mat3 axes = matrix * (1 / scale);
  const Mat3 products = transpose(axes) * axes;
  const Mat3 identity;
  const float error = length(products.x - identity.x) + length(products.y - identity.y) +
                      length(products.z - identity.z);
  return error < 1e-4F ? std::optional(scale) : std::nullopt;
}

// Whether the matrix leaves nothing of the mesh to see. Files hide a node by scaling it to nothing.
bool collapses(const Mat3& matrix, const AssetMesh& mesh) {
  constexpr Mat3 zero{{}, {}, {}};
  const auto has_area = [](const AssetPrimitive& primitive) {
    return primitive.topology == Topology::triangles;
  };
  return matrix == zero || (normal_matrix(matrix) == zero && std::ranges::all_of(mesh, has_area));
}

}  // namespace

std::vector<NodeState> node_states(const Asset& asset, std::span<const Channel> channels,
                                   float time) {
  std::vector<NodeState> states;
  std::vector<Vec3> scales;
  states.reserve(asset.nodes.size());
  for (const AssetNode& node : asset.nodes) {
    states.push_back({node.transform, node.weights, node.visible});
    scales.push_back(node.scale);
  }
  for (const Channel& channel : channels) {
    apply(channel.property, channel.value_at(time), states[channel.node], scales[channel.node]);
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    const AssetNode& node = asset.nodes[i];
    Place& transform = states[i].transform;
    Mat3& matrix = transform.orientation;
    matrix = {matrix.x * scales[i].x, matrix.y * scales[i].y, matrix.z * scales[i].z};
    if (node.parent) {
      transform = within(states[*node.parent].transform, transform);
      states[i].visible = states[i].visible && states[*node.parent].visible;
    }
    if (!is_finite(transform.position) || !is_finite(matrix)) {
      throw Error(fmt::format("\"{}\": its transform is past the range of a float", node.name));
    }
  }
  return states;
}

// Nodes that only turn and scale a mesh evenly share it; any other transform is baked in.
NodePlacing place_node(const Asset& asset, std::span<const NodeState> states, std::size_t node) {
  const AssetNode& source = asset.nodes[node];
  const Place transform = source.skin ? Place{} : states[node].transform;
  NodePlacing placing{.origin = half_turn * transform.position};
  Mat3 baked = half_turn * transform.orientation;
  if (!states[node].visible || collapses(baked, asset.meshes[*source.mesh])) return placing;

  if (const std::optional<float> scale = even_scale(baked)) {
    placing.orientation = std::exchange(baked, half_turn) * half_turn * (1 / *scale);
    placing.scale = *scale;
  }
  placing.shape = {*source.mesh, std::bit_cast<decltype(MeshShape::matrix)>(baked), source.skin};
  if (asset.deformers.contains(*source.mesh)) {
    placing.shape->weights = states[source.is_copy ? *source.parent : node].weights;
  }
  return placing;
}

MeshRef build_shape(const MeshShape& shape, AssetMesh primitives, const Asset& asset,
                    std::span<const NodeState> states, std::span<const Material> materials) {
  if (const auto found = asset.deformers.find(shape.mesh); found != asset.deformers.end()) {
    std::vector<Place> joints;
    for (const Joint& joint : shape.skin ? asset.skins[*shape.skin] : std::span<const Joint>()) {
      const NodeState& state = states[joint.node];
      joints.push_back(within(within(state.motion, state.transform), joint.from_mesh));
    }
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      deform(primitives[i], found->second[i], shape.weights, joints);
    }
  }
  return build_mesh(std::move(primitives), std::bit_cast<Mat3>(shape.matrix), materials);
}

}  // namespace touchstone
