#include "scene/meshes/selection.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace touchstone::pipeline {
namespace {

enum class Sight : std::uint8_t { unseen, may_cross, inside };

bool fits_budget(const Mesh& mesh, const Scene& scene, const SceneReport& report) {
  return !scene.budget || (report.vertices + mesh.vertex_count() <= *scene.budget &&
                           report.polygons + mesh.polygon_count() <= *scene.budget);
}

Sight sphere_sight(const Projection& view, Vec3 center, float radius) {
  const float divisor = view.divisor(center.z);
  if (view.scale().x * radius < divisor) return Sight::unseen;  // Under a pixel.
  const auto beyond = [&](float outward, float bound) {
    const float slope = view.camera().orthographic ? 0 : bound;
    return (outward - bound * divisor) / std::sqrt(1 + slope * slope);
  };
  const Sides& bounds = view.bounds();
  const float farthest =
      std::max({view.camera().near - center.z, center.z - view.far(),
                beyond(-center.x, -bounds.left), beyond(center.x, bounds.right),
                beyond(-center.y, -bounds.top), beyond(center.y, bounds.bottom)});
  if (farthest > radius) return Sight::unseen;
  return farthest > -radius ? Sight::may_cross : Sight::inside;
}

Sight box_sight(const Projection& view, const BoundingBox& box, const Transform& transform) {
  Outcode shared = 0xFF;
  Outcode any = 0;
  for (const float x : {box.least.x, box.greatest.x}) {
    for (const float y : {box.least.y, box.greatest.y}) {
      for (const float z : {box.least.z, box.greatest.z}) {
        const Outcode code = full_outcode(view, transform({x, y, z}));
        shared &= code;
        any |= code;
      }
    }
  }
  if (shared != 0) return Sight::unseen;
  return any != 0 ? Sight::may_cross : Sight::inside;
}

// Sets the object's level and returns its morph, or nothing if it is beyond its last level.
std::optional<float> choose_level(MeshObject& object, const Scene& scene, float z) {
  if (object.flags.finest) {
    object.level = 0;
    return 0.0F;
  }
  const std::vector<Level>& levels = object.levels;
  const float depth = z / scene.detail;
  if (!(depth < levels.back().until)) return std::nullopt;
  const float fine_depth = depth / scene.finer;
  float from = 0;
  for (object.level = 0; object.level + 1 < levels.size(); ++object.level) {
    const float until = levels[object.level].until;
    if (fine_depth < until) {
      const float along = (fine_depth - from) / (until - from);
      return along >= 0.75F && along <= 1 ? (along - 0.75F) * 4 : 0;
    }
    from = until;
  }
  return 0.0F;
}

// Fills in the instance's morph, and says how the object lies in the view.
Sight sight_of(MeshObject& object, const Stage& stage, Instance& instance) {
  if (object.flags.always_drawn) return Sight::may_cross;
  const Vec3 center = instance.transform.offset;
  const Sight sphere = object.flags.unbounded
                           ? Sight::may_cross
                           : sphere_sight(stage.view, center, scaled_radius(object));
  if (sphere == Sight::unseen) return sphere;
  const std::optional<float> morph =
      choose_level(object, stage.scene, stage.view.divisor(center.z));
  if (!morph) return Sight::unseen;
  instance.morph = *morph;
  if (sphere == Sight::inside) return sphere;
  return box_sight(stage.view, object.levels[object.level].mesh->box(), instance.transform);
}

}  // namespace

void for_each_copy(MeshObject& object, CopyOrder order,
                   const std::function<void(MeshObject&)>& visit) {
  if (object.copies.empty()) return visit(object);
  MeshObject one = object;
  const std::size_t count = std::exchange(one.copies, {}).size();
  for (std::size_t i = 0; i < count; ++i) {
    MeshCopy& copy = object.copies[order == CopyOrder::first_to_last ? i : count - 1 - i];
    one.position = copy.position;
    one.level = copy.level;
    visit(one);
    copy.level = static_cast<std::uint32_t>(one.level);
  }
}

float scaled_radius(const MeshObject& object) {
  return object.radius.value_or(object.levels.front().mesh->radius()) * object.scale;
}

std::optional<Instance> select(MeshObject& object, const Stage& stage, SceneReport& report) {
  if (object.hidden || object.scale == 0) return std::nullopt;
  Instance instance{.object = &object,
                    .transform = to_camera(stage.view.camera(), object.position, object.orientation,
                                           object.scale),
                    .position = object.position};
  if (object.flags.shadow_only) {
    choose_level(object, stage.scene, stage.view.divisor(instance.transform.offset.z));
    return std::nullopt;
  }
  if (!fits_budget(*object.levels[object.level].mesh, stage.scene, report)) {
    ++report.over_budget;
    return std::nullopt;
  }
  const Sight sight = sight_of(object, stage, instance);
  if (sight == Sight::unseen) return std::nullopt;
  instance.mesh = object.levels[object.level].mesh.get();
  if (object.flags.portal_clipped)
    instance.portal = object.portal ? object.portal->seen : Portal::Seen{};
  instance.may_cross = sight == Sight::may_cross || instance.portal;
  report.vertices += instance.mesh->vertex_count();
  report.polygons += instance.mesh->polygon_count();
  return instance;
}

}  // namespace touchstone::pipeline
