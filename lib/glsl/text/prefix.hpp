// Reads names that are made of parts, such as texture2DProj.
#pragma once

#include <string_view>

namespace touchstone::glsl {

/// Takes `prefix` off `text` if it is there, and returns whether it was.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace touchstone::glsl
