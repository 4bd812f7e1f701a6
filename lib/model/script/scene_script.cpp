#include "model/script/scene_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/float_environment.hpp"
#include "core/size_check.hpp"
#include "scene/meshes/geometry.hpp"
#include "scene/view.hpp"
#include "touchstone/model_view.hpp"

namespace touchstone {
namespace {

std::vector<std::string> warnings_of(const SceneScript& script, const SceneReport& report) {
  std::vector<std::string> warnings;
  if ((script.animation || script.time) && !script.has_animations) {
    warnings.emplace_back("no model here has an animation, so none is played");
  }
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
  if (scene.sun)
    add("sun_visibility", report.sun_visibility / static_cast<float>(scene.supersample));
  if (scene.budget) add("over_budget", report.over_budget);
  if (scene.alpha_lists) add("lost_entries", report.lost_entries);
  return statistics;
}

// Poses and lights multiply the work, so each pose and each round of lights has an equal share of
// the limits. A script that asks too much thus fails at its first pose.
class SharedPipeline {
 public:
  explicit SharedPipeline(const SceneScript& script) : script_(&script) {}

  SceneReport draw(Scene& scene, FrameBuilder& frame) {
    const std::uint64_t shares = script_->poses.size() * light_rounds(scene.lights.size());
    try {
      if (!pipeline_ || shares > shares_)
        pipeline_.emplace(script_->textures.threads, one_of(shares));
      shares_ = std::max(shares_, shares);
      return pipeline_->draw(scene, frame);
    } catch (const Error& error) {
      if (shares == 1 || !std::string_view(error.what()).starts_with("the scene passes")) throw;
      throw Error(fmt::format(
          "{}; it is shared out by camera pose ({} here) and by each {} lights ({} here)",
          error.what(), script_->poses.size(), lights_in_a_round, scene.lights.size()));
    }
  }

 private:
  [[nodiscard]] Limits one_of(std::uint64_t shares) const {
    Limits limits = script_->limits;
    limits.triangles /= shares;
    if (script_->objects > limits.draws / shares) {
      throw Error(
          fmt::format("the scene passes the limit `draws`: expected at most {} objects, found {}",
                      limits.draws / shares, script_->objects));
    }
    return limits;
  }

  const SceneScript* script_;
  std::uint64_t shares_ = 0;
  std::optional<ScenePipeline> pipeline_;
};

Draw draw_of(const OverlayPicture& picture, const Scene& scene, Size size) {
  const int factor = scene.supersample;
  const auto [x, y, width, height] = picture.rect;
  const Rect rect{x * factor, y * factor, width * factor, height * factor};
  const Rgba8 tint = from_argb(pipeline::pack(picture.tint));
  const Frame alone = FrameBuilder(size).picture(picture.texture, rect, tint).finish();
  Draw draw = std::get<Draw>(alone.commands().front());
  draw.name = picture.name;
  if (scene.background.a != 255) {
    draw.state.blend_alpha = blend::premultiplied;
    draw.state.color_mask.a = true;
  }
  return draw;
}

Scene staged(const SceneScript& script, const Camera& camera, const PoseContext& context) {
  Scene scene = script.stage;
  scene.camera = camera;
  scene.supersample = script.supersample;
  for (const Submit& submit : script.submissions) submit(scene, context);
  return scene;
}

// What is submitted depends on the camera, so the scene is first staged for a telescope, to which
// no model is too small.
Camera camera_of(const CameraPose& pose, const SceneScript& script, const PoseContext& context) {
  if (pose.view == View{}) return pose.camera;
  Scene whole = staged(script, {.fy = 1e20F, .near = pose.camera.near}, context);
  whole.camera = pose.camera;
  return framing_camera(whole, context.size, pose.view);
}

}  // namespace

std::uint64_t triangle_cost(const Level& level) {
  return std::max(level.mesh->geometry().triangles, level.mesh->vertex_count() / 3);
}

TextureOptions texture_options(const InputOptions& options) {
  return {.limits = options.limits,
          .threads = options.threads,
          .size_limit = options.texture_size_limit,
          .compress = options.compress_textures,
          .on_picture_file = options.on_picture_file};
}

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
  mark_missing_pictures = options.mark_missing_pictures;
  animation = options.animation;
  time = options.time;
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

  SharedPipeline pipeline(script);
  FrameBuilder frame(size, script.limits);
  Scene scene;
  SceneReport report;
  for (const CameraPose& pose : poses) {
    frame.finish();  // Only the last pose's draws are kept.
    const PoseContext context{size, pose.cut, report};
    scene = staged(script, camera_of(pose, script, context), context);
    report = pipeline.draw(scene, frame);
  }
  if (!script.overlay_pictures.empty()) frame.begin_overlay();
  for (const OverlayPicture& picture : script.overlay_pictures) {
    frame.draw(draw_of(picture, scene, size));
  }
  return {.frame = frame.finish(),
          .finish = {script.supersample, scene.background.a != 255},
          .warnings = warnings_of(script, report),
          .statistics = statistics_of(scene, report)};
}

}  // namespace touchstone
