// What the vertex and primitive stages work in. A builder keeps it from one draw to the next.
#pragma once

#include <vector>

#include "geometry/slab.hpp"
#include "geometry/vertex_kernels.hpp"

namespace touchstone::geometry {

struct VertexArrays {
  Slab<Vertex> vertices;
  Slab<Uv> uv2;
  Slab<float> varyings;
};

struct StageMemory {
  /// Forgets what the last draw has left, which may have thrown.
  void clear() {
    const auto clear_each = [](auto&... slabs) { (slabs.clear(), ...); };
    clear_each(given.vertices, given.uv2, given.varyings, positions, outside, given_point_sizes,
               clip_distances, result.vertices, result.uv2, result.varyings, marks, varying_errors,
               point_sizes, indices);
  }

  /// Room for `count` vertices from clip space, in `given` or `result`.
  Projected room_to_project(VertexArrays& arrays, std::size_t count) {
    return {arrays.vertices.extend(count), positions.extend(count), outside.extend(count)};
  }

  // For a GivenDraw.
  VertexArrays given;
  Slab<ClipPosition> positions;
  Slab<Outside> outside;
  Slab<float> given_point_sizes;
  Slab<float> clip_distances;

  // For the draw that is made of it.
  VertexArrays result;
  Slab<VertexMark> marks;
  Slab<float> varying_errors;
  Slab<float> point_sizes;
  Slab<std::uint32_t> indices;

  std::vector<std::uint32_t> places;  ///< Of the given vertices in the result.
  PolygonClipper<4> clipper;
  PolygonClipper<with_distances> distance_clipper;
};

}  // namespace touchstone::geometry
