// What a model keeps of its file, so that it can be posed and animated.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/asset/nodes.hpp"
#include "touchstone/animation.hpp"

namespace touchstone {

struct Rig {
  Asset asset{};  ///< Its meshes are empty unless they may have to be built again.
  std::vector<Material> materials{};
  std::vector<NodeState> rest{};
  std::vector<bool> changes_shape{};  ///< By node: whether a skin or a clip may change its mesh.
  std::vector<bool> is_joint{};       ///< By node.
  std::vector<std::size_t> pivots{};  ///< The nodes that are neither parts nor markers.
  std::vector<std::string> pivot_names{};
  std::vector<Animation> animations{};  ///< One for each clip.
};

/// The index of the clip that `playback` names, in a rig that may be null. Throws as
/// Model::animation does.
std::size_t choose_clip(const Rig* rig, const Playback& playback);

}  // namespace touchstone
