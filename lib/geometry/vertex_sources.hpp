// A draw's vertices as the primitive stage takes them, whether in screen space or in clip space.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "geometry/view_volume.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::geometry {

/// All that a Draw has for one vertex.
struct ScreenCorner {
  Vertex vertex{};
  Uv uv2{};
  VertexMark mark{};
};

/// Positions are in pixels already, with a w of 1, and nothing is clipped.
class ScreenVertices {
 public:
  static constexpr bool clips = false;

  explicit ScreenVertices(const Draw& draw) : draw_(draw) {}

  [[nodiscard]] const Draw& draw() const { return draw_; }
  [[nodiscard]] static Position<3> scale() { return {1, 1, 1}; }
  [[nodiscard]] Homogeneous position(std::uint32_t index) const {
    const Vertex& vertex = draw_.vertices[index];
    return {vertex.x, vertex.y, vertex.z, 1};
  }
  [[nodiscard]] ScreenCorner corner(std::uint32_t index) const {
    return {draw_.vertices[index], draw_.uv2.empty() ? Uv{} : draw_.uv2[index],
            draw_.marks.empty() ? VertexMark{} : draw_.marks[index]};
  }

 private:
  const Draw& draw_;
};

class ClipVertices {
 public:
  static constexpr bool clips = true;

  ClipVertices(const ClipDraw& draw, const ViewVolume& volume) : draw_(draw), volume_(volume) {}

  [[nodiscard]] const ClipDraw& draw() const { return draw_; }
  [[nodiscard]] const ViewVolume& volume() const { return volume_; }
  [[nodiscard]] const Position<3>& scale() const { return volume_.scale(); }
  [[nodiscard]] Homogeneous position(std::uint32_t index) const {
    const ClipVertex& vertex = draw_.vertices[index];
    return {vertex.x, vertex.y, vertex.z, vertex.w};
  }
  /// A vertex that needs no clipping.
  [[nodiscard]] ScreenCorner corner(std::uint32_t index) const;
  /// One that clipping has made on the primitive of those vertices. Its w is positive.
  [[nodiscard]] ScreenCorner corner(const ClippedCorner<4>& cut,
                                    std::span<const std::uint32_t> primitive) const;

 private:
  /// `error` is how far each of a GPU's coordinates may be from `position`.
  void place(ScreenCorner& corner, const Homogeneous& position, double error) const;

  const ClipDraw& draw_;
  const ViewVolume& volume_;
};

}  // namespace touchstone::geometry
