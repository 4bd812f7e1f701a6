#include "model/backdrop/sky_images.hpp"

#include <array>
#include <cmath>

#include "core/portable_math.hpp"
#include "model/backdrop/sky_shapes.hpp"
#include "model/painting.hpp"
#include "touchstone/random.hpp"

namespace touchstone {
namespace {

using namespace painting;

constexpr Size nebula_size{1024, 1024};

// `point` scaled, turned and moved, so that one tile of noise serves as many.
Vec2 layer(Vec2 point, float frequency, float shift) {
  return Vec2{0.8F * point.x - 0.6F * point.y, 0.6F * point.x + 0.8F * point.y} * frequency +
         Vec2{shift, 1.7F * shift};
}

struct NebulaPalette {
  Rgb gas;
  Rgb fringe;
  Rgb heart;
};

constexpr std::array<NebulaPalette, nebula_count> nebula_palettes{
    {{{0.08F, 0.3F, 1}, {0.62F, 0.1F, 0.62F}, {0.55F, 0.95F, 1}},
     {{0.02F, 0.7F, 0.58F}, {0.08F, 0.2F, 0.7F}, {0.8F, 1, 0.7F}},
     {{0.24F, 0.24F, 1}, {0.85F, 0.14F, 0.42F}, {1, 0.72F, 0.7F}},
     {{0.42F, 0.68F, 0.14F}, {0.6F, 0.24F, 0.06F}, {1, 1, 0.6F}},
     {{0.02F, 0.5F, 0.9F}, {0.85F, 0.3F, 0.12F}, {0.75F, 1, 1}},
     {{0.9F, 0.42F, 0.12F}, {0.6F, 0.08F, 0.2F}, {1, 0.9F, 0.6F}},
     {{0.02F, 0.7F, 0.8F}, {0.36F, 0.14F, 0.8F}, {0.8F, 1, 1}}}};

Rgb nebula_light(Vec2 point, const Clouds& clouds, const NebulaPalette& palette) {
  const Vec2 drift{clouds.at(layer(point, 0.21F, 0.13F)), clouds.at(layer(point, 0.21F, 0.57F))};
  const Vec2 warped = point + drift * 0.09F;
  const float billows = clouds.at(warped * 0.33F);
  const float wisps = clouds.at(layer(warped, 0.9F, 0.31F));
  const float grain = clouds.at(point * 2.3F + drift * 0.05F);
  const float filaments = square(saturate(1 - 1.6F * std::abs(wisps + 0.35F * grain)));

  // The cloud lies along a slanting band, and thins out from the middle.
  const float off_band = 0.9F * warped.x - 0.42F * warped.y;
  const float r = radius_of(point);
  const float body = bell(off_band + 0.2F * billows, 0.26F) * bell(r, 0.6F);
  const float gas =
      body *
      square(saturate(0.52F + 0.34F * billows + 0.15F * wisps + 0.12F * grain + 0.14F * filaments));
  const float fringe =
      bell(off_band + 0.3F + 0.3F * drift.x, 0.22F) * bell(r, 0.75F) *
      square(saturate(0.45F + 0.2F * wisps - 0.25F * billows + 0.1F * grain + 0.16F * filaments));

  // Dust lies in front, and the gas lights its edges.
  const float lane = clouds.at(layer(warped, 0.4F, 0.83F)) + 0.33F * wisps + 0.17F * grain +
                     0.5F * bell(off_band - 0.08F, 0.12F);
  const float dust = 0.35F * ramp(0.15F, 0.45F, lane) + 0.65F * ramp(-0.1F, 0.95F, lane);
  const float rim = bell(lane - 0.2F, 0.09F) * gas;

  const Rgb light = palette.gas * (1.5F * gas + 0.07F * bell(r, 0.6F)) +
                    palette.fringe * (1.3F * fringe) +
                    palette.heart * (2.6F * square(gas) + 0.6F * rim);
  const Rgb veil{1 - 0.78F * dust, 1 - 0.9F * dust, 1 - 0.87F * dust};
  const float border = ramp(1, 0.6F, std::abs(point.x)) * ramp(1, 0.6F, std::abs(point.y));
  return Rgb{light.r * veil.r, light.g * veil.g, light.b * veil.b} * border;
}

// `light` is exposed, and fades out before the border.
TextureRef round_sprite(int side, const std::function<Rgb(Vec2, float)>& light) {
  const auto shade = [&](Vec2 point) {
    const float r = radius_of(point);
    return with_alpha(expose(light(point, r)) * ramp(1, 0.7F, r), 1);
  };
  return Texture::create(paint({side, side}, shade, true));
}

TextureRef sun_rays(std::uint32_t seed) {
  const Clouds clouds(seed);
  return round_sprite(256, [&](Vec2 point, float r) {
    const float streaks = square(saturate(0.5F + 0.55F * clouds.at(point * (0.42F / r))));
    const Vec2 turned = layer(point, 1, 0);
    const float spikes = bell(turned.x, 0.006F) + bell(turned.y, 0.006F);
    const float corona = 1.4F * bell(r, 0.05F) + 0.3F * bell(r, 0.12F);
    return Rgb{1, 0.62F, 0.34F} *
           (corona + (0.6F * streaks + 0.55F * spikes) * bell(r, 0.17F) * ramp(0.02F, 0.13F, r));
  });
}

TextureRef lens_flare(std::size_t index) {
  const auto hexagon = [](Vec2 point) {
    return std::max(std::abs(point.y), 0.866F * std::abs(point.x) + 0.5F * std::abs(point.y));
  };
  const auto aperture = [&](Vec2 point) {
    return ramp(0.68F, 0.56F, hexagon(point)) * (0.6F + 0.4F * ramp(0.2F, 0.6F, hexagon(point)));
  };
  switch (index) {
    case 0:
      return round_sprite(24, [](Vec2, float r) { return Rgb{0.4F, 0.3F, 0.12F} * bell(r, 0.3F); });
    case 1:
      return round_sprite(48, [&](Vec2 p, float) { return Rgb{0.2F, 0.13F, 0.05F} * aperture(p); });
    case 2:
      return round_sprite(80, [&](Vec2 p, float) {
        return Rgb{0.04F, 0.11F, 0.13F} * aperture(p);
      });
    default:
      return round_sprite(160, [](Vec2, float r) {
        const auto band = [&](float at) { return 0.05F * bell(r - at, 0.035F); };
        return Rgb{band(0.72F), band(0.68F), band(0.64F)};
      });
  }
}

}  // namespace

Image dome_image(Vec3 sun, Rgb tint, std::uint32_t seed) {
  Random random(seed);
  const Vec3 bright_side = unit(Vec3{-1, random.fraction() - 0.5F, random.fraction() - 0.5F});
  const Rgb wash = between(tint, {0.3F, 0.3F, 1}, 0.5F);
  const auto shade = [&](Vec2 point) {
    const Vec3 direction = dome_direction((point.x + 1) / 2, (point.y + 1) / 2);
    const Rgb light = wash * (0.05F + 0.04F * ramp(0, 1, dot(direction, bright_side))) +
                      Rgb{0.04F, 0.01F, 0.02F} * ramp(0.4F, 1, dot(direction, sun));
    return with_alpha(light * ramp(0.98F, 0.1F, std::abs(point.y)), 1);
  };
  return paint(dome_image_size, shade);
}

Image star_map(std::uint32_t seed) {
  Image map(star_map_size, opaque_black);
  Random random(seed);
  for (int i = 0; i < 14000; ++i) {
    const int x = random.next() % map.width();
    const int y = random.next() % map.height();
    const float magnitude = square(square(random.fraction()));
    const Rgb hue = between({1, 0.82F, 0.65F}, {0.72F, 0.85F, 1}, random.fraction());
    // Fields overlap toward the poles, so they hold fewer stars there.
    const int row = y / star_field_side;
    if (random.fraction() > portable::sin_cos_degrees(9 + 18 * row).sin) continue;
    const Rgb color = between(hue, {1, 1, 1}, magnitude) * (35 + 220 * magnitude);
    map.at(x, y) = {static_cast<std::uint8_t>(color.r), static_cast<std::uint8_t>(color.g),
                    static_cast<std::uint8_t>(color.b), 255};
  }
  return map;
}

TextureRef nebula_texture(int preset, std::uint32_t seed) {
  const Clouds clouds(seed * nebula_count + static_cast<std::uint32_t>(preset));
  const NebulaPalette& palette = nebula_palettes.at(preset);
  const auto shade = [&](Vec2 point) {
    return with_alpha(expose(nebula_light(point, clouds, palette)), 1);
  };
  return Texture::create(paint(nebula_size, shade, true));
}

BackdropImages with_sun_textures(BackdropImages images, std::uint32_t seed) {
  if (!images.core) {
    images.core = round_sprite(128, [](Vec2, float r) {
      return Rgb{1, 0.72F, 0.36F} * (14 * bell(r, 0.13F) + 0.7F * bell(r, 0.4F));
    });
  }
  if (!images.halo) {
    images.halo = round_sprite(256, [](Vec2, float r) {
      return Rgb{1, 0.5F, 0.2F} * (4 * bell(r, 0.16F)) +
             Rgb{1, 0.3F, 0.45F} * (0.7F * bell(r, 0.4F));
    });
  }
  if (!images.rays) images.rays = sun_rays(seed);
  for (std::size_t i = 0; i < images.flares.size(); ++i) {
    if (!images.flares.at(i)) images.flares.at(i) = lens_flare(i);
  }
  return images;
}

}  // namespace touchstone
