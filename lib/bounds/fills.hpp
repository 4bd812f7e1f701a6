// What sets the pixels of a tile outright: the start of a pass, a clear and a copy.
#pragma once

#include "bounds/pass_context.hpp"

namespace touchstone::bounds {

void start_pass(const PassContext& context);
void clear_tile(const PassContext& context, const Clear& clear);
void copy_to_tile(const PassContext& context, const Copy& copy);

}  // namespace touchstone::bounds
