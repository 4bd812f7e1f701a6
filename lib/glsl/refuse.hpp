// How every part of the compiler reports a fault in a shader. The caller adds the place.
#pragma once

#include <fmt/core.h>

#include <optional>

#include "touchstone/error.hpp"

namespace touchstone::glsl {

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

/// Takes a setting that may be given several times, but only with one value.
template <typename Value>
void agree(std::optional<Value>& known, const std::optional<Value>& given, std::string_view what) {
  if (known && given && known != given) refuse("{} is declared in two ways", what);
  if (given) known = given;
}

}  // namespace touchstone::glsl
