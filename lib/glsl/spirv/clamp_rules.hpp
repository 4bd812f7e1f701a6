// What a shader does to a texture's coordinates, for GL_CLAMP.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace touchstone::glsl {

enum class NearestFilter : std::uint8_t { none, minify, magnify };

struct ClampRules {
  /// The coordinates that are kept from 0 to 1. For depths, the third is the reference.
  std::array<bool, 3> axes{};
  NearestFilter nearest = NearestFilter::none;  ///< If the other filter is linear.
  int last_level = 0;                           ///< That this filter may read.

  auto operator<=>(const ClampRules&) const = default;
};

}  // namespace touchstone::glsl
