// Places the steps of an explanation among the passes and commands of its frame.
#pragma once

#include "touchstone/explain.hpp"

namespace touchstone::bounds {

/// Fills in the passes, and what each step read. `target` is the one followed.
void add_context(Explanation& explanation, const Frame& frame, const Texture& target);

}  // namespace touchstone::bounds
