// The vertices that the primitive stage gives out: given ones on the screen, and those of cuts.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/given_draw.hpp"
#include "geometry/triangle_plane.hpp"

namespace touchstone::geometry {

/// Each `add` gives the new vertex's index.
class ScreenVertices {
 public:
  /// There will be about `expected` of them.
  ScreenVertices(const GivenDraw& draw, bool has_marks, std::size_t expected);

  /// A given vertex that needs no clipping.
  std::uint32_t add(std::uint32_t index);
  /// The first `count` of them, as the first vertices. Those behind the eye must not be used.
  void add_first(std::uint32_t count);
  /// A corner that clipping has made on the primitive of those vertices. Its w is positive.
  std::uint32_t add(const Homogeneous& position, const std::array<double, 2>& weights,
                    std::span<const std::uint32_t> primitive);
  /// One whose primitives devices drop, and count.
  std::uint32_t add_dropped();

  // These change the last vertex.
  void take_flat_values(std::uint32_t provoking, std::optional<std::uint32_t> primitive_id);
  void offset_depth(const DepthOffset& offset);
  void mark_back() { marks_.back().back = 1; }

  /// Of each vertex, if the draw has them.
  [[nodiscard]] std::span<const float> point_sizes() const { return point_sizes_; }
  /// Hands over all else that it holds.
  void move_into(Draw& draw);

 private:
  /// `error` is how far each of a GPU's coordinates may be from `position`.
  void place(Vertex vertex, const Homogeneous& position, double error, bool clipped);
  void add_position(std::uint32_t index);
  void add_values(std::uint32_t first, std::uint32_t count);
  [[nodiscard]] double position_error(std::uint32_t index) const;
  [[nodiscard]] std::uint32_t last() const {
    return static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  const GivenDraw& draw_;
  bool has_marks_;
  std::size_t varying_count_;
  std::vector<Vertex> vertices_;
  std::vector<VertexMark> marks_;
  std::vector<Uv> uv2_;
  std::vector<float> varyings_;
  std::vector<float> varying_errors_;
  std::vector<float> point_sizes_;
};

}  // namespace touchstone::geometry
