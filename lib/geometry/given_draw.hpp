// A draw as the primitive stage takes it, whichever kind it was.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "geometry/view_volume.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::geometry {

/// Vertices of either kind. A ClipVertex has its w in the place of `rhw`.
class GivenVertices {
 public:
  template <typename Kind>
  explicit GivenVertices(std::span<const Kind> all)
      : bytes_(reinterpret_cast<const std::byte*>(all.data())), size_(all.size()) {
    static_assert(sizeof(Kind) == sizeof(Vertex));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  Vertex operator[](std::size_t index) const {
    std::array<std::byte, sizeof(Vertex)> bytes;
    std::memcpy(bytes.data(), bytes_ + index * sizeof(Vertex), sizeof(Vertex));
    return std::bit_cast<Vertex>(bytes);
  }

 private:
  const std::byte* bytes_;
  std::size_t size_;
};

/// Each span has an element or a fixed number of them for each vertex, or is empty.
struct GivenDraw {
  const std::string& name;
  Primitive primitive;
  const State& state;
  const BoundProgram& program;
  /// Those of one instance. The other instances' follow them in memory, here and in every span.
  GivenVertices vertices;
  const std::optional<Buffer<std::uint32_t>>& indices;
  std::span<const Uv> uv2{};
  std::span<const float> varyings{};
  std::span<const float> varying_errors{};
  std::span<const VertexMark> marks{};  ///< In screen space.
  const ViewVolume* volume = nullptr;   ///< In clip space.

  // The rest come from a vertex program, which has run on just the vertices that are used.
  bool is_shaded = false;
  std::uint32_t instances = 1;
  std::span<const float> position_errors{};  ///< How far a GPU's x, y, z and w may be.
  std::span<const float> point_sizes{};
  std::span<const std::array<float, max_clip_planes>> clip_distances{};
  std::span<const std::uint8_t> edge_flags{};  ///< For each triangle.
  /// Set if the primitive stage is to give gl_PrimitiveID. If it is empty, that counts from 0.
  std::optional<std::span<const std::uint32_t>> primitive_ids{};
  bool rectangular_lines = false;
  bool joined_lines = false;

  [[nodiscard]] std::size_t varying_count() const {
    return program ? touchstone::varying_count(*program.program()) : 0;
  }

  /// In screen space, w is 1.
  [[nodiscard]] Homogeneous position(std::uint32_t index) const {
    const Vertex vertex = vertices[index];
    return {vertex.x, vertex.y, vertex.z, volume != nullptr ? vertex.rhw : 1};
  }
};

/// What the stages need to know of where the draw goes.
struct Destination {
  bool multisampled = false;
  bool makes_marks = true;
  std::uint64_t most_triangles = 0;  ///< That there is room for.
};

}  // namespace touchstone::geometry
