#include "model/backdrop/sun.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "model/placing.hpp"

namespace touchstone {
namespace {

constexpr float sun_distance = 1000;
constexpr float visibility_limit = 10;

struct SunSprite {
  std::string name;
  TextureRef texture;
  float magnification;
  float gray;
  float bias = 0;
};

// A texel of the sun's sprites is one pixel where the focal length is this many pixels.
constexpr float focal_length_in_texels = 768;

// `seen` is in the camera's frame. The size on the screen is the same at any depth.
SpriteSet place(SunSprite sprite, Vec3 seen, const Camera& camera) {
  const Size texels = sprite.texture->size();
  const Vec2 half_size = Vec2{static_cast<float>(texels.width), static_cast<float>(texels.height)} *
                         (sprite.magnification * std::abs(seen.z) / focal_length_in_texels);
  return {.name = std::move(sprite.name),
          .position = camera.position,
          .material = {.first = {.texture = std::move(sprite.texture),
                                 .blend = blend::add,
                                 .address = {Address::clamp}}},
          .sprites = {{.offset = camera.orientation * seen,
                       .half_size = half_size,
                       .bias = sprite.bias,
                       .color = {sprite.gray, sprite.gray, sprite.gray, 1}}}};
}

}  // namespace

Sun::Sun(Vec3 direction, const BackdropImages& images, bool flares)
    : direction_(direction),
      core_(images.core),
      halo_(images.halo),
      rays_(images.rays),
      flare_textures_(images.flares),
      flares_(flares) {}

void Sun::submit(Scene& scene, Size size, float visibility) {
  const Camera& camera = scene.camera;
  const auto supersample = static_cast<float>(scene.supersample);
  const Vec3 seen =
      transpose(camera.orientation) * (direction_ * (sun_distance * distance_unit(camera)));
  const auto add = [&](SunSprite sprite) {
    scene.add(place(std::move(sprite), seen, camera), Layer::background);
  };
  scene.sun.reset();
  if (seen.z != 0) {
    const Vec2 view{seen.x / seen.z, seen.y / seen.z};
    const float shown = visibility / supersample;
    glare_ = (0.5F + 0.05F * shown) * (1 - std::min(1.0F, length({view.x, view.y, 0})));
    if (glare_ > 0) halo_gray_ = glare_ < 0.8F ? 0.15F * glare_ + 0.1F : 0.3F * glare_;

    if (shown > 0.5F) add({"sun halo", halo_, 2, halo_gray_});
    if (glare_ > 0) add({"sun rays", rays_, 2, std::min(2 * glare_, 1.0F)});
    if (glare_ > 0 && flares_) add_flares(scene, seen);

    const Vec2 point = Projection(camera, size).to_screen(view);
    if (seen.z > 0 && is_finite(point)) {
      scene.sun = {point, visibility_limit * supersample};
    }
  }
  add({"sun core", core_, 0.5F, 1});
}

void Sun::add_flares(Scene& scene, Vec3 seen) const {
  struct Ghost {
    float along;  // From the middle of the screen, at 0, to the sun, at 1.
    std::size_t texture;
  };
  constexpr std::array<Ghost, 6> ghosts{
      {{0.5F, 1}, {0.33F, 0}, {0.2F, 2}, {-0.2F, 1}, {-0.6F, 2}, {-0.5F, 3}}};
  for (const Ghost ghost : ghosts) {
    scene.add(place({"lens flare", flare_textures_.at(ghost.texture), 1, glare_, scene.camera.near},
                    {ghost.along * seen.x, ghost.along * seen.y, seen.z}, scene.camera),
              Layer::overlay);
  }
}

}  // namespace touchstone
