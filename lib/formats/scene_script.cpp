#include "formats/scene_script.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>

#include "core/float_environment.hpp"
#include "core/size_check.hpp"
#include "formats/loaders.hpp"

namespace touchstone {
namespace {

std::vector<std::string> warnings_of(const SceneReport& report) {
  std::vector<std::string> warnings;
  if (report.over_budget != 0) {
    warnings.push_back(fmt::format("objects dropped by the budget: {}", report.over_budget));
  }
  if (report.lost_entries != 0) {
    warnings.push_back(fmt::format("subsets lost to a full alpha list: {}", report.lost_entries));
  }
  return warnings;
}

std::vector<Statistic> statistics_of(const Scene& scene, const SceneReport& report) {
  std::vector<Statistic> statistics;
  const auto add = [&](const char* name, auto value) {
    statistics.push_back({name, static_cast<double>(value)});
  };
  add("mesh_vertices", report.vertices);
  add("mesh_polygons", report.polygons);
  if (scene.sun) add("sun_visibility", report.sun_visibility);
  if (scene.budget) add("over_budget", report.over_budget);
  if (scene.alpha_lists) add("lost_entries", report.lost_entries);
  return statistics;
}

}  // namespace

void SceneScript::choose_look(Look chosen) {
  look = chosen;
  stage.look = look_settings(chosen);
  stage.finer = chosen == Look::classic ? 1 : Scene().finer;
}

void SceneScript::apply(const InputOptions& options) {
  size = options.size.value_or(size);
  supersample = options.supersample.value_or(supersample);
  stage.background = options.background.value_or(stage.background);
  if (options.look) choose_look(*options.look);
  limits = options.limits;
  textures = texture_options(options);
}

Size frame_size(const SceneScript& script) {
  const Size size{script.size.width * script.supersample, script.size.height * script.supersample};
  check_size(script.supersample == 1 ? "size" : "size times supersample", size, script.limits);
  return size;
}

Input play(const SceneScript& script) {
  const FloatEnvironment environment;
  const Size size = frame_size(script);
  std::vector<CameraPose> poses = script.poses;
  if (script.warm_up && poses.size() == 1) poses.push_back(script.poses.front());

  ScenePipeline pipeline(script.textures.threads, script.limits);
  FrameBuilder frame(size, script.limits);
  Scene scene;
  SceneReport report;
  for (const CameraPose& pose : poses) {
    frame.finish();  // Only the last pose's draws are kept.
    scene = script.stage;
    scene.camera = pose.camera;
    const Projection projection(scene.camera, size);
    for (const Submit& submit : script.submissions) {
      submit(scene, {projection, script.supersample, pose.cut, report});
    }
    report = pipeline.draw(scene, frame);
  }
  return {.frame = frame.finish(),
          .finish = {script.supersample, scene.background.a != 255},
          .warnings = warnings_of(report),
          .statistics = statistics_of(scene, report)};
}

}  // namespace touchstone
