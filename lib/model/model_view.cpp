// Frames and lights one model: in a studio, or against the backdrop.
#include "touchstone/model_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/float_environment.hpp"
#include "core/size_check.hpp"
#include "model/painting.hpp"
#include "model/placing.hpp"
#include "touchstone/model_instance.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone {
namespace {

constexpr Rgba8 studio_background{58, 63, 74, 255};
constexpr float studio_field_of_view = 30;
constexpr float studio_fill = 0.9F;  // The share of the picture's width or height that it spans.

// From the front and above; then from behind, and both from below.
constexpr std::array<Vec3, 4> view_directions{{{0.47F, 0.36F, -0.81F},
                                               {-0.47F, 0.36F, 0.81F},
                                               {-0.47F, -0.36F, -0.81F},
                                               {0.47F, -0.36F, 0.81F}}};
using FacingAreas = std::array<double, view_directions.size()>;

// The scale at which a model has radius 1.
float unit_scale(const Model& model) {
  return std::isnormal(model.radius()) ? 1 / model.radius() : 1;
}

void add_facing_areas(const Part& part, float scale, FacingAreas& areas) {
  const MeshData& data = part.levels.front().mesh->data();
  const Mat3 matrix = mesh_matrix(part) * scale;
  const auto add_triangle = [&](std::size_t first, bool two_sided) {
    const Vec3 a = data.positions[data.indices[first]];
    const Vec3 area = cross(matrix * (data.positions[data.indices[first + 1]] - a),
                            matrix * (data.positions[data.indices[first + 2]] - a));
    for (std::size_t i = 0; i < areas.size(); ++i) {
      const float facing = -dot(area, view_directions.at(i));
      areas.at(i) += two_sided ? std::abs(facing) : std::max(facing, 0.0F);
    }
  };
  if (data.polygons.empty()) {
    for (std::size_t first = 0; first + 2 < data.indices.size(); first += 3) {
      add_triangle(first, false);
    }
  }
  for (const Polygon& polygon : data.polygons) {
    if (polygon.kind == PolygonKind::plain && polygon.count >= 3) {
      add_triangle(polygon.first, polygon.flags.two_sided);
    }
  }
}

// The first direction from which a fair share of the model's surface is not culled.
Vec3 view_direction(const Model& model) {
  FacingAreas areas{};
  for (const Part& part : model.parts()) {
    if (!part.damaged && !part.levels.empty()) add_facing_areas(part, unit_scale(model), areas);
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

// The nearest camera that sees all of the model, at the origin and at unit scale.
Camera framing_camera(const Model& model, Size size) {
  Camera camera{.orientation = look(view_direction(model)),
                .fy = focal_length(studio_field_of_view)};
  const Mat3 to_camera = transpose(camera.orientation) * unit_scale(model);
  const auto for_each_point = [&](auto visit) {
    for (const Part& part : model.parts()) {
      for_each_vertex(part, *model.data().center, [&](Vec3 vertex) { visit(to_camera * vertex); });
    }
    if (model.radius() == 0) visit(Vec3{});
  };

  const Sides bounds = Projection(camera, size).bounds();
  Wedge wide(bounds.right * studio_fill);
  Wedge tall(bounds.bottom * studio_fill);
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
  return camera;
}

// The enhanced look encodes the lights' sum and then blooms it, so it needs less of the key.
// It decodes the fills first, so it needs more of those.
std::vector<Light> studio_lights(const Mat3& view, Look look) {
  const bool linear = look == Look::enhanced;
  const auto from = [&](Vec3 toward, Rgb color, float intensity, bool casts_shadows) {
    return Light{.kind = LightKind::directional,
                 .toward = view * unit(toward),
                 .color = color,
                 .intensity = intensity,
                 .casts_shadows = casts_shadows};
  };
  const Light key = from({-0.45F, -0.65F, -0.62F}, {1, 0.98F, 0.94F}, linear ? 0.3F : 0.62F, true);
  const Light fill = from({0.6F, 0.15F, -0.8F}, {0.92F, 0.96F, 1}, linear ? 0.5F : 0.24F, false);
  const Light rim = from({0.4F, -0.6F, 0.7F}, {1, 1, 1}, linear ? 0.4F : 0.18F, false);
  return {key, fill, rim, Light{.intensity = linear ? 0.14F : 0.4F}};
}

// A bright ceiling, a dark floor and a softbox at each light, which only reflections show. Without
// it, metal would be almost black.
MeshObject studio_surroundings(const Scene& scene) {
  MeshData sphere = shapes::sphere(1, {48, 24});
  std::vector<Color> colors;
  for (const Vec3 direction : sphere.positions) {
    float gray = mix(0.22F, 0.6F, painting::ramp(0.15F, -0.25F, direction.y));
    for (const Light& light : scene.lights) {
      if (light.kind != LightKind::directional) continue;
      gray += 0.4F * painting::ramp(0.8F, 0.92F, dot(direction, light.toward));
    }
    colors.push_back({gray, gray, gray, 1});
  }
  return {.name = "studio",
          .levels = {{Mesh::create(std::move(sphere))}},
          .position = scene.camera.position,
          .scale = 50 * scene.camera.near,
          .flags = {.own_colors = true,
                    .no_cull = true,
                    .always_drawn = true,
                    .reflected = true,
                    .shadow_only = true},
          .vertex_colors = std::move(colors)};
}

void check_direction(std::string_view name, Vec3 direction) {
  if (is_finite(direction) && direction != Vec3{}) return;
  throw Error(fmt::format("{}: expected a finite direction that is not zero, found [{}, {}, {}]",
                          name, direction.x, direction.y, direction.z));
}

// Sets the camera, and adds the model.
Scene stage(const ModelRef& model, const BackdropView& view) {
  Scene scene;
  scene.camera = {.orientation = look(view.toward), .near = 100};
  scene.supersample = view.supersample;
  if (!model) return scene;

  const float radius = model->radius() > 0 ? model->radius() : 1;
  const float pixels = Projection(scene.camera, view.size).scale().y;
  const float distance =
      view.distance.value_or(radius * (pixels / (0.35F * static_cast<float>(view.size.height))));
  if (!is_finite(distance) || distance <= 0) {
    throw Error(fmt::format("distance: expected a finite number above 0, found {}", distance));
  }
  scene.camera.near = std::min({scene.camera.near, radius / 16, distance / 16});

  ModelInstance instance(model);
  instance.place = {unit(view.toward) * distance, look(view.heading)};
  instance.full_detail = true;
  instance.shown = {.glows = false, .mounts = false};
  instance.submit(scene, {.size = view.size, .tick = view.tick});
  return scene;
}

}  // namespace

Scene studio_view(const ModelRef& model, Size size, Look look) {
  const FloatEnvironment environment;
  check_size("the view", size);
  ModelInstance instance(model);
  instance.scale = unit_scale(*model);
  instance.full_detail = true;

  Scene scene;
  scene.background = studio_background;
  scene.camera = framing_camera(*model, size);
  scene.lights = studio_lights(scene.camera.orientation, look);
  if (look == Look::enhanced) scene.add(studio_surroundings(scene), Layer::background);
  instance.submit(scene, {.size = size});
  return scene;
}

Scene backdrop_view(const ModelRef& model, const BackdropView& view) {
  const FloatEnvironment environment;
  check_size("the view", view.size);
  check_direction("toward", view.toward);
  check_direction("heading", view.heading);
  Backdrop backdrop(view.backdrop);
  Scene scene = stage(model, view);

  Scene first = scene;
  backdrop.submit(first, view.size);
  if (first.sun) {
    FrameBuilder discarded(view.size, view.limits);
    ScenePipeline pipeline(view.threads, view.limits);
    backdrop.set_sun_visibility(pipeline.draw(first, discarded).sun_visibility);
  }
  backdrop.submit(scene, view.size);
  return scene;
}

}  // namespace touchstone
