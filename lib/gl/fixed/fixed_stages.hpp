// The fixed function of fragments as the library's fixed stages, which are faster than a program.
#pragma once

#include "gl/fixed/fragment_shader.hpp"

namespace touchstone::gl {

/// Those of a vertex's color that must be made 1.
struct WhiteChannels {
  bool rgb = false;
  bool alpha = false;
};

/// Sets the textures and the color sum of `state`, or does nothing if the stages cannot do the
/// same. Texture coordinates must have a q of 1.
std::optional<WhiteChannels> use_fixed_stages(const FixedFragment& fixed, State& state);

}  // namespace touchstone::gl
