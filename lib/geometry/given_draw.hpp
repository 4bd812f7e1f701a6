// A draw as the primitive stage takes it, whichever kind it was.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "geometry/view_volume.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {
class ThreadPool;
}

namespace touchstone::geometry {

/// Each span has an element or a fixed number of them for each vertex, or is empty. The vertices of
/// one instance follow those of another.
struct GivenDraw {
  const std::string& name;
  Primitive primitive;
  const State& state;
  const BoundProgram& program;
  const std::optional<Buffer<std::uint32_t>>& indices;
  std::uint32_t lowest_index = 0;      ///< The one that stands for the first vertex.
  std::span<const Vertex> vertices{};  ///< On the screen.
  std::span<const Uv> uv2{};
  std::span<const float> varyings{};
  std::span<const float> varying_errors{};
  std::span<const VertexMark> marks{};  ///< In clip space, only their errors of colors and uv.

  // These are of a draw that was given in clip space.
  const ViewVolume* volume = nullptr;
  std::span<const ClipPosition> positions{};
  std::span<const Outside> outside{};
  Outside any_outside = 0;  ///< All of those together.

  // The rest come from a vertex program, which has run on just the vertices that are used.
  /// Whether `vertices`, `uv2` and `varyings` are the start of the result's, in StageMemory.
  bool starts_result = false;
  std::uint32_t instances = 1;
  std::span<const float> position_errors{};  ///< How far a GPU's x, y, z and w may be.
  std::span<const float> point_sizes{};
  std::span<const float> clip_distances{};     ///< max_clip_planes for each vertex.
  std::span<const std::uint8_t> edge_flags{};  ///< For each triangle.
  /// Set if the primitive stage is to give gl_PrimitiveID. If it is empty, that counts from 0.
  std::optional<std::span<const std::uint32_t>> primitive_ids{};
  std::span<const std::uint32_t> flat_sources{};
  bool smooth_points = false;
  bool rectangular_lines = false;
  bool joined_lines = false;

  [[nodiscard]] std::size_t varying_count() const {
    return program ? touchstone::varying_count(*program.program()) : 0;
  }

  /// In screen space, w is 1.
  [[nodiscard]] Homogeneous position(std::uint32_t index) const {
    if (volume == nullptr) return {vertices[index].x, vertices[index].y, vertices[index].z, 1};
    const ClipPosition& at = positions[index];
    return {at[0], at[1], at[2], at[3]};
  }
};

/// What the stages need to know of where the draw goes.
struct Destination {
  bool multisampled = false;
  bool makes_marks = true;
  std::uint64_t most_triangles = 0;  ///< That there is room for.
  ThreadPool* threads = nullptr;     ///< If there are any, they share the vertices of large draws.
  std::optional<Liberty> liberty{};  ///< The one that is taken, if the draw is an OtherWay.
};

}  // namespace touchstone::geometry
