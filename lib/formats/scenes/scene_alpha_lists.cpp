// Reads a scene file's "alpha_lists": the policy's settings, and the steps that drive it.
#include <algorithm>
#include <memory>
#include <utility>

#include "formats/scenes/scene_parts.hpp"

namespace touchstone {
namespace {

using Steps = AlphaLists::Steps;
// Gives a step for one pose. Objects add their lights, and all but their meshes, to the scene.
using Plan = std::function<Steps(Scene&, const PoseContext&)>;

struct Helper {
  std::string_view type;
  void (AlphaLists::*run)(const Steps&);
};

constexpr std::array helpers{Helper{"sky", &AlphaLists::sky},
                             Helper{"interior_cell", &AlphaLists::interior_cell},
                             Helper{"building", &AlphaLists::building},
                             Helper{"building_parts", &AlphaLists::building_parts},
                             Helper{"land_cell", &AlphaLists::land_cell}};

constexpr Names<11> step_types{"sky",          "interior_cell", "building",       "building_parts",
                               "land_cell",    "flush",         "end_outdoors",   "clear_depth",
                               "set_material", "set_detail",    "set_portal_view"};

DetailSurface read_detail(const Field& field, SceneReader& reader, Field::Keys more_keys = {}) {
  field.check_keys({"texture", "tiling"}, more_keys);
  DetailSurface detail{reader.texture(field["texture"])};
  field.read("tiling", detail.tiling, &Field::finite_float);
  return detail;
}

AlphaSettings read_alpha_settings(const Field& field, SceneReader& reader) {
  AlphaQuality quality;
  field.read("quality", quality.level, [](const Field& level) { return level.integer(1, 5); });
  field.read("multipass", quality.multipass, &Field::boolean);
  field.read("safe_mode", quality.safe_mode, &Field::boolean);
  AlphaSettings settings{.multipass = uses_multipass(quality)};
  field.read("delay_mask", settings.delay_mask, read_mask);

  DetailSurfaces region;
  bool wanted = true;
  const auto detail = [&](const Field& surface) { return read_detail(surface, reader); };
  field.read("building_detail", region.building, detail);
  field.read("environment_detail", region.environment, detail);
  field.read("details", wanted, &Field::boolean);
  settings.change_region(region, wanted);
  return settings;
}

// A step that holds no objects, or null if `type` is not one.
Steps read_command(const Field& field, std::string_view type, SceneReader& reader) {
  if (type == "end_outdoors" || type == "clear_depth") {
    field.check_keys({"type"});
    return type == "clear_depth" ? &AlphaLists::clear_depth : &AlphaLists::end_outdoors;
  }
  if (type == "flush") {
    field.check_keys({"type", "fullness"});
    float fullness = 0;
    field.read("fullness", fullness, read_share);
    return [fullness](AlphaLists& lists) { lists.flush(fullness); };
  }
  if (type == "set_material") {
    field.check_keys({"type", "opacity"});
    std::optional<AlphaMaterial> material;
    field.read("opacity", material, [](const Field& f) { return AlphaMaterial{read_share(f)}; });
    return [material](AlphaLists& lists) { lists.set_material(material); };
  }
  if (type == "set_detail") {
    std::optional<DetailSurface> detail;
    field.check_keys({"type", "texture", "tiling"});
    if (field.find("texture") || field.find("tiling"))
      detail = read_detail(field, reader, Names<1>{"type"});
    return [detail](AlphaLists& lists) { lists.set_detail(detail); };
  }
  if (type == "set_portal_view") {
    field.check_keys({"type", "portal"});
    std::shared_ptr<const Portal> portal;
    field.read("portal", portal, [&](const Field& name) { return reader.portal(name); });
    return [portal](AlphaLists& lists) { lists.set_portal_view(portal); };
  }
  return nullptr;
}

Plan plan_object(Submit submit) {
  using SharedMesh = std::shared_ptr<MeshObject>;
  return [submit = std::move(submit)](Scene& scene, const PoseContext& context) -> Steps {
    std::vector<SceneObject>& world = scene.objects(Layer::world);
    const auto before = std::ssize(world);
    submit(scene, context);
    const auto first_mesh = std::stable_partition(
        world.begin() + before, world.end(),
        [](const auto& any) { return !std::holds_alternative<SharedMesh>(any); });
    std::vector<SceneObject> meshes(first_mesh, world.end());
    world.erase(first_mesh, world.end());
    return [meshes = std::move(meshes)](AlphaLists& lists) {
      for (const SceneObject& mesh : meshes) lists.submit(*std::get<SharedMesh>(mesh));
    };
  };
}

Plan read_steps(const Field& owner, std::string_view owner_path, SceneReader& reader);

Plan read_step(const Field& field, SceneReader& reader) {
  std::string_view type;
  field.read("type", type, &Field::text);
  if (Steps command = read_command(field, type, reader)) {
    return [command = std::move(command)](Scene&, const PoseContext&) { return command; };
  }
  const auto* helper = std::ranges::find(helpers, type, &Helper::type);
  if (helper == helpers.end())
    return plan_object(read_object(field, Layer::world, reader, step_types));
  field.check_keys({"type", "name", "steps"});
  return [run = helper->run, plan = read_steps(field, reader.place(), reader)](
             Scene& scene, const PoseContext& context) -> Steps {
    return [run, steps = plan(scene, context)](AlphaLists& lists) { (lists.*run)(steps); };
  };
}

Plan read_steps(const Field& owner, std::string_view owner_path, SceneReader& reader) {
  std::vector<Plan> plans;
  if (const auto list = owner.find("steps")) {
    const std::string path = std::string(owner_path) + ".steps";
    for (const Field& step : list->elements()) {
      reader.enter(path, plans.size());
      plans.push_back(read_step(step, reader));
    }
  }
  return [plans = std::move(plans)](Scene& scene, const PoseContext& context) -> Steps {
    std::vector<Steps> steps;
    steps.reserve(plans.size());
    for (const Plan& plan : plans) steps.push_back(plan(scene, context));
    return [steps = std::move(steps)](AlphaLists& lists) {
      for (const Steps& step : steps) step(lists);
    };
  };
}

}  // namespace

Submit read_alpha_lists(const Field& field, SceneReader& reader) {
  field.check_keys({"delay_mask", "quality", "multipass", "safe_mode", "details", "building_detail",
                    "environment_detail", "steps"});
  AlphaSettings settings = read_alpha_settings(field, reader);
  return [settings = std::move(settings), plan = read_steps(field, field.path(), reader)](
             Scene& scene, const PoseContext& context) {
    scene.alpha_lists = AlphaPolicy{settings, plan(scene, context)};
  };
}

}  // namespace touchstone
