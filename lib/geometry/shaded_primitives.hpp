// All that a draw's vertex program gives, or after it its geometry program, before any clipping.
// docs/guides/programs.md has the rules.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "program/program.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::geometry {

struct ShadedPrimitives {
  ProgramRef program;  ///< That gave them.
  /// For each of that program's outputs, or of one emitted vertex's, a word for each vertex. With
  /// ranges, the least that a GPU may get for each follows, and then the most.
  std::vector<std::vector<program::Word>> outputs;
  std::size_t vertex_count = 0;
  std::uint32_t corners = 3;  ///< Of each primitive.
  /// Whole primitives, in order. Each has the vertex that the draw's `shading` takes flat values
  /// from in its first or last place.
  std::vector<std::uint32_t> indices;
};

/// Runs both programs. The caller holds a FloatEnvironment. Throws Error as FrameBuilder::draw
/// does, or if the geometry program gives over `most_triangles`.
ShadedPrimitives shade_primitives(const ProgramDraw& draw, std::uint64_t most_triangles,
                                  bool with_ranges = false);

/// Sorts them by `keys`, which has one for each. Each part has only the vertices that it uses.
std::map<std::uint32_t, ShadedPrimitives> sorted_by(const ShadedPrimitives& all,
                                                    std::span<const std::uint32_t> keys);
/// The same by their gl_Layer.
std::map<std::uint32_t, ShadedPrimitives> by_layer(const ShadedPrimitives& all, Shading shading);

constexpr Primitive list_of(std::uint32_t corners) {
  if (corners == 1) return Primitive::points;
  return corners == 2 ? Primitive::lines : Primitive::triangles;
}

}  // namespace touchstone::geometry
