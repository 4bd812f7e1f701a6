#include "model/instance/effect_images.hpp"

#include <array>
#include <cmath>
#include <mutex>

#include "core/portable_math.hpp"
#include "model/painting.hpp"

namespace touchstone {
namespace {

using namespace painting;

Color gray(float value) { return {value, value, value, 1}; }

TextureRef painted(Size size, const std::function<Color(Vec2)>& shade) {
  return Texture::create(paint(size, shade));
}

// Every channel of `hue` is above 0, so that the hottest light turns white.
PlumeTextures paint_plume(Rgb hue, float diamonds) {
  const auto nozzle = [&](Vec2 point) {
    const float r = radius_of(point);
    return with_alpha(expose(hue * (5 * bell(r, 0.3F) * ramp(0.9F, 0.45F, r))), 1);
  };
  const auto blade = [&](Vec2 point) {
    const float along = (1 - point.y) / 2;
    const float pulse = 1 + diamonds * static_cast<float>(portable::cos(44.0 * along));
    const float taper = 1 - 0.7F * along;
    const float core = 2.7F * pulse * bell(point.x, 0.17F * taper) * bell(along, 0.22F);
    const float sheath = 0.42F * bell(point.x, 0.45F) * square(1 - along);
    const float border = ramp(0.9F, 0.5F, std::abs(point.x)) * ramp(0.96F, 0.6F, along);
    return with_alpha(expose(hue * ((core + sheath) * border)), 1);
  };
  return {painted({64, 64}, nozzle), painted({64, 128}, blade)};
}

PlumeTextures prefer(const PlumeTextures& given, const PlumeTextures& built_in) {
  return {given.nozzle ? given.nozzle : built_in.nozzle,
          given.blade ? given.blade : built_in.blade};
}

}  // namespace

PlumeTextures glow_textures(const EffectTextures& given, int id) {
  constexpr std::array<Rgb, glow_count> hues{{{0.14F, 0.42F, 1},
                                              {1, 0.36F, 0.1F},
                                              {0.14F, 1, 0.3F},
                                              {1, 0.13F, 0.1F},
                                              {0.55F, 0.18F, 1},
                                              {0.12F, 0.85F, 1},
                                              {1, 0.75F, 0.3F}}};
  static std::array<std::once_flag, glow_count> once;
  static std::array<PlumeTextures, glow_count> built_in;
  const std::size_t index = std::clamp(id, 1, glow_count) - 1;
  std::call_once(once.at(index), [&] { built_in.at(index) = paint_plume(hues.at(index), 0.3F); });
  return prefer(given.glows.at(index), built_in.at(index));
}

PlumeTextures flash_textures(const EffectTextures& given) {
  static const PlumeTextures built_in = paint_plume({1.3F, 0.6F, 0.18F}, 0.6F);
  return prefer(given.flash, built_in);
}

TextureRef flare_texture(const EffectTextures& given) {
  static const TextureRef built_in = painted({64, 64}, [](Vec2 point) {
    const float r = radius_of(point);
    const float spikes = bell(point.x, 0.025F) + bell(point.y, 0.025F);
    return gray((bell(r, 0.12F) + 0.45F * bell(r, 0.35F) + 0.35F * spikes * (1 - r)) *
                ramp(0.95F, 0.4F, r));
  });
  return given.flare ? given.flare : built_in;
}

TextureRef lamp_texture(const EffectTextures& given) {
  static const TextureRef built_in =
      painted({32, 32}, [](Vec2 point) { return gray(ramp(0.95F, 0.35F, radius_of(point))); });
  return given.lamp ? given.lamp : built_in;
}

// It is sphere-mapped, so its rim lights a hull's outline.
TextureRef shimmer_texture(const EffectTextures& given) {
  static const TextureRef built_in = [] {
    const Clouds clouds(7);
    return painted({128, 128}, [&](Vec2 point) {
      const float ripples = bell(clouds.at(point * 0.3F), 0.12F);
      return gray(0.08F + 0.35F * ripples + 0.75F * ramp(0.6F, 1, radius_of(point)));
    });
  }();
  return given.shimmer ? given.shimmer : built_in;
}

TextureRef backing_texture() {
  static const TextureRef built_in = painted({64, 32}, [](Vec2 point) {
    const Vec2 past_corner{std::max(2 * std::abs(point.x) - 1.6F, 0.0F),
                           std::max(std::abs(point.y) - 0.6F, 0.0F)};
    return Color{1, 1, 1, ramp(0.4F, 0.25F, radius_of(past_corner))};
  });
  return built_in;
}

// The ring's colors fade outward; this fades it inward too, so that it has no hard edge.
TextureRef haze_texture() {
  static const TextureRef built_in =
      painted({1, 64}, [](Vec2 point) { return gray(ramp(1, -0.3F, point.y)); });
  return built_in;
}

}  // namespace touchstone
