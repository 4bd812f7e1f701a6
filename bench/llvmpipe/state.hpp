// Our state, in OpenGL's terms.
#pragma once

#include "core/resolved_state.hpp"
#include "llvmpipe/batches.hpp"
#include "llvmpipe/gl.hpp"

namespace touchstone::bench {

struct Sampling {
  Filter filter;
  Addressing address;
  Rgba8 border;

  friend bool operator==(const Sampling&, const Sampling&) = default;
};

GLuint create_sampler(const Sampling& sampling);

/// Sets all but the program and the textures, and returns the mode to draw with.
GLenum set_state(const Batch& batch, const ResolvedState& resolved, bool target_has_alpha);

void clear_targets(const Clear& clear);

}  // namespace touchstone::bench
