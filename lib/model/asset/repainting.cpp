#include "model/asset/repainting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/portable_math.hpp"
#include "core/vector_math.hpp"
#include "model/asset/asset_material.hpp"
#include "model/painting.hpp"

namespace touchstone {
namespace {

using enum Repainting::Source;
using PaintedTexels = std::array<Rgba8, 6>;  // By source.

// Glass, water and plastics mirror less than this head on, and metals far more.
constexpr float brightest_dielectric = 0.08F;

float share_of(std::uint8_t sample) { return static_cast<float>(sample) / 255; }
std::uint8_t sample_of(float share) {
  return static_cast<std::uint8_t>((static_cast<int>(fraction(share) * 510) + 1) / 2);
}

Linear decoded(Rgba8 texel, const Linear& factor) {
  static const auto table = [] {
    std::array<float, 256> values{};
    for (int i = 0; i < 256; ++i) values[i] = static_cast<float>(portable::srgb_decode(i / 255.0));
    return values;
  }();
  return {table[texel.r] * factor[0], table[texel.g] * factor[1], table[texel.b] * factor[2]};
}

Rgba8 encoded(const Linear& linear) {
  constexpr int steps = 16384;  // Five to the darkest level.
  static const auto table = [] {
    std::array<std::uint8_t, steps + 1> samples{};
    for (int i = 0; i <= steps; ++i) {
      samples[i] = sample_of(static_cast<float>(portable::srgb_encode(i / double{steps})));
    }
    return samples;
  }();
  const auto sample = [&](int i) {
    return table[(static_cast<int>(fraction(linear[i]) * (2 * steps)) + 1) / 2];
  };
  return {sample(0), sample(1), sample(2), 255};
}

Metal metal_at(const Repainting::Gloss& gloss, const PaintedTexels& texels) {
  return metal_of(decoded(texels[color], gloss.diffuse), decoded(texels[specular], gloss.specular));
}

std::uint8_t alpha_at(const Repainting& recipe, const PaintedTexels& texels) {
  const Rgba8 mask = texels[opacity];
  std::uint8_t alpha = texels[color].a;
  if (recipe.sources[opacity]) {
    alpha = recipe.opacity_has_alpha ? mask.a : std::max({mask.r, mask.g, mask.b});
  }
  if (!recipe.glass) return alpha;
  const Repainting::Glass& glass = *recipe.glass;
  float cover = share_of(alpha) * glass.alpha;
  if (glass.cutoff) cover = sample_of(cover) >= *glass.cutoff ? 1 : 0;
  const float metal = glass.metalness * share_of(texels[metalness].b);
  return sample_of(cover *
                   glass_alpha(glass.share * share_of(texels[transmission].r) * (1 - metal)));
}

Rgba8 scaled_normal(Rgba8 texel, float scale) {
  const float x = 2 * share_of(texel.r) - 1;
  const float y = 2 * share_of(texel.g) - 1;
  const Vec3 normal = unit({x * scale, y * scale, std::sqrt(fraction(1 - x * x - y * y))});
  const auto sample = [](float component) { return sample_of(component / 2 + 0.5F); };
  return {sample(normal.x), sample(normal.y), sample(normal.z), texel.a};
}

// Occlusion, roughness, metalness and the mean length of the normals, which a smaller scale raises.
Rgba8 maps_at(const Repainting& recipe, const PaintedTexels& texels) {
  Rgba8 texel = texels[own];
  texel.r = sample_of(mix(1.0F, share_of(texel.r), recipe.occlusion_strength));
  texel.a =
      sample_of(mix(1.0F, share_of(texel.a), fraction(recipe.normal_scale * recipe.normal_scale)));
  if (recipe.gloss) {
    texel.g = sample_of(1 - recipe.gloss->glossiness * share_of(texels[specular].a));
    texel.b = sample_of(metal_at(*recipe.gloss, texels).metalness);
  }
  return texel;
}

Rgba8 texel_at(const Repainting& recipe, const PaintedTexels& texels) {
  Rgba8 texel = texels[own];
  switch (recipe.target) {
    case Repainting::Target::normals:
      return scaled_normal(texel, recipe.normal_scale);
    case Repainting::Target::maps:
      return maps_at(recipe, texels);
    case Repainting::Target::color:
      texel = recipe.gloss ? encoded(metal_at(*recipe.gloss, texels).color) : texels[color];
      break;
    case Repainting::Target::emission:
      if (recipe.gain) texel = encoded(decoded(texel, *recipe.gain));
      break;
  }
  texel.a = alpha_at(recipe, texels);
  return texel;
}

// Calls `visit` with the sources' texels at each texel of the result, row by row, while it returns
// true. Returns whether it always did.
template <typename Visit>
bool for_each_texel(const Repainting& recipe, Visit visit) {
  const Size size = recipe.size();
  std::vector<PaintedTexels> row(size.width);
  for (PaintedTexels& texels : row) texels.fill(opaque_white);
  for (int y = 0; y < size.height; ++y) {
    for (std::size_t source = 0; source < recipe.sources.size(); ++source) {
      if (!recipe.sources[source]) continue;
      const Image& image = recipe.sources[source]->levels().front();
      const std::span<const Rgba8> from = image.row(y * image.height() / size.height);
      const bool stretched = image.width() != size.width;
      for (int x = 0; x < size.width; ++x) {
        row[x][source] = from[stretched ? x * image.width() / size.width : x];
      }
    }
    if (!std::ranges::all_of(row, visit)) return false;
  }
  return true;
}

// The levels of normals and maps are more than means of their texels, so each is changed by itself.
TextureRef repaint_levels(const Repainting& recipe) {
  const std::span<const Image> loaded = recipe.sources[own]->levels();
  std::vector<Image> levels(loaded.begin(), loaded.end());
  for (Image& level : levels) {
    for (Rgba8& texel : level.pixels()) texel = texel_at(recipe, {texel});
  }
  return Texture::from_levels(std::move(levels));
}

}  // namespace

Metal metal_of(const Linear& diffuse, const Linear& specular) {
  const float mirrored = std::ranges::max(specular);
  if (mirrored <= brightest_dielectric) return {diffuse};
  // It is metal where it mirrors more than a dielectric can, and more than it scatters.
  const float scattered = std::ranges::max(diffuse) * (1 - mirrored);
  Metal metal{.metalness =
                  painting::ramp(brightest_dielectric, 2 * brightest_dielectric, mirrored) *
                  painting::ramp(0.25F, 0.75F, mirrored / (mirrored + scattered))};
  for (std::size_t i = 0; i < diffuse.size(); ++i) {
    metal.color[i] = mix(diffuse[i], diffuse[i] * (1 - mirrored) + specular[i], metal.metalness);
  }
  return metal;
}

float glass_alpha(float share) {
  constexpr float clear_glass = 0.35F;  // How much of its color still shows.
  return mix(1.0F, clear_glass, share);
}

Size Repainting::size() const {
  Size largest{1, 1};
  for (const TextureRef& source : sources) {
    if (source && source->size().area() >= largest.area()) largest = source->size();
  }
  return largest;
}

bool Repainting::has_metal() const {
  return gloss && std::ranges::max(gloss->specular) > brightest_dielectric &&
         !for_each_texel(*this, [&](const PaintedTexels& texels) {
           return metal_at(*gloss, texels).metalness == 0;
         });
}

TextureRef Repainting::paint() const {
  if (target == Target::normals || (target == Target::maps && !gloss)) return repaint_levels(*this);
  Image image = Image::uninitialized(size());
  auto texel = image.pixels().begin();
  for_each_texel(*this, [&](const PaintedTexels& texels) {
    *texel++ = texel_at(*this, texels);
    return true;
  });
  return Texture::create(std::move(image), mips);
}

}  // namespace touchstone
