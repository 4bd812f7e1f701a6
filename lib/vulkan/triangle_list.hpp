// Turns primitives into the snapped, indexed triangles that the scene shader reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "core/triangles.hpp"
#include "vulkan/shader_interface.hpp"

namespace touchstone::vulkan {

/// Consecutive primitives of one draw.
struct Piece {
  const Draw* draw = nullptr;
  std::size_t command = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  std::array<std::int16_t, 2> layers{};
  bool keeps_uv = false;  ///< A user's shader reads its coordinates, so they are not moved.
};

/// The draw's surface points, or none.
inline std::span<const SurfacePoint> surface_of(const Draw& draw) {
  return draw.enhancements ? draw.enhancements->surface.span() : std::span<const SurfacePoint>();
}

class TriangleList {
 public:
  /// Empties the list. With `surfaces`, it will hold a SurfacePoint for every vertex.
  void reset(const Box& viewport, bool surfaces);
  /// Returns the number of indices that it added.
  std::size_t add(const Piece& piece);

  [[nodiscard]] std::span<const GpuVertex> vertices() const { return vertices_; }
  [[nodiscard]] std::span<const SurfacePoint> surfaces() const { return surfaces_; }
  [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

 private:
  void add_triangle(const Piece& piece, Triangle triangle);
  void add_cut(const Piece& piece, const Triangle& triangle);
  std::uint32_t shared_vertex(const Piece& piece, const Corner& corner);

  Box viewport_;
  bool has_surfaces_ = false;
  std::vector<GpuVertex> vertices_;
  std::vector<SurfacePoint> surfaces_;
  std::vector<std::uint32_t> indices_;
  std::uint64_t dropped_ = 0;
  /// By the low bits of a draw's vertex number, where a vertex with such a number was last put.
  std::array<std::uint32_t, 4096> recent_{};
};

}  // namespace touchstone::vulkan
