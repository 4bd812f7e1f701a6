// Puts the backdrop together from its settings, and submits it in order.
#include "touchstone/backdrop.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "core/float_environment.hpp"
#include "model/backdrop/sky_images.hpp"
#include "model/backdrop/sky_shapes.hpp"
#include "model/backdrop/sun.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

constexpr Vec3 default_sun{1, -0.5F, 0.2F};
constexpr Vec3 default_fill{-1, 0.5F, 0};
constexpr Mat3 default_nebula_aim{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}};
constexpr int small_nebula = 5;

Rgb fill_color(std::optional<int> nebula) {
  constexpr std::array<Rgb, nebula_count> presets{{{0.24F, 0.5F, 1},
                                                   {0, 1, 0.8F},
                                                   {0.33F, 0.46F, 1},
                                                   {0.74F, 1, 0.32F},
                                                   {0, 0.75F, 1},
                                                   {0.92F, 0.66F, 0.33F},
                                                   {0, 1, 1}}};
  return nebula ? presets.at(*nebula) : Rgb{0, 0.5F, 1};
}

void check_image(std::string_view name, const Image& image, Size size) {
  if (image.empty() || image.size() == size) return;
  throw Error(fmt::format("expected a {} image of {}x{}, found {}x{}", name, size.width,
                          size.height, image.width(), image.height()));
}

void check(const BackdropSettings& settings) {
  if (settings.nebula && (*settings.nebula < 0 || *settings.nebula >= nebula_count)) {
    throw Error(fmt::format("expected a nebula from 0 to {}, found {}", nebula_count - 1,
                            *settings.nebula));
  }
  check_image("dome", settings.images.dome, dome_image_size);
  check_image("star", settings.images.stars, star_map_size);
}

Vec3 sun_direction(const BackdropSettings& settings) {
  return unit(settings.sun_aim ? -settings.sun_aim->z : default_sun);
}

std::vector<Light> default_lights(const BackdropSettings& settings) {
  const Vec3 fill = unit(settings.nebula_aim ? settings.nebula_aim->z : default_fill);
  struct Trio {
    std::uint32_t first_mask;
    float fill;
    float ambient;
  };
  std::vector<Light> lights;
  for (const Trio trio : {Trio{0x01, 1, 0.04F}, Trio{0x08, 0.7F, 0.09F}}) {
    lights.push_back({.kind = LightKind::directional,
                      .toward = sun_direction(settings),
                      .color = {1, 1, 0.8F},
                      .mask = trio.first_mask});
    lights.push_back({.kind = LightKind::directional,
                      .toward = fill,
                      .color = fill_color(settings.nebula),
                      .intensity = trio.fill,
                      .mask = trio.first_mask << 1,
                      .casts_shadows = false});
    lights.push_back(
        {.color = {trio.ambient, trio.ambient, trio.ambient}, .mask = trio.first_mask << 2});
  }
  return lights;
}

MeshObject make_dome(const BackdropSettings& settings) {
  const Image& given = settings.images.dome;
  MeshObject dome = dome_object(
      given.empty() ? dome_image(unit(default_sun), fill_color(settings.nebula), settings.seed)
                    : given);
  if (settings.sun_aim) dome.orientation = *settings.sun_aim * transpose(look(default_sun)) * -1;
  return dome;
}

MeshObject make_nebula(const BackdropSettings& settings) {
  const int preset = *settings.nebula;
  const TextureRef& given = settings.images.nebula;
  MeshObject nebula = nebula_object(given ? given : nebula_texture(preset, settings.seed),
                                    preset == small_nebula ? 36 : 45);
  nebula.orientation = settings.nebula_aim.value_or(default_nebula_aim);
  return nebula;
}

}  // namespace

struct Backdrop::Contents {
  std::vector<Light> lights;
  std::vector<StarField> fields;  // The sky's, then the dust.
  std::optional<Sun> sun;
  std::vector<MeshObject> shells;  // The dome, then the nebula.
  float sun_visibility = 0;
  // The fields as last submitted: drawing them noted where their next streaks start.
  std::vector<std::shared_ptr<const StarField>> submitted;

  void submit_fields(Scene& scene) {
    submitted.resize(fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const auto field = std::make_shared<StarField>(fields[i]);
      if (submitted[i]) field->seen = submitted[i]->seen;
      scene.add(field, Layer::background);
      submitted[i] = field;
    }
  }
};

Backdrop::Backdrop(const BackdropSettings& settings) : contents_(std::make_unique<Contents>()) {
  const FloatEnvironment environment;
  check(settings);
  if (settings.lights) contents_->lights = default_lights(settings);
  if (settings.stars) {
    const Image& given = settings.images.stars;
    contents_->fields = star_fields(given.empty() ? star_map(settings.seed) : given);
  }
  if (settings.dust) contents_->fields.push_back(dust_field(Random(settings.seed)));
  if (settings.sun) {
    contents_->sun.emplace(sun_direction(settings),
                           with_sun_textures(settings.images, settings.seed), settings.flares);
  }
  if (settings.dome) contents_->shells.push_back(make_dome(settings));
  if (settings.nebula) contents_->shells.push_back(make_nebula(settings));
}

Backdrop::Backdrop(Backdrop&& other) noexcept = default;
Backdrop& Backdrop::operator=(Backdrop&& other) noexcept = default;
Backdrop::~Backdrop() = default;

void Backdrop::submit(Scene& scene, Size size) {
  const FloatEnvironment environment;
  if (scene.camera.orthographic) {
    throw Error(
        "the backdrop needs a camera in perspective: an orthographic one sees a single point of "
        "the sky");
  }
  scene.lights.insert(scene.lights.end(), contents_->lights.begin(), contents_->lights.end());
  contents_->submit_fields(scene);
  if (contents_->sun) contents_->sun->submit(scene, size, contents_->sun_visibility);
  for (const MeshObject& shell : contents_->shells) {
    MeshObject& object = scene.add(shell, Layer::background);
    object.position = scene.camera.position;
    object.scale = distance_unit(scene.camera);
  }
}

void Backdrop::set_sun_visibility(float frame_pixels) { contents_->sun_visibility = frame_pixels; }

void Backdrop::cut() { contents_->submitted.clear(); }

float Backdrop::glare() const { return contents_->sun ? contents_->sun->glare() : 0; }

}  // namespace touchstone
