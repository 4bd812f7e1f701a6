// Reads a glTF file's nodes, with their instances and skins.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/gltf/gltf_accessor.hpp"
#include "model/asset/asset.hpp"

namespace touchstone::gltf {

struct Nodes {
  /// Depth first. Only those of the default scene have meshes, which are still the file's indices.
  std::vector<AssetNode> nodes{};
  std::vector<std::size_t> by_file_index{};  ///< Where each of the file's nodes is among them.
  std::vector<Skin> skins{};
};

/// Throws Error unless the nodes form trees.
Nodes read_nodes(File& file, Accessors& accessors, ModelBudget& budget,
                 std::vector<std::string>& warnings);

}  // namespace touchstone::gltf
