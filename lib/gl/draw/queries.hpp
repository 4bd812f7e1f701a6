// Query objects, and rendering on their condition.
#pragma once

#include <cstdint>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// Whether an occlusion query is active. If so, it gets the samples of the next `counted` draws.
bool count_samples(Context& c);

/// The result so far of the active query of primitives, generated or written. Null if there is
/// none.
std::uint64_t* active_count(Context& c, GLenum target);

/// False while conditional rendering leaves draws and clears out.
bool passes_condition(Context& c);

}  // namespace touchstone::gl
