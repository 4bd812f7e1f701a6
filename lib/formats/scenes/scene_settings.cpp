// Reads a scene file's camera, lights and look.
#include "formats/scenes/scene_parts.hpp"
#include "scene/checks.hpp"

namespace touchstone {

constexpr Names<3> enum_names(LightKind /*tag*/) { return {"ambient", "directional", "point"}; }
constexpr Names<3> enum_names(Filtering /*tag*/) { return {"as_drawn", "trilinear", "crisp"}; }
constexpr Names<3> enum_names(ShadowQuality /*tag*/) { return {"off", "low", "high"}; }

namespace {

constexpr std::size_t max_poses = 1000;

Sides read_viewport(const Field& field) {
  const Sides sides = read_sides(field);
  if (!pipeline::is_viewport(sides)) {
    field.fail("expected [left, top, right, bottom], each from 0 to 1, around some of the screen");
  }
  return sides;
}

ViewAngles read_view_angles(const Field& field) {
  if (field.is_string()) return angles_of(field.choice<NamedView>());
  const Vec2 angles = read_vec2(field);
  return {angles.x, angles.y};
}

// `true` frames the scene; an object gives the sizes.
void read_orthographic(const Field& field, CameraPose& pose) {
  pose.view.orthographic = field.is_boolean() && field.boolean();
  pose.camera.orthographic.reset();
  if (field.is_boolean()) return;
  if (!field.is_object()) field.expected(R"(true, false or an object with a "height")");
  field.check_keys({"height", "far"});
  Orthographic& sizes = pose.camera.orthographic.emplace();
  sizes.height = field["height"].positive_float();
  field.read("far", sizes.far, &Field::positive_float);
}

// A pose is framed or placed, and a key of either kind ends what it inherits of the other.
void read_view(const Field& field, CameraPose& pose) {
  const bool has_view = field.find("view") || field.find("up");
  for (const std::string_view key : pose_keys) {
    const auto placing = field.find(key);
    if (!placing) continue;
    if (has_view) placing->fail(R"(a camera with "view" or "up" is placed for you)");
    pose.view = {.orthographic = pose.view.orthographic};
  }
  field.read("view", pose.view.angles, read_view_angles);
  field.read("up", pose.view.up, &Field::choice<UpAxis>);
  const auto orthographic = field.find("orthographic");
  if (orthographic) read_orthographic(*orthographic, pose);
  if (pose.view == View{}) return;
  if (const auto near = field.find("near")) near->fail("a framed camera chooses its own");
  if (orthographic && orthographic->is_object()) {
    orthographic->fail("expected true, since a framed camera chooses its own sizes");
  }
}

CameraPose read_pose(const Field& field, const CameraPose& before) {
  field.check_keys({"fov", "fy", "fx", "near", "viewport", "cut", "view", "up", "orthographic"},
                   pose_keys);
  CameraPose pose{.camera = before.camera, .view = before.view};
  Camera& camera = pose.camera;
  if (field.find("fov") && field.find("fy")) field.fail(R"(expected "fov" or "fy", found both)");
  const Placement place = read_placement(field, {camera.position, camera.orientation});
  camera.position = place.position;
  camera.orientation = place.orientation;
  field.read("fov", camera.fy, [](const Field& fov) {
    return fov.blame([&] { return focal_length(fov.finite_float()); });
  });
  field.read("fy", camera.fy, &Field::positive_float);
  field.read("fx", camera.fx, &Field::positive_float);
  field.read("near", camera.near, &Field::positive_float);
  field.read("viewport", camera.viewport, read_viewport);
  read_view(field, pose);
  field.read("cut", pose.cut, &Field::boolean);
  return pose;
}

}  // namespace

std::vector<CameraPose> read_poses(const Field& field) {
  if (!field.is_array()) return {read_pose(field, {})};
  std::vector<CameraPose> poses;
  for (const Field& pose : field.elements(1, max_poses)) {
    poses.push_back(read_pose(pose, poses.empty() ? CameraPose{} : poses.back()));
  }
  return poses;
}

Light read_light(const Field& field) {
  constexpr Names<6> common{"type", "name", "color", "intensity", "mask", "hidden"};
  if (!field.find("type"))
    field.check_keys({"alpha", "toward", "casts_shadows", "position", "range"}, common);
  Light light{.kind = field["type"].choice<LightKind>()};
  if (light.kind == LightKind::ambient) field.check_keys({"alpha"}, common);
  if (light.kind == LightKind::directional) field.check_keys({"toward", "casts_shadows"}, common);
  if (light.kind == LightKind::point) field.check_keys({"position", "range"}, common);
  field.read("color", light.color, read_rgb);
  field.read("intensity", light.intensity, &Field::finite_float);
  field.read("mask", light.mask, read_mask);
  field.read("hidden", light.hidden, &Field::boolean);
  field.read("alpha", light.alpha, &Field::finite_float);
  field.read("toward", light.toward, read_direction);
  field.read("casts_shadows", light.casts_shadows, &Field::boolean);
  field.read("position", light.position, read_vec3);
  field.read("range", light.range, read_not_negative);
  return light;
}

void read_look(const Field& field, SceneScript& script) {
  if (field.is_string()) {
    script.choose_look(field.choice<Look>());
    return;
  }
  field.check_keys({"preset", "samples", "frame_share", "filtering", "pixel_lighting",
                    "linear_light", "half_float_frame", "materials", "reflections", "shadows",
                    "cockpit_shadows", "bloom", "dither", "sixteen_bit", "brightness", "easing"});
  if (const auto preset = field.find("preset")) script.choose_look(preset->choice<Look>());
  LookSettings& look = script.stage.look;
  field.read("samples", look.samples, [](const Field& samples) { return samples.integer(); });
  field.read("frame_share", look.frame_share, &Field::finite_float);
  field.read("filtering", look.filtering, &Field::choice<Filtering>);
  field.read("pixel_lighting", look.pixel_lighting, &Field::boolean);
  field.read("linear_light", look.linear_light, &Field::boolean);
  field.read("half_float_frame", look.half_float_frame, &Field::boolean);
  field.read("easing", look.easing, &Field::boolean);
  field.read("materials", look.materials, &Field::boolean);
  field.read("reflections", look.reflections, &Field::boolean);
  field.read("shadows", look.shadows, &Field::choice<ShadowQuality>);
  field.read("cockpit_shadows", look.cockpit_shadows, &Field::boolean);
  field.read("bloom", look.bloom, &Field::boolean);
  field.read("dither", look.dither, &Field::boolean);
  field.read("sixteen_bit", look.sixteen_bit, &Field::boolean);
  field.read("brightness", look.brightness, &Field::finite_float);
  field.blame([&] { return effective(look); });  // It checks the numbers' ranges.
}

}  // namespace touchstone
