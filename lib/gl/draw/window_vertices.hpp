// Primitives in window coordinates, as selection, feedback and the raster position see them.
#pragma once

#include "geometry/view_volume.hpp"
#include "gl/draw/draw.hpp"
#include "gl/draw/vertex_feed.hpp"

namespace touchstone::gl {

/// Unlike a draw's, these are cut exactly at the sides of the view.
class WindowPrimitives {
 public:
  WindowPrimitives(Context& c, const VertexSource& source, const PrimitiveList& primitives);

  /// After any geometry shader: the corners of one, and of all.
  [[nodiscard]] std::size_t corners() const { return shaded_.corners; }
  [[nodiscard]] std::size_t size() const { return shaded_.indices.size(); }
  /// Whether the line at `place` starts where the one before it ends.
  [[nodiscard]] bool goes_on(std::size_t place) const {
    return place > 0 && shaded_.indices[place - 1] == shaded_.indices[place];
  }

  /// What is in view of the one to three corners at `places` in the list. With flat shading, all of
  /// it has the colors of the corner at `provoking`.
  std::vector<WindowVertex> clip(std::span<const std::size_t> places, std::size_t provoking);

 private:
  using Position = geometry::Position<geometry::with_distances>;

  [[nodiscard]] Vec4 read(std::size_t place, program::BuiltIn built_in, int location, Vec4 value,
                          int first_component = 0) const;
  [[nodiscard]] Position position(std::size_t place) const;
  [[nodiscard]] WindowVertex attributes(std::size_t place) const;
  [[nodiscard]] Vec4 to_window(const Position& position) const;

  Context& c_;
  geometry::ShadedPrimitives shaded_;
  std::vector<geometry::HalfSpace<geometry::with_distances>> planes_;
  geometry::PolygonClipper<geometry::with_distances> clipper_;
};

}  // namespace touchstone::gl
