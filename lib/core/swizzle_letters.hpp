// A swizzle as text, such as "rrr1".
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "touchstone/names.hpp"

namespace touchstone {

constexpr std::optional<std::array<Swizzle, 4>> parse_swizzle(std::string_view letters) {
  std::array<Swizzle, 4> swizzle{};
  if (letters.size() != swizzle.size()) return std::nullopt;
  for (std::size_t i = 0; i < swizzle.size(); ++i) {
    const std::optional<Swizzle> channel = from_name<Swizzle>(letters.substr(i, 1));
    if (!channel) return std::nullopt;
    swizzle[i] = *channel;
  }
  return swizzle;
}

}  // namespace touchstone
