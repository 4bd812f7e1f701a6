// Turns primitives into the snapped, indexed triangles that the scene shader reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/triangles.hpp"
#include "vulkan/triangles/line_quads.hpp"
#include "vulkan/triangles/vertex_mixing.hpp"

namespace touchstone::vulkan {

/// Consecutive primitives of one draw.
struct PrimitiveRange {
  const Draw* draw = nullptr;
  std::size_t command = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  std::array<std::int16_t, 2> layers{};
  bool keeps_uv = false;  ///< A user's shader reads its coordinates, so they are not moved.
};

/// The pixels that a pass's triangles are made for.
struct PixelGrid {
  Box target{};
  Box viewport{};
  int subpixel_bits = 0;  ///< The GPU's.
  /// Whether the GPU samples just the centers of these pixels. If not, a line is its parallelogram.
  bool samples_centers = true;
};

/// The draw's surface points, or none.
inline std::span<const SurfacePoint> surface_of(const Draw& draw) {
  return draw.enhancements ? draw.enhancements->surface.span() : std::span<const SurfacePoint>();
}

/// Triangles run clockwise, but for back faces that have a stencil test of their own.
class TriangleList {
 public:
  /// Empties the list. With `surfaces`, it will hold a SurfacePoint for every vertex.
  void reset(const PixelGrid& grid, bool surfaces);
  /// Returns the number of indices that it added.
  std::size_t add(const PrimitiveRange& range);

  [[nodiscard]] std::span<const GpuVertex> vertices() const { return vertices_; }
  [[nodiscard]] std::span<const SurfacePoint> surfaces() const { return surfaces_; }
  [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

 private:
  void add_triangle(const PrimitiveRange& range, Triangle triangle);
  void add_cut(const PrimitiveRange& range, const Triangle& triangle);
  void add_line(const PrimitiveRange& range, std::size_t primitive, Triangle half);
  void add_vertex(WholeVertex whole, float x, float y);
  /// Makes a fan of the vertices from `first` on.
  void add_fan(std::size_t first);
  std::uint32_t shared_vertex(const PrimitiveRange& range, const Corner& corner);

  PixelGrid grid_;
  bool has_surfaces_ = false;
  std::vector<GpuVertex> vertices_;
  std::vector<SurfacePoint> surfaces_;
  std::vector<std::uint32_t> indices_;
  std::uint64_t dropped_ = 0;
  LineSplitter splitter_;
  /// By the low bits of a draw's vertex number, where a vertex with such a number was last put.
  std::array<std::uint32_t, 4096> recent_{};
};

}  // namespace touchstone::vulkan
