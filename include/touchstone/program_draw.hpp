// A draw whose vertices come from a vertex program. docs/guides/programs.md is the guide.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "touchstone/frame.hpp"

namespace touchstone {

enum class AttributeType : std::uint8_t {
  float32,
  float16,
  float64,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
};

constexpr std::array<std::string_view, 9> enum_names(AttributeType /*tag*/) {
  return {"float32", "float16", "float64", "int8", "uint8", "int16", "uint16", "int32", "uint32"};
}

/// Where one location of a vertex program's inputs comes from. Components that it lacks are those
/// of (0, 0, 0, 1). Numbers are converted to the input's own type.
struct Attribute {
  std::uint32_t location = 0;
  Buffer<std::uint8_t> bytes{};  ///< From the first element on, with any alignment.
  std::size_t stride = 0;        ///< Bytes from one element to the next. With 0, there is just one.
  int components = 4;            ///< From 1 to 4.
  AttributeType type = AttributeType::float32;
  bool normalized = false;    ///< Whether an integer's greatest value stands for 1.
  std::uint32_t divisor = 0;  ///< If not 0, an element serves that many instances, not a vertex.
};

/// An attribute with `components` of `values` for each vertex.
inline Attribute float_attribute(std::uint32_t location, int components,
                                 std::vector<float> values) {
  const auto owner = std::make_shared<const std::vector<float>>(std::move(values));
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(owner->data()),
                        owner->size() * sizeof(float));
  return {
      location, {owner, bytes}, sizeof(float) * static_cast<std::size_t>(components), components};
}

/// FrameBuilder makes a Draw of it, and keeps none of its buffers.
struct ProgramDraw {
  std::string name{};
  Primitive primitive = Primitive::triangles;
  State state{};
  /// Its textures must be pictures. A point has its `gl_PointSize` if that is above 0.
  BoundProgram vertex{};
  /// Without one, the fixed stages take the vertex program's locations 0 to 3 as color, specular,
  /// uv and uv2.
  BoundProgram fragment{};
  std::vector<Attribute> attributes{};
  std::uint32_t vertex_count = 0;  ///< For a draw without indices.
  std::optional<Buffer<std::uint32_t>> indices{};
  /// The number of the first vertex, or what is added to each index. The sum wraps at 2^32.
  std::uint32_t first_vertex = 0;
  std::uint32_t instances = 1;

  /// For a polygon mode that outlines triangles: none, or a byte for each. Bit i keeps its corner i
  /// and the edge that starts there.
  Buffer<std::uint8_t> edge_flags{};
  /// None, or for each primitive the number of the one whose provoking vertex gives it flat values.
  Buffer<std::uint32_t> flat_sources{};
  /// Draws each line as a rectangle of its exact width, as a multisampled pass always does.
  bool rectangular_lines = false;
  /// In a line, `gl_PointCoord` is the pixels along it, and those from its middle. With this, the
  /// first count goes on from the line before, if that ended at the same vertex.
  bool joined_lines = false;
  /// For `or_draw`: the program fades each point to a disc, which a GPU does in its own way.
  bool smooth_points = false;
  std::uint32_t tie_group = 0;  ///< As in Draw.

  /// If there is one, it runs on each primitive, and its outputs take the vertex program's place.
  /// For adjacency it takes `lines` in fours or `triangles` in sixes.
  BoundProgram geometry{};
  /// Keeps only the primitives to which that program gives this `gl_Layer`.
  std::optional<std::uint32_t> layer{};
  /// Without a geometry program: none, or the `gl_PrimitiveID` of each primitive's fragments, in
  /// place of its number. So the triangles of one polygon can share one.
  Buffer<std::uint32_t> primitive_ids{};
};

}  // namespace touchstone
