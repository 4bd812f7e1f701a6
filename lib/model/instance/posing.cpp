#include "model/instance/posing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "model/instance/model_lights.hpp"
#include "model/placing.hpp"
#include "model/rig.hpp"

namespace touchstone {
namespace {

bool is_at_rest(const Place& pose) { return pose.position == Vec3{} && pose.orientation == Mat3{}; }

// The same motion, in the other of the file's frame and ours.
Place half_turned(const Place& motion) {
  return {half_turn * motion.position, half_turn * motion.orientation * half_turn};
}

// The part's node in the model's rig. Parts that were added to an imported model have none.
std::optional<std::size_t> node_of(const Part& part, const Model& model) {
  const Rig* rig = model.data().rig.get();
  const bool known = rig != nullptr && part.node && *part.node < rig->rest.size() &&
                     rig->asset.nodes[*part.node].mesh;
  return known ? part.node : std::nullopt;
}

std::vector<NodeState> states_at(const Model& model, const std::optional<Playback>& playback) {
  const Rig* rig = model.data().rig.get();
  if (!playback) return rig->rest;
  const std::size_t clip = choose_clip(rig, *playback);
  // Keys are floats, so 0.1 must be one too if it is to reach the key at 0.1.
  constexpr double latest = std::numeric_limits<float>::max();
  return node_states(rig->asset, rig->asset.clips[clip].channels,
                     static_cast<float>(std::clamp(playback->time, -latest, latest)));
}

// A pose turns a node about its origin, along the model's axes, and carries its descendants.
void add_motions(const Asset& asset, std::span<const Place> poses, std::span<NodeState> states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    Place& motion = states[i].motion;
    if (const auto parent = asset.nodes[i].parent) motion = states[*parent].motion;
    if (is_at_rest(poses[i])) continue;
    const Place pose = half_turned(poses[i]);
    const Vec3 origin = states[i].transform.position;
    motion = within(motion, {origin + pose.position - pose.orientation * origin, pose.orientation});
  }
}

// How a node has turned between two transforms, whatever their scales.
Mat3 turn_between(const Mat3& from, const Mat3& to) {
  const auto axes = [](const Mat3& matrix) {
    const Vec3 x = unit(matrix.x);
    const Vec3 z = unit(cross(x, unit(matrix.y)));
    return Mat3{x, cross(z, x), z};
  };
  if (from == to || axes(from).z == Vec3{} || axes(to).z == Vec3{}) return {};
  return axes(to) * transpose(axes(from));
}

// Moves a model's parts to where its nodes now are.
class PartMover {
 public:
  PartMover(const Model& model, std::vector<NodeState> states)
      : model_(model), rig_(*model.data().rig), states_(std::move(states)) {}

  std::vector<Part> move() && {
    std::vector<Part> parts(model_.parts().begin(), model_.parts().end());
    std::vector<Place> motions(parts.size());  // From each part's rest, in the model's frame.
    std::vector<bool> reshaped(parts.size());
    for (const std::size_t i : model_.parents_first()) {
      Part& part = parts[i];
      part.levels.clear();
      const std::optional<std::size_t> node = node_of(part, model_);
      if (node && rig_.changes_shape[*node]) reshaped[i] = animate(part, *node, motions[i]);
      Place rigid = part.parent && !node ? motions[*part.parent] : Place{};
      if (node && !rig_.asset.nodes[*node].skin) rigid = half_turned(states_[*node].motion);
      part.origin = within(rigid, {part.origin}).position;
      part.mesh_orientation = rigid.orientation * part.mesh_orientation;
      motions[i] = within(rigid, motions[i]);
      for (Attachment& attachment : part.attachments) {
        attachment.place = within({{}, motions[i].orientation}, attachment.place);
      }
    }
    // The meshes that are kept have their lights baked already.
    if (model_.data().bake_lights) bake_steady_lights(parts);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!reshaped[i]) parts[i].levels = model_.parts()[i].levels;
    }
    return parts;
  }

 private:
  // Places the part, and sets its motion from rest. If its mesh has changed, gives it the new one
  // and returns true.
  bool animate(Part& part, std::size_t node, Place& motion) {
    const bool skinned = rig_.asset.nodes[node].skin.has_value();
    const NodePlacing placing = place_node(rig_.asset, states_, node);
    if (!skinned) {
      motion = half_turned({{},
                            turn_between(rig_.rest[node].transform.orientation,
                                         states_[node].transform.orientation)});
      motion.position = placing.origin - motion.orientation * part.origin;
      part.origin = placing.origin;
    }
    part.mesh_orientation = placing.orientation;
    part.mesh_scale = placing.scale;
    if (!skinned && placing.shape == place_node(rig_.asset, rig_.rest, node).shape) return false;
    if (placing.shape) part.levels = {{mesh_for(*placing.shape)}};
    return true;
  }

  const MeshRef& mesh_for(const MeshShape& shape) {
    MeshRef& mesh = meshes_[shape];
    if (!mesh) {
      mesh = build_shape(shape, rig_.asset.meshes[shape.mesh], rig_.asset, states_, rig_.materials);
    }
    return mesh;
  }

  const Model& model_;
  const Rig& rig_;
  std::vector<NodeState> states_;
  std::map<MeshShape, MeshRef> meshes_;
};

bool needs_rig(ModelInstance& instance) {
  if (instance.playback || !std::ranges::all_of(instance.pivots(), is_at_rest)) return true;
  const Model& model = instance.model();
  for (std::size_t i = 0; i < model.parts().size(); ++i) {
    const std::optional<std::size_t> node = node_of(model.parts()[i], model);
    if (node && model.data().rig->is_joint[*node] && !is_at_rest(instance.parts()[i].pose)) {
      return true;
    }
  }
  return false;
}

std::size_t find_clip(std::span<const Animation> animations, std::string_view name) {
  if (name.empty()) return 0;
  const auto named = std::ranges::find(animations, name, &Animation::name);
  if (named != animations.end()) return named - animations.begin();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < animations.size(); ++i) {
    if (name == std::to_string(i)) return i;
    names.push_back(fmt::format("\"{}\"", animations[i].name));
  }
  throw Error(
      fmt::format("the model has no animation \"{}\"; it has {}", name, fmt::join(names, ", ")));
}

}  // namespace

std::size_t choose_clip(const Rig* rig, const Playback& playback) {
  if (rig == nullptr || rig->animations.empty()) throw Error("the model has no animations");
  if (!std::isfinite(playback.time)) {
    throw Error(fmt::format("time: expected a finite number, found {}", playback.time));
  }
  const std::size_t index = find_clip(rig->animations, playback.animation);
  if (const auto& fault = rig->asset.clips[index].fault) throw Error(*fault);
  return index;
}

std::vector<Part> animated_parts(const Model& model, const Playback& playback) {
  std::vector<NodeState> states = states_at(model, playback);
  return PartMover(model, std::move(states)).move();
}

PosedParts::PosedParts(ModelInstance& instance) : model_(&instance.model()) {
  for (const PartState& state : instance.parts()) poses_.push_back(state.pose);
  if (!needs_rig(instance)) return;

  std::vector<NodeState> states = states_at(*model_, instance.playback);
  const Rig& rig = *model_->data().rig;
  std::vector<Place> node_poses(states.size());
  for (std::size_t i = 0; i < rig.pivots.size(); ++i) {
    node_poses[rig.pivots[i]] = instance.pivots()[i];
  }
  for (std::size_t i = 0; i < poses_.size(); ++i) {
    const std::optional<std::size_t> node = node_of(model_->parts()[i], *model_);
    // A skin follows its joints and not its node, so its own pose is left to move it whole.
    if (node && !rig.asset.nodes[*node].skin) node_poses[*node] = std::exchange(poses_[i], {});
  }
  add_motions(rig.asset, node_poses, states);
  moved_ = PartMover(*model_, std::move(states)).move();
}

std::vector<Place> PosedParts::places(const Place& place, float scale) const {
  const std::span<const Part> all = parts();
  std::vector<Place> places(all.size());
  for (const std::size_t i : model_->parents_first()) {
    const std::optional<std::size_t> parent = all[i].parent;
    const Vec3 rest = all[i].origin - (parent ? all[*parent].origin : *model_->data().center);
    const Place posed{rest + poses_[i].position, poses_[i].orientation};
    places[i] = within(parent ? places[*parent] : place, posed, scale);
  }
  return places;
}

}  // namespace touchstone
