// Decides how one draw is shaded under a look: which parts of the scene shader run, and on what.
#pragma once

#include <optional>

#include "looks/context.hpp"
#include "looks/lights.hpp"
#include "looks/shadows/atlas.hpp"

namespace touchstone::looks {

/// What lit draws read.
struct Surroundings {
  FrameLights lights{};
  ShadowAtlas shadows{};
  TextureRef reflection{};    ///< A cube, or none.
  bool orthographic = false;  ///< Whether the eye lies the same way from every point.
};

/// What all the draws of one pass share. By default, it is the reference look.
struct PassLook {
  Size size{};                                 ///< In which its commands are given.
  Size target_size = size;                     ///< To which they are scaled.
  LookSettings settings{};                     ///< Effective.
  Float3 dither_levels{};                      ///< Zero if fragments are not dithered.
  const Surroundings* surroundings = nullptr;  ///< Needed for pixel lighting.
  bool is_overlay = false;
};

/// What takes the place of a draw's state.
struct DrawShading {
  State state{};
  BoundProgram program{};
};

/// Whether the scene shader lights each of its pixels.
bool is_lit(const Draw& draw, const LookSettings& settings);

/// Nothing if the draw has a program of its own, or the fixed stages give it that look already.
/// `extent` is that of its surface points, if it is lit.
std::optional<DrawShading> shade(const LookContext& context, const PassLook& look, const Draw& draw,
                                 const Extent& extent);

}  // namespace touchstone::looks
