#include "model/script/model_script.hpp"

#include <utility>

#include "core/naming_file.hpp"
#include "model/placing.hpp"
#include "touchstone/model_view.hpp"

namespace touchstone {
namespace {

// Takes the camera, lights and objects of `view`, and keeps the script's look.
void stage(Scene view, const InputOptions& options, SceneScript& script) {
  view.look = script.stage.look;
  view.finer = script.stage.finer;
  view.background = options.background.value_or(view.background);
  script.poses = {{view.camera}};
  script.stage = std::move(view);
}

// A file's x and y were negated on the way in. Taking them from 0 gives no -0.
BoundingBox box_in_file(const Model& model) {
  BoxBuilder box;
  for (const Part& part : model.parts()) {
    for_each_vertex(part, {}, [&](Vec3 v) { box.add({0 - v.x, 0 - v.y, v.z}); });
  }
  return box.box();
}

}  // namespace

ImportOptions import_options(const SceneScript& script) {
  return {.material_maps = effective(script.stage.look).materials,
          .textures = script.textures,
          .mark_missing_pictures = script.mark_missing_pictures,
          .lean_from = 200'000};
}

std::optional<Playback> overridden(std::optional<Playback> playback, const SceneScript& script) {
  if (!script.animation && !script.time) return playback;
  const Playback own = playback.value_or(Playback{});
  return Playback{script.animation.value_or(own.animation), script.time.value_or(own.time)};
}

SceneScript model_script(const InputOptions& options) {
  SceneScript script{.size = default_view_size};
  script.apply(options);
  // A model's maker expects the colors of its file, which bloom and easing would change.
  if (!options.backdrop) {
    LookSettings& look = script.stage.look;
    look.bloom = look.easing = false;
    look.half_float_frame = true;
  }
  frame_size(script);
  return script;
}

Input play_model(SceneScript script, ImportedModel imported, const std::filesystem::path& file,
                 const InputOptions& options) {
  const Size size = frame_size(script);
  ModelRef model = Model::create(std::move(imported.data));
  std::vector<Animation> animations(model->animations().begin(), model->animations().end());
  script.has_animations = !animations.empty();
  if (script.animation || (script.time && script.has_animations)) {
    model = model->frozen(*overridden(std::nullopt, script));
  }
  if (model->polygon_count() == 0) {
    imported.warnings.push_back(with_file_name(file, "all of it is hidden, so nothing is drawn"));
  }
  stage(options.backdrop ? backdrop_view(model, {.size = size,
                                                 .supersample = script.supersample,
                                                 .threads = script.textures.threads,
                                                 .limits = script.limits,
                                                 .view = options.view})
                         : studio_view(model, size, script.look, options.view),
        options, script);
  Input input = play(script);
  input.warnings.insert(input.warnings.begin(), imported.warnings.begin(), imported.warnings.end());
  input.statistics.push_back({"polygons", static_cast<double>(imported.triangles)});
  if (options.backdrop && !script.stage.sun) input.statistics.push_back({"sun_visibility", 0});
  input.box = box_in_file(*model);
  input.animations = std::move(animations);
  return input;
}

}  // namespace touchstone
