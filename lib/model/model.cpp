// Checks a model's parts, orders them and measures them.
#include "touchstone/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/float_environment.hpp"
#include "model/instance/model_lights.hpp"
#include "model/instance/posing.hpp"
#include "model/placing.hpp"
#include "model/rig.hpp"

namespace touchstone {
namespace {

// Mounts multiply, so a few nested lines of a scene file could otherwise ask for billions.
constexpr std::size_t max_mounted_pieces = 1'000'000;

[[noreturn]] void refuse(std::size_t part, std::string_view cause) {
  throw Error(fmt::format("parts[{}]: {}", part, cause));
}

bool is_finite(const Attachment& attachment) {
  return is_finite(attachment.size) && is_finite(attachment.place.position) &&
         is_finite(attachment.place.orientation) &&
         is_finite(Vec2{attachment.brightness, attachment.range});
}

void check_part(std::span<const Part> parts, std::size_t index) {
  const Part& part = parts[index];
  if (part.parent && *part.parent >= parts.size()) {
    refuse(index, fmt::format("expected one of {} parts as its parent, found part {}", parts.size(),
                              *part.parent));
  }
  if (part.levels.size() > max_part_levels) {
    refuse(index, fmt::format("expected at most {} levels, found {}", max_part_levels,
                              part.levels.size()));
  }
  if (!is_finite(part.origin) || !is_finite(mesh_matrix(part)) || part.mesh_scale <= 0) {
    refuse(index, "expected a finite origin and orientation, and a scale above 0");
  }
  for (const Level& level : part.levels) {
    if (!level.mesh) refuse(index, "a level has no mesh");
  }
  for (const Attachment& attachment : part.attachments) {
    if (!is_finite(attachment)) refuse(index, "an attachment has a number that is not finite");
    if (attachment.kind == AttachmentKind::mount && !attachment.model) {
      refuse(index, "a mount has no model");
    }
  }
}

std::vector<std::size_t> order_parents_first(std::span<const Part> parts) {
  enum class Mark : std::uint8_t { unseen, climbing, ordered };
  std::vector<Mark> marks(parts.size(), Mark::unseen);
  std::vector<std::size_t> order;
  std::vector<std::size_t> climb;
  for (std::size_t start = 0; start < parts.size(); ++start) {
    for (std::optional at = start; at && marks[*at] != Mark::ordered; at = parts[*at].parent) {
      if (marks[*at] == Mark::climbing) refuse(*at, "its parents form a cycle");
      marks[*at] = Mark::climbing;
      climb.push_back(*at);
    }
    for (; !climb.empty(); climb.pop_back()) {
      marks[climb.back()] = Mark::ordered;
      order.push_back(climb.back());
    }
  }
  return order;
}

Vec3 middle_of(std::span<const Part> parts) {
  BoxBuilder box;
  for (const Part& part : parts) for_each_vertex(part, {}, [&](Vec3 vertex) { box.add(vertex); });
  return box.middle();
}

float radius_about(Vec3 center, std::span<const Part> parts) {
  float radius = 0;
  for (const Part& part : parts) {
    for_each_vertex(part, center, [&](Vec3 vertex) { radius = std::max(radius, length(vertex)); });
  }
  return radius;
}

}  // namespace

ModelRef Model::create(ModelData data) {
  const FloatEnvironment environment;
  return std::make_shared<const Model>(Model(std::move(data)));
}

Model::Model(ModelData data) : data_(std::move(data)) {
  for (std::size_t i = 0; i < data_.parts.size(); ++i) check_part(data_.parts, i);
  order_ = order_parents_first(data_.parts);
  count_mounts();
  for (Part& part : data_.parts) {
    if (part.levels.size() == 1) part.levels[0].until = std::numeric_limits<float>::infinity();
  }
  if (!data_.center) data_.center = middle_of(data_.parts);
  radius_ = radius_about(*data_.center, data_.parts);
  if (!is_finite(*data_.center) || !is_finite(radius_)) {
    throw Error("the model's center or radius is past the range of a float");
  }
  if (data_.bake_lights) bake_steady_lights(data_.parts);
}

void Model::count_mounts() {
  for (std::size_t i = 0; i < data_.parts.size(); ++i) {
    for (const Attachment& attachment : data_.parts[i].attachments) {
      if (attachment.kind != AttachmentKind::mount) continue;
      const Model& mounted = *attachment.model;
      mount_depth_ = std::max(mount_depth_, mounted.mount_depth_ + 1);
      mounted_pieces_ += 1 + mounted.mounted_pieces_;
      for (const Part& part : mounted.parts()) mounted_pieces_ += 1 + part.attachments.size();
      if (mount_depth_ > max_mount_depth) {
        refuse(i, fmt::format("mounts nest more than {} deep", max_mount_depth));
      }
      if (mounted_pieces_ > max_mounted_pieces) {
        refuse(i, fmt::format("mounts add more than {} parts and attachments", max_mounted_pieces));
      }
    }
  }
}

std::size_t Model::polygon_count() const {
  std::size_t count = 0;
  for (const Part& part : data_.parts) {
    if (!part.levels.empty()) count += part.levels.front().mesh->polygon_count();
  }
  return count;
}

std::span<const std::string> Model::pivots() const {
  return data_.rig ? data_.rig->pivot_names : std::span<const std::string>();
}

std::span<const Animation> Model::animations() const {
  return data_.rig ? data_.rig->animations : std::span<const Animation>();
}

const Animation& Model::animation(const Playback& playback) const {
  return animations()[choose_clip(data_.rig.get(), playback)];
}

ModelRef Model::frozen(const Playback& playback) const {
  const FloatEnvironment environment;
  ModelData data = data_;
  data.parts = animated_parts(*this, playback);
  data.center.reset();
  data.rig.reset();
  data.bake_lights = false;  // They are in its parts already.
  Model model(std::move(data));
  model.data_.bake_lights = data_.bake_lights;
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace touchstone
