#include "formats/models/gltf_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/placing.hpp"

namespace touchstone {
namespace {

using Quaternion = std::array<double, 4>;

// The quaternion may be of any length.
Place compose(Vec3 translation, const Quaternion& rotation, Vec3 scale) {
  const auto [x, y, z, w] = rotation;
  const double squared = x * x + y * y + z * z + w * w;
  const double s = squared > 0 ? 2 / squared : 0;
  return {translation,
          {narrow(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)) * scale.x,
           narrow(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)) * scale.y,
           narrow(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)) * scale.z}};
}

// `entry` gives the 16 numbers, column by column.
template <typename Entry>
Place from_matrix(Entry entry) {
  const auto column = [&](int first) {
    return narrow(entry(first), entry(first + 1), entry(first + 2));
  };
  return {column(12), {column(0), column(4), column(8)}};
}

Place local_transform(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return from_matrix([&](int i) { return node.matrix[i]; });
  const auto vec3 = [](const std::vector<double>& v, Vec3 absent) {
    return v.empty() ? absent : narrow(v[0], v[1], v[2]);
  };
  Quaternion rotation{0, 0, 0, 1};
  std::ranges::copy(node.rotation, rotation.begin());
  return compose(vec3(node.translation, {}), rotation, vec3(node.scale, {1, 1, 1}));
}

std::vector<std::optional<std::size_t>> find_parents(const std::vector<tinygltf::Node>& nodes) {
  std::vector<std::optional<std::size_t>> parents(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const int child : nodes[i].children) {
      at_entry("nodes", i, [&] { check_gltf_index("nodes", child, nodes.size()); });
      if (parents[child]) {
        throw Error(fmt::format(
            "nodes[{}]: a child of both nodes[{}] and nodes[{}]; nodes must form trees, with no "
            "cycle and no shared child",
            child, *parents[child], i));
      }
      parents[child] = i;
    }
  }
  return parents;
}

std::vector<bool> scene_roots(const tinygltf::Model& document) {
  std::vector<bool> roots(document.nodes.size(), document.scenes.empty());
  if (document.scenes.empty() && document.defaultScene < 0) return roots;
  const int scene = std::max(document.defaultScene, 0);
  for (const int node : gltf_entry(document.scenes, "scenes", scene).nodes) {
    at_entry("scenes", scene, [&] { check_gltf_index("nodes", node, roots.size()); });
    roots[node] = true;
  }
  return roots;
}

}  // namespace

NodeTree read_node_tree(const tinygltf::Model& document) {
  const std::vector<tinygltf::Node>& nodes = document.nodes;
  NodeTree tree{find_parents(nodes), std::vector<Place>(nodes.size())};
  std::vector<bool> in_scene = scene_roots(document);
  std::vector<bool> reached(nodes.size());
  std::vector<std::size_t> stack;
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (!tree.parents[i]) stack.push_back(i);
  }
  while (!stack.empty()) {
    const std::size_t i = stack.back();
    stack.pop_back();
    reached[i] = true;
    const std::optional<std::size_t> parent = tree.parents[i];
    tree.transforms[i] =
        within(parent ? tree.transforms[*parent] : Place{}, local_transform(nodes[i]));
    if (parent && in_scene[*parent]) in_scene[i] = true;
    if (in_scene[i]) tree.shown.push_back(i);
    stack.insert(stack.end(), nodes[i].children.rbegin(), nodes[i].children.rend());
  }
  if (const auto lost = std::find(reached.begin(), reached.end(), false); lost != reached.end()) {
    throw Error(fmt::format("nodes[{}]: its ancestors form a cycle", lost - reached.begin()));
  }
  return tree;
}

std::vector<Place> joint_transforms(Accessors& accessors, const tinygltf::Skin& skin,
                                    const NodeTree& tree) {
  std::vector<Place> joints;
  for (const int joint : skin.joints) joints.push_back(gltf_entry(tree.transforms, "nodes", joint));
  if (skin.inverseBindMatrices < 0) return joints;
  const Accessor& inverses =
      accessors.get(skin.inverseBindMatrices, "inverseBindMatrices", {16}, joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i] = within(joints[i], from_matrix([&](int k) { return inverses.number(i, k); }));
  }
  return joints;
}

Instances::Instances(Accessors& accessors, const tinygltf::Node& node) {
  const tinygltf::Value& attributes =
      gltf_member(gltf_extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  const auto find = [&](const std::string& name, int components) -> const Accessor* {
    const auto index = static_cast<int>(gltf_number(attributes, name.c_str(), -1));
    if (index < 0) return nullptr;
    const Accessor& accessor = accessors.get(index, name, {components}, count_.value_or(0));
    if (!count_) count_ = accessor.size();
    return &accessor;
  };
  translations_ = find("TRANSLATION", 3);
  rotations_ = find("ROTATION", 4);
  scales_ = find("SCALE", 3);
}

Place Instances::at(std::size_t index) const {
  Quaternion rotation{0, 0, 0, 1};
  for (int k = 0; rotations_ != nullptr && k < 4; ++k)
    rotation.at(k) = rotations_->number(index, k);
  return compose(translations_ != nullptr ? translations_->vec3(index) : Vec3{}, rotation,
                 scales_ != nullptr ? scales_->vec3(index) : Vec3{1, 1, 1});
}

}  // namespace touchstone
