// Query objects, and rendering on their condition.
#pragma once

#include <cstdint>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// Whether an occlusion query is active. If so, it gets the samples of the next `counted` draws.
bool count_samples(Context& c);

/// Adds to the active query of `target`, if there is one.
void count_primitives(Context& c, GLenum target, std::uint64_t primitives);

/// False while conditional rendering leaves draws and clears out.
bool passes_condition(Context& c);

}  // namespace touchstone::gl
