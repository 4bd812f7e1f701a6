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
  /// If only one filter is linear, the other one. The rest is set only then, as in the sampler.
  NearestFilter nearest = NearestFilter::none;
  float bias = 0;
  float least_detail = 0;
  float most_detail = 0;
  int last_level = 0;  ///< That a look-up may read.

  auto operator<=>(const ClampRules&) const = default;
};

}  // namespace touchstone::glsl
