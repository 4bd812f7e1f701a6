// Which vertices make each primitive of a draw.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "core/invariant.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

template <typename T>
concept AnyDraw = requires(const T& draw) {
  { draw.primitive } -> std::convertible_to<Primitive>;
  draw.indices->size();
  draw.vertices.size();
};

/// Points and lines: they have no winding, and are never culled.
constexpr bool is_thin(Primitive primitive) {
  return primitive == Primitive::lines || primitive == Primitive::points;
}

/// The whole triangles, lines or points that `count` vertices or indices make.
constexpr std::size_t primitive_count(Primitive primitive, std::size_t count) {
  switch (primitive) {
    case Primitive::triangles:
      return count / 3;
    case Primitive::lines:
      return count / 2;
    case Primitive::points:
      return count;
    case Primitive::strip:
    case Primitive::fan:
      return count < 3 ? 0 : count - 2;
  }
  unreachable();
}

constexpr std::size_t triangle_count(Primitive primitive, std::size_t count) {
  return primitive_count(primitive, count) * (is_thin(primitive) ? 2 : 1);
}

template <AnyDraw DrawType>
inline std::size_t corner_count(const DrawType& draw) {
  return draw.indices ? draw.indices->size() : draw.vertices.size();
}

template <AnyDraw DrawType>
inline std::size_t primitive_count(const DrawType& draw) {
  return primitive_count(draw.primitive, corner_count(draw));
}

template <AnyDraw DrawType>
inline std::size_t triangle_count(const DrawType& draw) {
  return triangle_count(draw.primitive, corner_count(draw));
}

/// The vertices of one primitive, in the order that gives its winding. A line repeats its second
/// vertex, and a point its only one.
template <AnyDraw DrawType>
inline std::array<std::uint32_t, 3> primitive_vertices(const DrawType& draw,
                                                       std::size_t primitive) {
  const auto vertex = [&](std::size_t position) {
    return draw.indices ? (*draw.indices)[position] : static_cast<std::uint32_t>(position);
  };
  const std::size_t i = primitive;
  switch (draw.primitive) {
    case Primitive::triangles:
      return {vertex(3 * i), vertex(3 * i + 1), vertex(3 * i + 2)};
    case Primitive::strip:
      return {vertex(i + i % 2), vertex(i + 1 - i % 2), vertex(i + 2)};
    case Primitive::fan:
      return {vertex(0), vertex(i + 1), vertex(i + 2)};
    case Primitive::lines:
      return {vertex(2 * i), vertex(2 * i + 1), vertex(2 * i + 1)};
    case Primitive::points:
      return {vertex(i), vertex(i), vertex(i)};
  }
  unreachable();
}

struct IndexRange {
  std::uint32_t lowest = 0;
  std::size_t count = 0;  ///< Up to the highest.
};

IndexRange range_of(std::span<const std::uint32_t> indices);

/// Whether a point or line outlines a triangle that faces back.
inline bool is_marked_back(const Draw& draw, const std::array<std::uint32_t, 3>& vertices) {
  return !draw.marks.empty() && (draw.marks[vertices[0]].back | draw.marks[vertices[1]].back) != 0;
}

}  // namespace touchstone
