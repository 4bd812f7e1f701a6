// OpenGL's kinds of primitive, as lists of points, lines or triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gl/vertices/attribute_array.hpp"

namespace touchstone::gl {

/// Raises GL_INVALID_ENUM unless the context has such primitives.
void require_mode(const Context& c, GLenum mode);

/// 1 for points, 2 for lines and 3 for polygons; with adjacency, 4 for lines and 6 for triangles.
int corners_of(GLenum mode);
/// Those that are left without adjacency.
constexpr int drawn_corners(int corners) { return corners > 3 ? corners / 2 : corners; }

/// Each primitive has its provoking vertex first or last, as glProvokingVertex says.
struct PrimitiveList {
  int corners = 3;
  /// If there are none, the vertices are the `count` from `first` on.
  std::vector<std::uint32_t> indices{};
  std::uint32_t first = 0;  ///< It is added to each index.
  std::uint32_t count = 0;
  /// For each triangle, as in ProgramDraw. Only while a polygon mode needs them.
  std::vector<std::uint8_t> edge_flags{};
  /// For each triangle, which of the quads or polygons it is part of. Only while shaders ask.
  std::vector<std::uint32_t> ids{};
  /// Whether a line goes on with the stipple of the one before, if that ended at its first vertex.
  bool joined = false;
  /// While capturing, the first of the two triangles of each of GL_QUADS.
  std::vector<std::uint32_t> quads{};

  [[nodiscard]] std::size_t size() const { return indices.empty() ? count : indices.size(); }
  [[nodiscard]] std::uint32_t vertex(std::size_t place) const {
    return first + (indices.empty() ? static_cast<std::uint32_t>(place) : indices[place]);
  }
};

/// The numbers from 0 up to `count`. They last until the next call.
std::span<const std::uint32_t> counting(Context& c, std::size_t count);

/// Adds the indices, and edge flags, of one primitive's `vertices` to `list`, which has the right
/// number of corners. Vertices that are left over are dropped.
void add_primitive(Context& c, GLenum mode, std::span<const std::uint32_t> vertices,
                   const AttributeArray* edge_flags, PrimitiveList& list);

/// The lines or triangles of a list that has adjacency.
PrimitiveList without_adjacency(Context& c, const PrimitiveList& list);

/// Whether each `corners_of(mode)` vertices in a row make a primitive, with no edge flags.
bool is_plain_list(Context& c, GLenum mode);

}  // namespace touchstone::gl
