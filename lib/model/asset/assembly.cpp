#include "model/asset/assembly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "model/asset/markers.hpp"
#include "model/placing.hpp"
#include "model/rig.hpp"

namespace touchstone {
namespace {

bool has_geometry(const Asset& asset, const AssetNode& node) {
  return node.mesh && !asset.meshes[*node.mesh].empty();
}

// Returns `action()`, and gives its errors the node's name.
template <typename Action>
auto naming(const AssetNode& node, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(fmt::format("\"{}\": {}", node.name, error.what()));
  }
}

// Lists the rig's animations, and finds what they and the skins can move.
void survey_motion(Rig& rig) {
  const std::vector<AssetNode>& nodes = rig.asset.nodes;
  std::vector<bool> animated(nodes.size());
  for (const Clip& clip : rig.asset.clips) {
    Animation& animation = rig.animations.emplace_back(Animation{clip.name});
    for (const Channel& channel : clip.channels) {
      animated[channel.node] = true;
      animation.duration = std::max<double>(animation.duration, channel.times.span().back());
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].parent && animated[*nodes[i].parent]) animated[i] = true;
    rig.changes_shape.push_back(animated[i] || nodes[i].skin);
  }
  rig.is_joint.resize(nodes.size());
  for (const Skin& skin : rig.asset.skins) {
    for (const Joint& joint : skin) rig.is_joint[joint.node] = true;
  }
}

class Assembler {
 public:
  Assembler(Asset asset, std::vector<Material> materials)
      : rig_{.asset = std::move(asset), .materials = std::move(materials)}, asset_(rig_.asset) {
    rig_.rest = node_states(asset_);
    survey_motion(rig_);
  }

  ImportedModel assemble(bool markers) && {
    for (std::size_t i = 0; i < asset_.nodes.size(); ++i) {
      naming(asset_.nodes[i], [&] { add(i, markers); });
    }
    if (data_.parts.empty()) throw Error("the file holds nothing to draw");
    for (auto& [owner, attachment] : attachments_) {
      Part& part = data_.parts[owner.value_or(0)];
      attachment.place.position = attachment.place.position - part.origin;
      part.attachments.push_back(std::move(attachment));
    }
    build_meshes();
    if (!rig_.pivots.empty() || !asset_.clips.empty() || !asset_.skins.empty()) {
      data_.rig = std::make_shared<const Rig>(std::move(rig_));
    }
    return {std::move(data_), triangles_};
  }

 private:
  using PartIndex = std::optional<std::size_t>;

  void add(std::size_t index, bool markers) {
    const AssetNode& node = asset_.nodes[index];
    const PartIndex above = node.parent ? nearest_part_[*node.parent] : std::nullopt;
    nearest_part_.push_back(above);
    const bool may_mark = markers && (has_geometry(asset_, node) || node.leaf);
    if (const auto marker = may_mark ? parse_marker(node.name) : std::nullopt) {
      if (marker->kind && rig_.rest[index].visible) {
        attachments_.emplace_back(above, attachment_for(*marker, index));
      }
    } else if (has_geometry(asset_, node)) {
      nearest_part_.back() = data_.parts.size();
      add_part(index, above);
    } else {
      rig_.pivots.push_back(index);
      rig_.pivot_names.push_back(node.name);
    }
  }

  void add_part(std::size_t index, PartIndex parent) {
    const AssetNode& node = asset_.nodes[index];
    const NodePlacing placing = place_node(asset_, rig_.rest, index);
    if (placing.shape) users_[*placing.shape].push_back(data_.parts.size());
    if (rig_.changes_shape[index]) kept_meshes_.insert(*node.mesh);
    data_.parts.push_back({.name = node.name,
                           .parent = parent,
                           .origin = placing.origin,
                           .mesh_orientation = placing.orientation,
                           .mesh_scale = placing.scale,
                           .node = index});
    for (const AssetPrimitive& primitive : asset_.meshes[*node.mesh]) {
      if (primitive.topology == Topology::triangles) triangles_ += primitive.indices.size() / 3;
    }
  }

  // The shapes of one mesh are neighbors, and the last of them uses up its primitives.
  void build_meshes() {
    for (auto entry = users_.begin(); entry != users_.end();) {
      const auto& [shape, parts] = *entry++;
      const bool needed_again = kept_meshes_.contains(shape.mesh) ||
                                (entry != users_.end() && entry->first.mesh == shape.mesh);
      AssetMesh& source = asset_.meshes[shape.mesh];
      const MeshRef mesh = naming(asset_.nodes[*data_.parts[parts[0]].node], [&, &of = shape] {
        return build_shape(of, needed_again ? AssetMesh(source) : std::exchange(source, {}), asset_,
                           rig_.rest, rig_.materials);
      });
      for (const std::size_t part : parts) data_.parts[part].levels = {{mesh}};
    }
  }

  // Its position is still in the model's frame.
  [[nodiscard]] Attachment attachment_for(const Marker& marker, std::size_t index) const {
    const AssetNode& node = asset_.nodes[index];
    BoxBuilder box;
    const auto add_point = [&](Vec3 point) {
      box.add(half_turn * within(rig_.rest[index].transform, {point}).position);
    };
    if (has_geometry(asset_, node)) {
      for (const AssetPrimitive& primitive : asset_.meshes[*node.mesh]) {
        for (const Vec3 position : primitive.positions) add_point(position);
      }
    } else {
      for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int axis) { return (corner >> axis & 1) != 0 ? 1.0F : -1.0F; };
        add_point({side(0), side(1), side(2)});
      }
    }
    Attachment attachment{
        .kind = *marker.kind, .id = marker.id, .size = box.half_extents(), .place = {box.middle()}};
    if (attachment.kind == AttachmentKind::glow) attachment.size.z = -attachment.size.z;
    return attachment;
  }

  Rig rig_;
  Asset& asset_;
  ModelData data_;
  std::uint64_t triangles_ = 0;
  std::vector<PartIndex> nearest_part_;  // For each node so far: itself, or an ancestor.
  std::vector<std::pair<PartIndex, Attachment>> attachments_;
  std::map<MeshShape, std::vector<std::size_t>> users_;  // The parts that have each shape.
  std::set<std::size_t> kept_meshes_;                    // Those that the rig may build again.
};

}  // namespace

std::vector<std::size_t> meshes_built_again(const Asset& asset) {
  const std::vector<NodeState> rest = node_states(asset);
  std::set<MeshShape> shapes;
  std::set<std::size_t> built;
  std::vector<std::size_t> again;
  for (std::size_t i = 0; i < asset.nodes.size(); ++i) {
    if (!has_geometry(asset, asset.nodes[i])) continue;
    const std::optional<MeshShape> shape = place_node(asset, rest, i).shape;
    if (shape && shapes.insert(*shape).second && !built.insert(shape->mesh).second) {
      again.push_back(shape->mesh);
    }
  }
  return again;
}

ImportedModel assemble(Asset asset, std::vector<Material> materials, bool markers) {
  return Assembler(std::move(asset), std::move(materials)).assemble(markers);
}

}  // namespace touchstone
