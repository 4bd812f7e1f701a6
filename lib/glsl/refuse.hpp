// How every part of the compiler reports a fault in a shader. The caller adds the place.
#pragma once

#include <fmt/core.h>

#include "touchstone/error.hpp"

namespace touchstone::glsl {

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

}  // namespace touchstone::glsl
