// Turns primitives into the snapped, indexed triangles that the GPU is given.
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

/// Whether it has no program, and fragments that a shader may have to color or discard.
bool runs_fixed_stages(const Draw& draw, const RenderPass& pass);

/// The pixels that a pass's triangles are made for.
struct PixelGrid {
  Box target{};
  Box viewport{};
  int subpixel_bits = 0;  ///< The GPU's.
};

/// Consecutive primitives of one draw.
struct PrimitiveRange {
  const Draw* draw = nullptr;
  const PixelGrid* grid = nullptr;
  std::size_t command = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  bool is_fixed = false;   ///< Whether its vertices are GpuVertex.
  std::size_t stride = 0;  ///< The words of each.
  std::array<std::int16_t, 2> layers{};
};

/// Triangles run clockwise, but for back faces whose draw can tell them from front ones.
class TriangleList {
 public:
  /// Vertices of one stride, and the indices that count from the first of them.
  struct Stretch {
    std::size_t stride = 0;
    std::size_t first_word = 0;
    std::size_t first_index = 0;
  };

  /// Empties the list.
  void reset();
  /// Returns the number of indices that it added.
  std::size_t add(const PrimitiveRange& range);

  [[nodiscard]] std::span<const float> words() const { return {words_.data(), word_count_}; }
  [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

 private:
  struct Recent {
    std::uint32_t place = 0;
    std::uint64_t stretch = 0;  ///< Only a program's vertex has this and the next.
    const float* varyings = nullptr;
  };

  void add_triangle(const PrimitiveRange& range, Triangle triangle);
  void add_line(const PrimitiveRange& range, std::size_t primitive, Triangle half, bool in_pairs);
  void add_within(const PrimitiveRange& range, const Triangle& corners, const Weights& weights,
                  float x, float y);
  void add_vertex(GpuVertex vertex, float x, float y);
  /// Makes a fan of the vertices from `first` on.
  void add_fan(std::uint32_t first);
  std::uint32_t shared_fixed_vertex(const PrimitiveRange& range, const Corner& corner);
  std::uint32_t shared_program_vertex(const PrimitiveRange& range, const Corner& corner);
  /// Whether the last stretch has such a vertex, with those first bytes.
  template <typename Start>
  [[nodiscard]] bool begins_with(std::uint32_t place, const Start& start) const;
  /// The place of the next vertex, which keep_vertex() then adds.
  std::span<float> next_vertex();
  std::uint32_t keep_vertex();

  std::vector<float> words_;
  std::size_t word_count_ = 0;
  std::uint32_t vertex_count_ = 0;  ///< Of the last stretch.
  std::vector<std::uint32_t> indices_;
  std::vector<Stretch> stretches_;
  std::uint64_t stretch_number_ = 0;  ///< Counts those of earlier frames too.
  std::uint64_t dropped_ = 0;
  LineSplitter splitter_;
  /// By the low bits of a draw's vertex number, where a vertex with such a number was last put.
  std::array<Recent, 4096> recent_{};
};

}  // namespace touchstone::vulkan
