// Where the texels of a picture, target or stack lie in memory.
#pragma once

#include <functional>
#include <vector>

#include "program/interface.hpp"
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
  TextureView(const TextureRef& texture, const TargetWords& targets);

  TexelFormat format = TexelFormat::rgba8;
  TextureShape shape = TextureShape::plane;
  int samples = 1;
  std::vector<Level> levels;
  std::vector<const Word*> planes;  ///< Each level's layers, or its samples.
};

}  // namespace touchstone::program
