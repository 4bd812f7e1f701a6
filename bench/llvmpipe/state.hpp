// Our state, in OpenGL's terms.
#pragma once

#include "core/resolved_state.hpp"
#include "llvmpipe/gl.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::bench {

/// Of a stage of the fixed stages.
Sampling sampling_of(const Filter& filter, Addressing address, Rgba8 border);

GLuint create_sampler(const Sampling& sampling);

/// Sets all but the program and the textures, and returns the mode to draw with. Points and lines
/// face `back` or front as a whole.
GLenum set_state(Primitive primitive, bool back, const State& state, const ResolvedState& resolved,
                 bool target_has_alpha);

void clear_targets(const Clear& clear);

}  // namespace touchstone::bench
