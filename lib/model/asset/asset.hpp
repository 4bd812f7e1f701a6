// What a model file holds, as its reader finds it: still in the file's own y-up frame.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/asset/asset_material.hpp"
#include "model/asset/clips.hpp"
#include "model/asset/deformation.hpp"
#include "model/asset/primitives.hpp"
#include "touchstone/model.hpp"

namespace touchstone {

struct AssetNode {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< An earlier node.
  Place transform{};                    ///< To its parent's frame. It may shear and mirror too.
  Vec3 scale{1, 1, 1};                  ///< Applies before the transform.
  std::optional<std::size_t> mesh{};
  std::optional<std::size_t> skin{};  ///< With one, its joints alone place the mesh.
  std::vector<float> weights{};       ///< Of the mesh's morph targets.
  bool is_copy = false;               ///< One of its parent's instances, with its parent's weights.
  bool visible = true;                ///< If not, nor are its descendants.
  bool leaf = true;                   ///< Only a leaf is a marker without having a mesh.
};

struct Joint {
  std::size_t node = 0;
  Place from_mesh{};  ///< To the joint's frame, as they were bound.
};

using Skin = std::vector<Joint>;

struct Asset {
  std::vector<AssetNode> nodes{};
  std::vector<AssetMesh> meshes{};
  /// By mesh, for those that are skinned or morphed: one for each primitive.
  std::map<std::size_t, std::vector<Deformer>> deformers{};
  std::vector<Skin> skins{};
  std::vector<Clip> clips{};
  std::vector<AssetMaterial> materials{};
  std::vector<std::string> warnings{};
};

}  // namespace touchstone
