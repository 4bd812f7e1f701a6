// A cockpit: two parts and a backing plate that ride with the camera.
#include <algorithm>
#include <utility>

#include "core/float_environment.hpp"
#include "model/instance/effect_images.hpp"
#include "model/instance/hull.hpp"
#include "model/instance/posing.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

constexpr std::uint32_t cockpit_light_mask = 0x12;  // Refuses both of the backdrop's fill lights.
constexpr std::size_t cockpit_parts = 2;

MeshObject backing_plate(const Backing& backing, const Scene& scene, const Moment& moment) {
  const Camera& camera = scene.camera;
  const auto supersample = static_cast<float>(scene.supersample);
  const float middle = static_cast<float>(moment.size.width) / supersample / 2;
  const float bottom = static_cast<float>(moment.size.height) / supersample;
  const Sides sides =
      backing.pixels.value_or(Sides{middle - 65, bottom - 100, middle + 67, bottom - 36});

  const Projection projection(camera, moment.size);
  const auto corner = [&](float x, float y) {
    return projection.unproject(Vec2{x, y} * supersample, 1000 * distance_unit(camera));
  };
  MeshData data;
  data.positions = {corner(sides.left, sides.top), corner(sides.right, sides.top),
                    corner(sides.right, sides.bottom), corner(sides.left, sides.bottom)};
  data.vertex_uv[0] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  data.indices = {0, 1, 2, 3};
  data.polygons = {{.count = 4}};
  data.groups[0].material.first = {.texture = backing.texture ? backing.texture : backing_texture(),
                                   .lit = false,
                                   .blend = blend::alpha,
                                   .address = {Address::clamp},
                                   .tint = {0, 0, 0, 0.75F}};
  return {.name = "backing",
          .levels = {{Mesh::create(std::move(data))}},
          .position = camera.position,
          .orientation = camera.orientation,
          .flags = {.no_cull = true, .always_drawn = true}};
}

}  // namespace

void submit_cockpit(ModelInstance& cockpit, Scene& scene, const Moment& moment,
                    const std::optional<Backing>& backing) {
  const FloatEnvironment environment;
  const Camera& camera = scene.camera;
  if (backing) scene.add(backing_plate(*backing, scene, moment), Layer::overlay);

  const Model& model = cockpit.model();
  const Place place = within({camera.position, camera.orientation}, cockpit.place);
  const PosedParts posed(cockpit);
  const std::vector<Place> places = posed.places(place, cockpit.scale);
  for (std::size_t i = std::min(cockpit_parts, places.size()); i-- > 0;) {
    const Part& part = posed.parts()[i];
    if (cockpit.parts()[i].hidden || part.levels.empty()) continue;
    MeshObject object = part_object(part, {}, places[i], cockpit.scale);
    object.name = (cockpit.name.empty() ? "cockpit" : cockpit.name) + "/" + part_name(part, i);
    object.color = with_alpha(cockpit.color, 1);
    object.light_mask = cockpit_light_mask;
    object.flags.baked_colors = cockpit.shown.lights && model.data().bake_lights;
    object.flags.always_drawn = true;
    scene.add(std::move(object), Layer::overlay);
  }
}

}  // namespace touchstone
