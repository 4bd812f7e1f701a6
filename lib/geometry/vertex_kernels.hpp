// The work on every vertex of a draw, a vector of them at a time.
#pragma once

#include <array>
#include <span>

#include "core/simd.hpp"
#include "geometry/view_volume.hpp"
#include "program/interface.hpp"

namespace touchstone::geometry {

/// A word for each vertex, and then enough to fill a vector.
using Column = const program::Word*;

/// What a program gives for some vertices, as floats. A column that it lacks is null.
struct ShadedColumns {
  std::array<Column, 4> position{};
  std::array<Column, 4> color{};
  std::array<Column, 4> specular{};
  std::array<Column, 2> uv{};
  std::array<Column, max_clip_planes> clip_distances{};
};

/// Where vertices go once they are projected. Each array has room for a vector past its end.
struct Projected {
  Vertex* vertices;  ///< One that is at the eye or not finite gets the place of (0, 0, 0, 1).
  ClipPosition* positions;
  Outside* outside;

  [[nodiscard]] Projected from(std::size_t first) const {
    return {vertices + first, positions + first, outside + first};
  }
};

struct VertexKernels {
  /// Copies the four words at `bytes + element * stride` to the columns that are not null. It stops
  /// at the first vector with an element that is not below `limit`, and returns how many it has
  /// done. `elements` fills whole vectors.
  std::size_t (*fetch)(const std::uint8_t* bytes, std::size_t stride,
                       std::span<const std::uint32_t> elements, std::uint32_t limit,
                       const std::array<program::Word*, 4>& columns);
  /// Writes a row for each of `count` vertices, with a word from each column, or 0 for a null one.
  /// There is room for a vector of rows past them.
  void (*interleave)(std::span<const Column> columns, std::size_t count, float* rows);

  // These two return all that any vertex lies outside.
  Outside (*project_shaded)(const ViewVolume& volume, const ShadedColumns& columns,
                            std::size_t count, const Projected& to);
  Outside (*project_given)(const ViewVolume& volume, std::span<const ClipVertex> vertices,
                           const Projected& to);
  /// Sets x, y, z and rhw, from a position whose w is positive.
  void (*project_corner)(const ViewVolume& volume, const Homogeneous& position, Vertex& vertex);

  /// Writes each of `indices` less `lowest`.
  void (*rebase)(std::span<const std::uint32_t> indices, std::uint32_t lowest, std::uint32_t* to);
};

const VertexKernels& vertex_kernels(SimdTarget target = supported_simd_targets().front());

}  // namespace touchstone::geometry
