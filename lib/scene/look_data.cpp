#include "scene/look_data.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "scene/meshes/clipper.hpp"
#include "scene/meshes/geometry.hpp"
#include "scene/meshes/lighting.hpp"
#include "scene/meshes/selection.hpp"
#include "scene/view.hpp"

namespace touchstone::pipeline {
namespace {

using Floats = std::array<float, 3>;

Floats floats(Vec3 v) { return std::bit_cast<Floats>(v); }

Vec3 vector(const Floats& v) { return std::bit_cast<Vec3>(v); }

bool is_key(const Light& light) {
  return light.kind == LightKind::directional && light.casts_shadows && !light.hidden;
}

PixelLight pixel_light(const Light& light, const Camera& camera) {
  PixelLight result{.kind = PixelLightKind::point,
                    .vector = floats(to_camera(camera, light.position)),
                    .color = std::bit_cast<Floats>(light.color),
                    .intensity = light.intensity,
                    .range = light.range,
                    .mask = light.mask};
  if (light.kind == LightKind::directional) {
    result.kind = is_key(light) ? PixelLightKind::key : PixelLightKind::fill;
    result.vector = floats(unit(transpose(camera.orientation) * light.toward));
  }
  return result;
}

// The indices of the lights that light each pixel, in their order.
std::vector<std::size_t> pixel_light_choice(const Scene& scene) {
  std::vector<std::pair<float, std::size_t>> ranked;
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& light = scene.lights[i];
    if (light.hidden || light.kind == LightKind::ambient) continue;
    const bool is_point = light.kind == LightKind::point;
    ranked.emplace_back(is_point ? length(light.position - scene.camera.position) : -1, i);
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> chosen(std::min(ranked.size(), max_pixel_lights));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = ranked[i].second;
  return chosen;
}

bool casts(const MeshObject& object, const Stage& stage) {
  if (object.hidden || object.scale == 0 || !(object.flags.lit || object.flags.shadow_only)) {
    return false;
  }
  if (stage.look.shadows == ShadowQuality::off || stage.layer == Layer::background) return false;
  if (stage.layer == Layer::overlay && !stage.look.cockpit_shadows) return false;
  return std::ranges::any_of(stage.scene.lights, [&](const Light& light) {
    return is_key(light) && reaches(light, object.light_mask);
  });
}

CasterKind caster_kind(const MeshObject& object, Layer layer) {
  if (object.flags.shadow_only) return CasterKind::undrawn;
  return layer == Layer::overlay ? CasterKind::cockpit : CasterKind::world;
}

std::optional<Cutout> cutout_of(const Pass& pass, const CasterGeometry& geometry) {
  if (!pass.alpha_test || pass.uv != UvSource::mesh || geometry.uv.empty()) return std::nullopt;
  return Cutout{pass.texture, geometry.uv, pass.address, pass.tint.a, *pass.alpha_test};
}

// Leaves the caster's triangles in the camera's frame.
void cut_by_portal(ShadowCaster& caster, const Transform& transform, const Portal& portal) {
  Clipper clipper;
  clipper.add(kept_by(portal.seen));
  std::vector<Floats> positions;
  std::vector<Uv> uv;
  std::vector<std::uint32_t> indices;
  const auto corner = [&](std::size_t i) {
    return transform(vector(caster.positions[caster.indices[i]]));
  };
  for (std::size_t i = 0; i < caster.indices.size(); i += 3) {
    const auto outline = clipper.clip(std::array{corner(i), corner(i + 1), corner(i + 2)});
    const auto hub = static_cast<std::uint32_t>(positions.size());
    for (const ClippedCorner& vertex : outline) {
      positions.push_back(floats(point_of(vertex)));
      if (!caster.cutout) continue;
      const auto at = [&](std::size_t k) { return caster.cutout->uv[caster.indices[i + k]]; };
      uv.push_back(at(0) + (at(1) - at(0)) * static_cast<float>(vertex.weights[0]) +
                   (at(2) - at(0)) * static_cast<float>(vertex.weights[1]));
    }
    for (std::uint32_t k = 2; k < outline.size(); ++k) {
      indices.insert(indices.end(), {hub, hub + k - 1, hub + k});
    }
  }
  caster.positions = std::move(positions);
  if (caster.cutout) caster.cutout->uv = std::move(uv);
  caster.indices = std::move(indices);
  caster.to_camera = ShadowCaster{}.to_camera;
}

std::array<std::array<float, 4>, 3> rows_of(const Transform& transform) {
  const auto& [x, y, z] = transform.matrix;
  const Vec3 offset = transform.offset;
  return {{{x.x, y.x, z.x, offset.x}, {x.y, y.y, z.y, offset.y}, {x.z, y.z, z.z, offset.z}}};
}

template <typename Object>
bool is_reflected(const Object& object) {
  if constexpr (requires { object.reflected; }) return object.reflected;
  if constexpr (requires { object.flags; }) return object.flags.reflected;
  return false;
}

}  // namespace

SplitLights split_lights(const Scene& scene, const LookSettings& look) {
  SplitLights split{.per_pixel = {}, .per_vertex = scene.lights};
  if (look.pixel_lighting) {
    for (const std::size_t i : pixel_light_choice(scene)) {
      split.per_pixel.push_back(pixel_light(scene.lights[i], scene.camera));
      split.per_vertex[i].hidden = true;
    }
  }
  std::erase_if(split.per_vertex, [](const Light& light) { return light.hidden; });
  std::ranges::reverse(split.per_vertex);
  return split;
}

ShadowView shadow_view(const Projection& view) {
  const Camera& camera = view.camera();
  const auto& [x, y, z] = camera.orientation;
  return {.position = {camera.position.x, camera.position.y, camera.position.z},
          .axes = {floats(x), floats(y), floats(z)},
          .left = view.bounds().left,
          .top = view.bounds().top,
          .right = view.bounds().right,
          .bottom = view.bounds().bottom,
          .near = camera.near,
          .fixed_divisor = view.divisor(0)};
}

void add_casters(const MeshObject& object, const Stage& stage, std::vector<ShadowCaster>& casters) {
  if (!casts(object, stage)) return;
  const Mesh& mesh = *object.levels[object.level].mesh;
  const Transform transform =
      to_camera(stage.view.camera(), object.position, object.orientation, object.scale);
  const float faint = object.flags.alpha_shadows ? std::clamp(object.color.a, 0.0F, 1.0F) : 0;
  for (std::size_t i = 0; i < mesh.groups().size(); ++i) {
    const Material& material = mesh.groups()[i].material;
    const bool solid = is_opaque(material) && !stage.is_see_through(object.name, material.first);
    const float strength = solid ? 1 : faint;
    if (strength == 0) continue;
    stage.counter.add_cast(mesh.geometry().summaries[i].triangles);
    const CasterGeometry& geometry = mesh.geometry().casters()[i];
    ShadowCaster caster{.kind = caster_kind(object, stage.layer),
                        .positions = geometry.positions,
                        .indices = object.face_mask.cap
                                       ? geometry.indices.slice(0, geometry.uncapped_indices)
                                       : geometry.indices,
                        .to_camera = rows_of(transform),
                        .center = floats(transform.offset),
                        .radius = scaled_radius(object),
                        .strength = strength,
                        .name = object.name,
                        .cutout = cutout_of(material.first, geometry)};
    if (object.flags.portal_clipped && object.portal) {
      cut_by_portal(caster, transform, *object.portal);
    }
    if (!caster.indices.empty()) casters.push_back(std::move(caster));
  }
}

Scene reflected_scene(const Scene& scene) {
  Scene reflected;
  reflected.detail = scene.detail;
  reflected.finer = scene.finer;
  // One layer without depth takes them all, and is processed from its last object.
  for (const Layer layer : {Layer::overlay, Layer::world, Layer::background}) {
    for (const SceneObject& any : scene.objects(layer)) {
      std::visit(
          [&](const auto& object) {
            if (is_reflected(*object)) reflected.add(*object, Layer::background);
          },
          any);
    }
  }
  for (const SceneObject& any : reflected.objects(Layer::background)) {
    MeshObject* mesh = as_mesh(any);
    if (mesh == nullptr) continue;
    mesh->flags.shadow_only = false;
    if (!mesh->portal) continue;
    // Each face sees a portal from its own side, so that needs a copy too.
    mesh->portal = reflected.portals.emplace_back(std::make_shared<Portal>(*mesh->portal));
  }
  return reflected;
}

void face_cube_side(Scene& reflected, const Camera& camera, const CubeFace& face) {
  const Mat3 turn{vector(face.right), vector(face.down), vector(face.forward)};
  reflected.camera = {.position = camera.position,
                      .orientation = camera.orientation * turn,
                      .fy = 0.5F,
                      .near = camera.near};
  for (const SceneObject& any : reflected.objects(Layer::background)) {
    if (const auto* field = std::get_if<std::shared_ptr<StarField>>(&any)) (*field)->seen.reset();
  }
}

}  // namespace touchstone::pipeline
