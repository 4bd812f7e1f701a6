// A material as a model file gives it, with pictures that have yet to be loaded.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "touchstone/material.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

/// A pass whose texture has yet to be loaded.
struct AssetPass {
  Pass pass{};
  std::optional<PictureFile> picture{};
  bool mipmapped = true;
};

/// A surface that is given by what it scatters and what it mirrors, in linear light. The surface's
/// picture multiplies `diffuse`.
struct SpecularGloss {
  Rgb diffuse{1, 1, 1};
  Rgb specular{1, 1, 1};
  float glossiness = 1;
  std::optional<PictureFile> picture{};  ///< Multiplies `specular`; its alpha, `glossiness`.
};

/// How much light passes through the surface, where it is not metal.
struct Transmission {
  float share = 0;
  std::optional<PictureFile> picture{};            ///< Its red multiplies the share.
  std::optional<PictureFile> metalness_picture{};  ///< Its blue multiplies the metalness.
};

/// All but the emission share the surface's coordinates.
struct AssetMaterial {
  std::string name{};  ///< For messages.
  AssetPass surface{};
  /// Replaces the alpha of the surface's picture: by its own if it has any, else by its brightness.
  std::optional<PictureFile> opacity{};
  std::optional<AssetPass> emission{};
  bool emission_aligned = true;  ///< Whether its coordinates are the surface's.
  /// In linear light. It multiplies the emission's picture by more than a tint can.
  std::optional<Rgb> emission_gain{};
  TextureFiles maps{};                ///< For the enhanced look. Its `color` is not read.
  std::optional<PictureFile> bump{};  ///< Normals or heights, in place of the maps' `normal`.
  float normal_scale = 1;             ///< Multiplies the slopes of the normal map.
  float occlusion_strength = 1;       ///< At 0 the occlusion map darkens nothing.
  std::optional<Color> sheen{};       ///< Added where light falls, unless there is emission.
  float roughness = 1;
  float metalness = 0;
  std::optional<SpecularGloss> specular_gloss{};
  Transmission transmission{};
};

/// `value` held to 0..1; NaN gives 0.
template <typename Number>
float fraction(Number value) {
  return value > 0 ? static_cast<float>(std::min<Number>(value, 1)) : 0;
}

/// A linear color, encoded; alpha is only held to 0..1.
Color encode_color(Color linear);

inline bool uses_alpha(const Pass& pass) { return pass.blend != blend::off || pass.alpha_test; }

}  // namespace touchstone
