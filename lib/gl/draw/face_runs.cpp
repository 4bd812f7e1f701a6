#include "gl/draw/face_runs.hpp"

#include <algorithm>
#include <bit>

#include "geometry/triangle_plane.hpp"
#include "geometry/vertex_outputs.hpp"

namespace touchstone::gl {

std::vector<std::uint32_t> face_runs(const geometry::ShadedPrimitives& triangles) {
  std::array<geometry::Output, 4> position{};
  for (int axis = 0; axis < 4; ++axis) {
    position[axis] = geometry::find_output(*triangles.program, program::BuiltIn::position, 0, axis);
  }
  std::vector<std::uint32_t> runs;
  std::optional<Winding> last;
  for (std::size_t first = 0; first < triangles.indices.size(); first += 3) {
    std::array<geometry::Homogeneous, 3> corners{};
    for (std::size_t i = 0; i < 12; ++i) {
      if (const geometry::Output output = position[i % 4]) {
        corners[i / 4][i % 4] =
            std::bit_cast<float>(triangles.outputs[*output][triangles.indices[first + i / 4]]);
      }
    }
    const std::optional<Winding> winding = geometry::TrianglePlane(corners, {1, 1, 1}).winding();
    runs.push_back(runs.empty() ? 0 : runs.back() + (winding != last ? 1 : 0));
    last = winding;
  }
  return runs;
}

std::vector<PrimitiveList> cut_into_runs(const PrimitiveList& triangles,
                                         std::span<const std::uint32_t> runs) {
  std::vector<PrimitiveList> lists(runs.empty() ? 0 : runs.back() + 1);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto number = static_cast<std::uint32_t>(i % (triangles.size() / 3));
    PrimitiveList& list = lists[runs[i]];
    if (!list.ids.empty() && std::ranges::binary_search(triangles.quads, number - 1)) {
      list.quads.push_back(static_cast<std::uint32_t>(list.ids.size() - 1));
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      list.indices.push_back(triangles.vertex(std::size_t{3} * number + corner));
    }
    if (!triangles.edge_flags.empty()) list.edge_flags.push_back(triangles.edge_flags[number]);
    list.ids.push_back(triangles.ids.empty() ? number : triangles.ids[number]);
  }
  return lists;
}

}  // namespace touchstone::gl
