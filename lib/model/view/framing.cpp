#include "model/view/framing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <variant>

#include "core/float_environment.hpp"
#include "model/placing.hpp"
#include "scene/checks.hpp"
#include "scene/meshes/geometry.hpp"
#include "touchstone/model_view.hpp"

namespace touchstone {
namespace {

constexpr float studio_field_of_view = 30;
constexpr float filled_share =
    0.9F;  // The share of the picture's width or height that the subject spans.

// From the front and above; then from behind, and both from below.
constexpr std::array<Vec3, 4> view_directions{{{0.47F, 0.36F, -0.81F},
                                               {-0.47F, 0.36F, 0.81F},
                                               {-0.47F, -0.36F, -0.81F},
                                               {0.47F, -0.36F, 0.81F}}};
using FacingAreas = std::array<double, view_directions.size()>;

void add_facing_areas(const Part& part, const Mat3& to_upright, FacingAreas& areas) {
  const MeshData& data = part.levels.front().mesh->data();
  const Mat3 matrix = to_upright * mesh_matrix(part);
  const auto add_triangle = [&](std::size_t first, bool two_sided) {
    const Vec3 a = data.positions[data.indices[first]];
    const Vec3 area = cross(matrix * (data.positions[data.indices[first + 1]] - a),
                            matrix * (data.positions[data.indices[first + 2]] - a));
    for (std::size_t i = 0; i < areas.size(); ++i) {
      const float facing = -dot(area, view_directions.at(i));
      areas.at(i) += two_sided ? std::abs(facing) : std::max(facing, 0.0F);
    }
  };
  std::size_t next = 0;
  for (const Group& group : part.levels.front().mesh->groups()) {
    for (const std::size_t end = next + group.polygons; next < end; ++next) {
      const Polygon polygon = pipeline::polygon_at(data, next);
      if (polygon.kind != PolygonKind::plain || polygon.count < 3) continue;
      add_triangle(polygon.first, polygon.flags.two_sided || (group.lean && group.lean->backs));
    }
  }
}

// The first direction from which a fair share of the model's surface is not culled.
Vec3 view_direction(const Model& model, const Mat3& upright) {
  FacingAreas areas{};
  for (const Part& part : model.parts()) {
    if (part.damaged || part.levels.empty()) continue;
    add_facing_areas(part, transpose(upright) * unit_scale(model), areas);
  }
  const double enough = std::ranges::max(areas) / 8;
  for (std::size_t i = 0; i < areas.size(); ++i) {
    if (areas.at(i) >= enough) return view_directions.at(i);
  }
  return view_directions.front();
}

// Along one axis of the picture, the two planes of a given slope that touch the points added.
class Wedge {
 public:
  explicit Wedge(float slope) : slope_(slope) {}

  void add(float across, float depth) {
    low_ = std::min(low_, slope_ * depth + across);
    high_ = std::min(high_, slope_ * depth - across);
  }
  // Where they meet.
  [[nodiscard]] float across() const { return (low_ - high_) / 2; }
  [[nodiscard]] float depth() const { return (low_ + high_) / (2 * slope_); }

 private:
  float slope_;
  float low_ = std::numeric_limits<float>::max();
  float high_ = std::numeric_limits<float>::max();
};

// Along one axis of the picture, the points that are seen farthest to each side.
class Spread {
 public:
  void add(float across, float depth) {
    const End end{across / depth, depth};
    if (end.slope < low_.slope) low_ = end;
    if (end.slope > high_.slope) high_ = end;
  }
  // How far the eye must move to see them equally far from the middle.
  [[nodiscard]] float offset() const {
    return (low_.slope + high_.slope) / (1 / low_.depth + 1 / high_.depth);
  }

 private:
  struct End {
    float slope;
    float depth;
  };
  End low_{std::numeric_limits<float>::max(), 1};
  End high_{-std::numeric_limits<float>::max(), 1};
};

// In the next two, `for_each_point(visit)` visits at least one point of a subject of about radius 1
// around the origin, along the camera's axes. `sides` is the screen in view units.

// Moves the camera as near as it can be and see them all.
template <typename Points>
void fit_perspective(Camera& camera, const Sides& sides, Points for_each_point) {
  Wedge wide(sides.right * filled_share);
  Wedge tall(sides.bottom * filled_share);
  float nearest = 1;
  for_each_point([&](Vec3 point) {
    wide.add(point.x, point.z);
    tall.add(point.y, point.z);
    nearest = std::min(nearest, point.z);
  });
  const Vec3 eye{wide.across(), tall.across(),
                 std::min({wide.depth(), tall.depth(), nearest - 0.5F})};

  Spread across;
  Spread down;
  for_each_point([&](Vec3 point) {
    across.add(point.x - eye.x, point.z - eye.z);
    down.add(point.y - eye.y, point.z - eye.z);
  });
  camera.position = camera.orientation * (eye + Vec3{across.offset(), down.offset(), 0});
  camera.near = (nearest - eye.z) / 16;
}

// It stands about as far off as one in perspective, since shadows' detail follows the near plane.
template <typename Points>
void fit_orthographic(Camera& camera, const Sides& sides, Points for_each_point) {
  constexpr float gap = 3;
  BoxBuilder box;
  for_each_point([&](Vec3 point) { box.add(point); });
  const Vec3 half = box.half_extents();
  const float height = 2 * std::max(half.y, half.x * sides.bottom / sides.right) / filled_share;
  const Vec3 eye{box.middle().x, box.middle().y, box.box().least.z - gap};
  camera.position = camera.orientation * eye;
  camera.near = gap / 16;
  // A point, or a line seen from its end, has no size to fit.
  camera.orthographic = {.height = height > 1e-6F ? height : 1, .far = 2 * (gap + half.z)};
}

template <typename Points>
void fit(Camera& camera, Size size, bool orthographic, Points for_each_point) {
  Camera lens{.fy = camera.fy, .fx = camera.fx};
  if (orthographic) lens.orthographic.emplace();
  const Sides sides = Projection(lens, size).bounds();
  if (orthographic) {
    fit_orthographic(camera, sides, for_each_point);
  } else {
    fit_perspective(camera, sides, for_each_point);
  }
}

// Visits the points of an object that a picture must hold, in the world.
template <typename Visit>
struct Outline {
  const Mat3& camera_axes;
  Visit& visit;

  void operator()(const MeshObject& mesh) const {
    if (mesh.flags.shadow_only) return;
    const std::span<const Vec3> points = mesh.levels.front().mesh->data().positions;
    if (mesh.copies.empty()) placed(mesh, mesh.position, points);
    for (const MeshCopy& copy : mesh.copies) placed(mesh, copy.position, points);
  }
  void operator()(const LineObject& lines) const { placed(lines, lines.position, lines.vertices); }
  void operator()(const SpriteSet& set) const {
    for (const Sprite& sprite : set.sprites) {
      if (sprite.hidden || set.scale == 0) continue;
      facing_card(set.position + sprite.offset * set.scale, sprite.half_size);
    }
  }
  void operator()(const Ball& ball) const { facing_card(ball.position, {ball.size, ball.size}); }
  void operator()(const StarField& /*everywhere*/) const {}

  template <typename Object>
  void placed(const Object& object, Vec3 position, std::span<const Vec3> points) const {
    if (object.scale == 0) return;
    const Mat3 matrix = object.orientation * object.scale;
    for (const Vec3 point : points) visit(matrix * point + position);
  }
  void facing_card(Vec3 center, Vec2 half_size) const {
    const Vec3 diagonal = camera_axes * Vec3{half_size.x, half_size.y, 0};
    visit(center - diagonal);
    visit(center + diagonal);
  }
};

template <typename Visit>
void for_each_world_point(const Scene& scene, const Mat3& camera_axes, Visit visit) {
  for (const SceneObject& any : scene.objects(Layer::world)) {
    std::visit(
        [&](const auto& object) {
          if (!object->hidden) Outline<Visit>{camera_axes, visit}(*object);
        },
        any);
  }
}

}  // namespace

Mat3 upright_axes(const View& view) {
  // A file's x and y are negated in the world. Where it can, x stays to the right of the front
  // view.
  constexpr std::array<Mat3, 6> by_up_axis{{{.x = {0, -1, 0}, .y = {1, 0, 0}},
                                            {},
                                            {.y = {0, 0, -1}, .z = {0, 1, 0}},
                                            {.x = {0, 1, 0}, .y = {-1, 0, 0}},
                                            {.y = {0, -1, 0}, .z = {0, 0, -1}},
                                            {.y = {0, 0, 1}, .z = {0, -1, 0}}}};
  return by_up_axis.at(static_cast<std::size_t>(view.up.value_or(UpAxis::y)));
}

Mat3 orbit(ViewAngles angles) {
  if (!is_finite(Vec2{angles.yaw, angles.pitch})) {
    throw Error(fmt::format("view: expected finite angles, found {},{}", angles.yaw, angles.pitch));
  }
  return rotation({.yaw = 180 - std::fmod(angles.yaw, 360.0F), .pitch = -angles.pitch});
}

float unit_scale(const Model& model) {
  return std::isnormal(model.radius()) ? 1 / model.radius() : 1;
}

Camera studio_camera(const Model& model, Size size, const View& view) {
  const Mat3 upright = upright_axes(view);
  Camera camera{.orientation = upright * (view.angles ? orbit(*view.angles)
                                                      : look(view_direction(model, upright))),
                .fy = focal_length(studio_field_of_view)};
  const Mat3 to_camera = transpose(camera.orientation) * unit_scale(model);
  fit(camera, size, view.orthographic, [&](auto visit) {
    bool any = false;
    for (const Part& part : model.parts()) {
      if (part.damaged) continue;
      for_each_vertex(part, *model.data().center, [&](Vec3 vertex) {
        any = true;
        visit(to_camera * vertex);
      });
    }
    if (!any) visit(Vec3{});
  });
  return camera;
}

Camera framing_camera(const Scene& scene, Size size, const View& view) {
  const FloatEnvironment environment;
  pipeline::check(scene);
  Camera camera = scene.camera;
  if (view.angles || view.up) {
    camera.orientation =
        upright_axes(view) * (view.angles ? orbit(*view.angles) : look(view_directions.front()));
  }
  BoxBuilder box;
  for_each_world_point(scene, camera.orientation, [&](Vec3 point) { box.add(point); });
  const Vec3 middle = box.middle();
  const float reach = length(box.half_extents());
  const float radius = std::isnormal(reach) ? reach : 1;

  const Mat3 to_camera = transpose(camera.orientation) * (1 / radius);
  fit(camera, size, view.orthographic || camera.orthographic, [&](auto visit) {
    for_each_world_point(scene, camera.orientation,
                         [&](Vec3 point) { visit(to_camera * (point - middle)); });
    if (reach == 0) visit(Vec3{});
  });
  camera.position = middle + camera.position * radius;
  camera.near *= radius;
  if (auto& sizes = camera.orthographic)
    sizes = {sizes->height * radius, sizes->far.value() * radius};
  return camera;
}

}  // namespace touchstone
