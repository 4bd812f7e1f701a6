#include "touchstone/scene.hpp"

#include <memory>
#include <utility>

#include "core/float_environment.hpp"
#include "scene/alpha_lists/alpha_context.hpp"
#include "scene/checks.hpp"
#include "scene/layers/canvas.hpp"
#include "scene/layers/layers.hpp"
#include "scene/look_data.hpp"

namespace touchstone {
namespace pipeline {
namespace {

SceneReport draw_scene(Scene& scene, FrameBuilder& frame, Workshop& workshop);

std::vector<Frame> reflection_cube(const Scene& scene, Workshop& workshop) {
  Scene reflected = reflected_scene(scene);
  std::vector<Frame> faces;
  for (const CubeFace& face : cube_faces) {
    face_cube_side(reflected, scene.camera, face);
    FrameBuilder frame({reflection_side, reflection_side}, workshop.limits);
    draw_scene(reflected, frame, workshop);
    faces.push_back(frame.finish());
  }
  return faces;
}

SceneReport draw_scene(Scene& scene, FrameBuilder& frame, Workshop& workshop) {
  const Projection view(scene.camera, frame.size());
  FrameEnhancements enhancements{.settings = effective(scene.look), .view = shadow_view(view)};
  const LookSettings& look = enhancements.settings;
  SplitLights lights = split_lights(scene, look);
  for (const auto& portal : scene.portals) portal->seen = to_camera(scene.camera, *portal);

  SceneReport report;
  Painter painter(frame, workshop.workers.front().arena, workshop.sorter, workshop.pool,
                  SunGauge(scene.sun, frame.size()), scene.supersample);
  // With several samples a pixel, some lie beyond the center at which clipping would stop.
  const Projection clip_view = view.widened(look.samples > 1 ? 1 : 0);
  LimitCounter counter(workshop.limits);
  Stage stage{scene,
              clip_view,
              look,
              lights.per_vertex,
              counter,
              Layer::background,
              viewport_scissor(view)};
  start_canvas(stage, view.edges(), frame);
  for (const Layer layer : {Layer::background, Layer::world, Layer::overlay}) {
    stage.layer = layer;
    std::span<const SceneObject> objects = scene.objects(layer);
    std::vector<SceneObject> not_meshes;
    if (layer == Layer::world && scene.alpha_lists) {
      objects = not_meshes = draw_with_alpha_lists(
          *scene.alpha_lists,
          {stage, workshop.workers.front(), painter, report, enhancements.casters});
    }
    draw_layer(objects, stage, workshop, painter, report);
    for (const SceneObject& any : objects) {
      MeshObject* mesh = as_mesh(any);
      if (mesh == nullptr || mesh->hidden || look.shadows == ShadowQuality::off) continue;
      for_each_copy(*mesh, CopyOrder::first_to_last,
                    [&](MeshObject& one) { add_casters(one, stage, enhancements.casters); });
    }
  }
  finish_canvas(stage, frame);
  report.sun_visibility = painter.sun_visibility();

  if (look != LookSettings{} || scene.shaders) {
    enhancements.shaders = scene.shaders;
    enhancements.lights = std::move(lights.per_pixel);
    if (look.reflections && painter.drew_material_map()) {
      enhancements.reflection = reflection_cube(scene, workshop);
    }
    frame.enhance(std::make_shared<const FrameEnhancements>(std::move(enhancements)));
  }
  return report;
}

}  // namespace
}  // namespace pipeline

ScenePipeline::ScenePipeline(int threads, const Limits& limits)
    : workshop_(std::make_unique<pipeline::Workshop>(threads, limits)) {}

ScenePipeline::ScenePipeline(ScenePipeline&& other) noexcept = default;
ScenePipeline& ScenePipeline::operator=(ScenePipeline&& other) noexcept = default;
ScenePipeline::~ScenePipeline() = default;

SceneReport ScenePipeline::draw(Scene& scene, FrameBuilder& frame) {
  const FloatEnvironment environment;
  pipeline::check(scene);
  for (pipeline::Worker& worker : workshop_->workers) worker.arena.start_frame();
  return pipeline::draw_scene(scene, frame, *workshop_);
}

Frame to_frame(Scene& scene, Size size) {
  FrameBuilder frame(size);
  ScenePipeline().draw(scene, frame);
  return frame.finish();
}

}  // namespace touchstone
