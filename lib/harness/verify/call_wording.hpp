// The OpenGL calls behind a pixel, as text and as JSON.
#pragma once

#include <string>

#include "formats/json/json.hpp"
#include "touchstone/explain.hpp"

namespace touchstone {

/// Empty if there are none.
std::string call_lines(const PixelCalls& calls);
/// Null if there are none.
Json json_of(const PixelCalls& calls);

}  // namespace touchstone
