#include "model/instance/hull.hpp"

#include <algorithm>
#include <utility>

#include "model/placing.hpp"

namespace touchstone {
namespace {

template <typename Change>
void change_materials(MeshObject& object, Change change) {
  for (Level& level : object.levels) {
    std::vector<Material> materials;
    for (const Group& group : level.mesh->groups()) materials.push_back(change(group.material));
    level.mesh = level.mesh->with_materials(std::move(materials));
  }
}

}  // namespace

std::string part_name(const Part& part, std::size_t index) {
  return part.name.empty() ? "part " + std::to_string(index) : part.name;
}

MeshObject part_object(const Part& part, const PartState& state, const Place& place, float scale) {
  float radius = 0;
  for (const Level& level : part.levels) radius = std::max(radius, level.mesh->radius());
  return {.levels = part.levels,
          .position = place.position,
          .orientation = place.orientation * part.mesh_orientation,
          .scale = scale * part.mesh_scale,
          .radius = radius,
          .color = {0, 0, 0, 1},
          .flags = {.lit = true,
                    .sphere_map_second = true,
                    .morph_positions = part.morph_positions,
                    .morph_normals = part.morph_normals,
                    .sun_occluder = true},
          .level = state.submitted ? state.submitted->level : 0};
}

void make_see_through(MeshObject& hull, float strength) {
  const float alpha = 1 - strength;
  hull.color.a = alpha;
  hull.flags.alpha_shadows = true;
  change_materials(hull, [&](Material material) {
    Pass& pass = material.first;
    pass.blend = blend::alpha;
    if (!pass.lit) pass.tint.a *= alpha;  // It never sees the object's color.
    if (pass.alpha_test) {
      std::uint8_t& reference = pass.alpha_test->reference;
      reference = static_cast<std::uint8_t>(static_cast<float>(reference) * alpha);
    }
    return material;
  });
}

MeshObject shimmer_over(const MeshObject& hull, Rgb color, const TextureRef& texture) {
  MeshObject shimmer = hull;
  shimmer.name += " shimmer";
  shimmer.color = with_alpha(color, 1);
  shimmer.light_mask = ~std::uint32_t{0};
  shimmer.flags.baked_colors = false;
  shimmer.flags.sphere_map_first = true;
  const Material sheen{.first = {.texture = texture,
                                 .uv = UvSource::generated,
                                 .blend = blend::add,
                                 .vertex_tints = false}};
  change_materials(shimmer, [&](const Material& /*hull's*/) { return sheen; });
  return shimmer;
}

}  // namespace touchstone
