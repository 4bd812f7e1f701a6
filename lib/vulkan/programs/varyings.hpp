// How a program's varyings get from the vertex buffer to its fragments.
//
// Clip space has w = 1, as for the fixed stages, so that coverage and depth never depend on rhw. A
// varying in perspective is therefore multiplied by rhw at each vertex, and divided at each
// fragment.
#pragma once

#include <cstdint>
#include <vector>

#include "program/program.hpp"

namespace touchstone::vulkan {

/// Where in its pixel a value is taken.
enum class Taken : std::uint8_t { at_center, at_centroid, flat };

/// The vectors of four that pass from stage to stage. Flat ones hold the bits of their numbers.
struct VaryingLayout {
  struct Place {
    std::uint32_t location = 0;
    std::uint32_t component = 0;
  };
  struct Varying {
    Place place{};
    bool in_perspective = false;
  };

  /// None, for a draw that has no fragment stage.
  VaryingLayout() = default;
  explicit VaryingLayout(const Program& program);

  std::vector<Taken> locations;
  std::vector<Varying> varyings;  ///< In the order of Program::varyings.
  /// At the center, and then at the centroid if a varying is taken there.
  std::vector<Place> rhw;
};

/// SPIR-V for vertices of x, y, z, rhw and the varyings, which it reads four to a location.
std::vector<std::uint32_t> vertex_shader(const VaryingLayout& layout);

}  // namespace touchstone::vulkan
