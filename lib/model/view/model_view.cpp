// Shows and lights one model: in a studio, or against the backdrop.
#include "touchstone/model_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/float_environment.hpp"
#include "core/size_check.hpp"
#include "model/painting.hpp"
#include "model/placing.hpp"
#include "model/view/framing.hpp"
#include "touchstone/model_instance.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone {
namespace {

constexpr Rgba8 studio_background{58, 63, 74, 255};

// The enhanced look encodes the lights' sum, so it needs less of the key and of the ambient light.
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
  const Light key = from({-0.45F, -0.65F, -0.62F}, {1, 0.98F, 0.94F}, linear ? 0.56F : 0.62F, true);
  const Light fill = from({0.6F, 0.15F, -0.8F}, {0.92F, 0.96F, 1}, linear ? 0.68F : 0.24F, false);
  const Light rim = from({0.4F, -0.6F, 0.7F}, {1, 1, 1}, linear ? 0.5F : 0.18F, false);
  return {key, fill, rim, Light{.intensity = linear ? 0.14F : 0.4F}};
}

// A bright ceiling, a dark floor and a softbox at each light, which only reflections show. Without
// it, metal would be almost black.
MeshObject studio_surroundings(const Scene& scene, Vec3 down) {
  MeshData sphere = shapes::sphere(1, {48, 24});
  std::vector<Color> colors;
  for (const Vec3 direction : sphere.positions) {
    float gray = mix(0.3F, 0.85F, painting::ramp(0.15F, -0.25F, dot(direction, down)));
    for (const Light& light : scene.lights) {
      if (light.kind != LightKind::directional) continue;
      gray += 0.3F * painting::ramp(0.8F, 0.92F, dot(direction, light.toward));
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
  if (view.view.orthographic) scene.camera.orthographic.emplace();  // Which the backdrop refuses.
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
  const Mat3 turn = view.view.angles
                        ? scene.camera.orientation * transpose(orbit(*view.view.angles))
                        : look(view.heading);
  instance.place = {unit(view.toward) * distance, turn * transpose(upright_axes(view.view))};
  instance.full_detail = true;
  instance.shown = {.glows = false, .mounts = false};
  instance.submit(scene, {.size = view.size, .tick = view.tick});
  return scene;
}

}  // namespace

Scene studio_view(const ModelRef& model, Size size, Look look, const View& view) {
  const FloatEnvironment environment;
  check_size("the view", size);
  ModelInstance instance(model);
  instance.scale = unit_scale(*model);
  instance.full_detail = true;

  Scene scene;
  scene.background = studio_background;
  scene.camera = studio_camera(*model, size, view);
  scene.lights = studio_lights(scene.camera.orientation, look);
  if (look == Look::enhanced)
    scene.add(studio_surroundings(scene, upright_axes(view).y), Layer::background);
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
