// The one check on the size of a target, texture or picture.
#pragma once

#include <string_view>

#include "touchstone/geometry.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// Throws Error, starting with `what`, unless each side is from 1 to the limit.
void check_size(std::string_view what, Size size, const Limits& limits = {});

}  // namespace touchstone
