// Where the texels of a picture, target or stack lie in memory.
#pragma once

#include <functional>
#include <vector>

#include "program/textures/texel_value.hpp"
#include "touchstone/texture.hpp"

namespace touchstone::program {

/// Gives the texels of a level of a target, laid out as those of Texels. Each further sample has
/// such a plane of its own, right after the one before. They must not move while they are in use.
using TargetWords = std::function<const Word*(const TextureRef& target, int level)>;

struct TextureView {
  struct Level {
    Size size;
    int layers = 1;
    int first_plane = 0;
  };

  TextureView() = default;
  /// `parts` is asked for pictures too, and gives null for one whose own texels will do.
  TextureView(const TextureRef& texture, const TargetWords& parts);

  TexelFormat format = TexelFormat::rgba8;
  TextureShape shape = TextureShape::plane;
  int samples = 1;
  std::vector<Level> levels;
  std::vector<const Word*> planes;  ///< Each level's layers, or its samples.
};

/// The filter that a texture gets: an integer is never mixed with another.
Filter effective_filter(const TextureView& texture, const Sampling& sampling);

/// The bits of the four channels that Address::border gives.
FourWords border_channels(TexelFormat format, const Sampling& sampling);

}  // namespace touchstone::program
