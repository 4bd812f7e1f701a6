// The vertices that the primitive stage gives out: given ones on the screen, and those of cuts.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "geometry/given_draw.hpp"
#include "geometry/stage_memory.hpp"
#include "geometry/triangle_plane.hpp"

namespace touchstone::geometry {

/// Each `add` gives the new vertex's index.
class ScreenVertices {
 public:
  /// If the draw `starts_result`, its own are the first.
  ScreenVertices(const GivenDraw& draw, bool has_marks, StageMemory& memory);

  /// A given vertex that needs no clipping.
  std::uint32_t add(std::uint32_t index) {
    result_.vertices.push_back(draw_.vertices[index]);
    if (has_marks_) memory_.marks.push_back(mark_of(index));
    if (has_values_) add_values(index);
    return last();
  }
  /// A corner that clipping has made on the primitive of those vertices. Its w is positive.
  std::uint32_t add(const Homogeneous& position, const std::array<double, 2>& weights,
                    std::span<const std::uint32_t> primitive);
  /// One whose primitives devices drop, and count.
  std::uint32_t add_dropped();

  // These change the last vertex.
  void take_flat_values(std::uint32_t provoking, std::optional<std::uint32_t> primitive_id);
  void offset_depth(const DepthOffset& offset) const;
  void mark_back() const { memory_.marks.back().back = 1; }

  /// Of each vertex, if the draw has them.
  [[nodiscard]] std::span<const float> point_sizes() const {
    return memory_.point_sizes.elements();
  }
  /// Hands over all else that it holds. `lasting` is as for Slab::take.
  void move_into(Draw& draw, bool lasting);

 private:
  /// `error` is how far each of a GPU's coordinates may be from `position`.
  [[nodiscard]] VertexMark mark_at(const Homogeneous& position, double error, bool clipped) const;
  [[nodiscard]] VertexMark mark_of(std::uint32_t index) const;
  void add_values(std::uint32_t index);
  /// Widens its errors of colors and uv to those of a given vertex.
  void include_errors(VertexMark& mark, std::uint32_t index) const;
  [[nodiscard]] double position_error(std::uint32_t index) const;
  [[nodiscard]] std::uint32_t last() const {
    return static_cast<std::uint32_t>(result_.vertices.size() - 1);
  }

  const GivenDraw& draw_;
  bool has_marks_;
  std::size_t varying_count_;
  bool has_values_;  // Besides a Vertex and its mark.
  StageMemory& memory_;
  VertexArrays& result_;
};

}  // namespace touchstone::geometry
