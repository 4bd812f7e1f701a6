// What a fragment program takes from each vertex.
#pragma once

#include <optional>
#include <vector>

#include "program/program.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::geometry {

inline const program::Port& varying_port(const Program& program, std::size_t varying) {
  return program.interface.inputs[program.varyings[varying]];
}

/// Both are about a draw's fragment program, which may be none.
bool has_flat_varyings(const BoundProgram& bound);
/// The first of the two varyings of gl_PointCoord, if it reads that.
std::optional<std::size_t> point_coordinates(const BoundProgram& bound);

/// The varyings of a draw that has none: its colors, specular colors, uv and uv2. Throws Error if
/// the program has other inputs.
std::vector<float> member_varyings(const Program& program, std::span<const Vertex> vertices,
                                   std::span<const Uv> uv2);

}  // namespace touchstone::geometry
