// The fixed function of texture units: their enables, environments and generated coordinates.
#pragma once

#include <compare>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// From the weakest to the one that wins when several are enabled.
inline constexpr std::array<GLenum, 5> fixed_function_targets{
    GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP};

/// For the color or for alpha.
struct Combiner {
  GLenum function = GL_MODULATE;
  std::array<GLenum, 3> sources{GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT};
  std::array<GLenum, 3> operands{GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA};
  int scale = 1;

  auto operator<=>(const Combiner&) const = default;
};

/// How one coordinate is generated.
struct Generator {
  bool enabled = false;
  GLenum mode = GL_EYE_LINEAR;
  Vec4 object_plane{};
  Vec4 eye_plane{};  ///< In eye coordinates.
};

struct FixedUnit {
  std::array<bool, fixed_function_targets.size()> enabled{};
  GLenum mode = GL_MODULATE;
  Vec4 color{};
  Combiner rgb{.operands{GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}};
  Combiner alpha{};
  std::array<Generator, 4> generators{{{.object_plane{1, 0, 0, 0}, .eye_plane{1, 0, 0, 0}},
                                       {.object_plane{0, 1, 0, 0}, .eye_plane{0, 1, 0, 0}}}};
};

struct TexturingState {
  std::array<FixedUnit, max_texture_coords> units{};
  std::array<float, max_combined_texture_units> level_biases{};
};

/// GL_POINT_BIT saves it.
struct SpriteCoordinates {
  std::array<bool, max_texture_coords> replace{};
};

}  // namespace touchstone::gl
