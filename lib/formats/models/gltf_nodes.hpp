// The tree of a glTF file's nodes, and where each one is.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "formats/models/gltf_accessor.hpp"
#include "touchstone/model.hpp"

namespace touchstone {

struct NodeTree {
  std::vector<std::optional<std::size_t>> parents{};
  std::vector<Place> transforms{};  ///< To the file's frame.
  /// The default scene's nodes, depth first. Without a scene, all nodes.
  std::vector<std::size_t> shown{};
};

/// Throws Error unless the nodes form trees.
NodeTree read_node_tree(const tinygltf::Model& document);

/// For each joint, from a skinned mesh to the file's frame.
std::vector<Place> joint_transforms(Accessors& accessors, const tinygltf::Skin& skin,
                                    const NodeTree& tree);

/// The copies that EXT_mesh_gpu_instancing makes of a node's mesh; without it, one in place.
class Instances {
 public:
  Instances(Accessors& accessors, const tinygltf::Node& node);

  [[nodiscard]] std::size_t size() const { return count_.value_or(1); }
  /// In the node's frame.
  [[nodiscard]] Place at(std::size_t index) const;

 private:
  std::optional<std::size_t> count_;
  const Accessor* translations_ = nullptr;
  const Accessor* rotations_ = nullptr;
  const Accessor* scales_ = nullptr;
};

}  // namespace touchstone
