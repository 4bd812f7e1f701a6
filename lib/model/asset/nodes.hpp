// Where a file's nodes stand, at rest or in an animation, and the meshes that they then need.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/asset/asset.hpp"

namespace touchstone {

/// From a file's frame to ours, and back.
inline constexpr Mat3 half_turn{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}};

struct NodeState {
  Place transform{};  ///< To the file's frame.
  std::vector<float> weights{};
  bool visible = true;
  /// What poses by hand then do to it. This only turns and shifts, in the file's frame.
  Place motion{};
};

/// For each node. Throws Error for a transform that is past the range of a float.
std::vector<NodeState> node_states(const Asset& asset, std::span<const Channel> channels = {},
                                   float time = 0);

/// One of an asset's meshes, with all that is baked into it. Equal shapes share a Mesh.
struct MeshShape {
  std::size_t mesh = 0;
  std::array<std::uint32_t, 9> matrix{};  ///< The bits of a Mat3.
  std::optional<std::size_t> skin{};
  std::vector<float> weights{};

  auto operator<=>(const MeshShape&) const = default;
};

/// A node's transform, shared out between its mesh's vertices and its part, in our frame.
struct NodePlacing {
  std::optional<MeshShape> shape{};  ///< None if the node is invisible or scaled to nothing.
  Vec3 origin{};
  Mat3 orientation{};
  float scale = 1;
};

/// For a node that has a mesh. It leaves out the node's `motion`.
NodePlacing place_node(const Asset& asset, std::span<const NodeState> states, std::size_t node);

/// `primitives` are those of the shape's mesh, to be used up.
MeshRef build_shape(const MeshShape& shape, AssetMesh primitives, const Asset& asset,
                    std::span<const NodeState> states, std::span<const Material> materials);

}  // namespace touchstone
