// Textures that are worked out from a material's pictures, where a pass has no setting for what the
// material asks: an alpha from another picture, a glow past 1, metal from a specular color.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "touchstone/space.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

using Linear = std::array<float, 3>;  ///< A color in linear light.

/// The base color and metalness that come nearest to a diffuse and a specular color.
struct Metal {
  Linear color{};
  float metalness = 0;  ///< At 0, `color` is the diffuse color.
};
Metal metal_of(const Linear& diffuse, const Linear& specular);

/// The alpha that stands for a surface of which `share` lets light through.
float glass_alpha(float share);

/// How one texture is made. Equal recipes make equal textures.
struct Repainting {
  enum class Target : std::uint8_t { color, emission, normals, maps };
  /// `own` is the loaded texture of the target, unless that is the color.
  enum Source : std::uint8_t { own, color, specular, metalness, transmission, opacity };

  /// As in SpecularGloss.
  struct Gloss {
    Linear diffuse{};
    Linear specular{};
    float glossiness = 1;
    auto operator<=>(const Gloss&) const = default;
  };
  /// As in Transmission.
  struct Glass {
    float share = 0;
    float metalness = 0;
    float alpha = 1;  ///< Multiplies the color's alpha.
    /// The surface is then whole where that alpha reaches this, from 0 to 256, and else cut out.
    std::optional<int> cutoff{};
    auto operator<=>(const Glass&) const = default;
  };

  Target target = Target::color;
  Mips mips = Mips::linear_light;
  std::array<TextureRef, 6> sources{};  ///< By Source. One that is null is white.
  bool opacity_has_alpha = false;
  std::optional<Gloss> gloss{};
  std::optional<Glass> glass{};
  std::optional<Linear> gain{};  ///< Of the emission.
  float normal_scale = 1;
  float occlusion_strength = 1;

  auto operator<=>(const Repainting&) const = default;

  /// That of its largest source. The others are stretched to it, by their nearest texels.
  [[nodiscard]] Size size() const;
  /// Whether its `gloss` makes any texel metal.
  [[nodiscard]] bool has_metal() const;
  [[nodiscard]] TextureRef paint() const;
};

}  // namespace touchstone
