#include "scene/meshes/lighting.hpp"

#include "core/vector_math.hpp"

namespace touchstone::pipeline {

void Lighting::aim_at(const MeshObject& object, Vec3 place, const Mesh& mesh,
                      std::span<const Light> scene_lights) {
  lights.clear();
  scale = object.scale;
  base = {0, 0, 0, 0};
  capped = (object.flags.own_colors && !object.vertex_colors.empty()) ||
           (object.flags.baked_colors && !mesh.data().baked_colors.empty());
  if (!object.flags.lit) return;

  base = object.color;
  const Mat3 to_object = transpose(object.orientation);
  for (const Light& light : scene_lights) {
    if (!reaches(light, object.light_mask)) continue;
    if (light.kind == LightKind::ambient) {
      base = base + with_alpha(light.color, light.alpha) * light.intensity;
    } else if (light.kind == LightKind::directional) {
      const Vec3 direction = unit(to_object * light.toward) * light.intensity;
      lights.push_back({false, direction, light.color, light.intensity, 0});
    } else {
      const Vec3 position = to_object * (light.position - place);
      const float reach = light.intensity * light.range;
      const float farthest = reach + mesh.radius() * scale;
      if (reach > 0 && dot(position, position) < farthest * farthest) {
        lights.push_back({true, position, light.color, light.intensity, reach});
      }
    }
  }
  capped = capped || !lights.empty();
}

}  // namespace touchstone::pipeline
