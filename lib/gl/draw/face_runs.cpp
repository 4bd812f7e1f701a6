#include "gl/draw/face_runs.hpp"

#include <algorithm>

#include "gl/draw/window_vertices.hpp"

namespace touchstone::gl {

std::vector<PrimitiveList> face_runs(Context& c, const VertexSource& source,
                                     const PrimitiveList& triangles) {
  const WindowPrimitives window(c, source, triangles);
  std::vector<PrimitiveList> runs;
  std::optional<Winding> last;
  for (std::uint32_t number = 0; number < triangles.size() / 3; ++number) {
    const std::size_t place = std::size_t{3} * number;
    const std::optional<Winding> winding = window.winding(place);
    if (runs.empty() || winding != last) {
      runs.emplace_back();
    } else if (std::ranges::binary_search(triangles.quads, number - 1)) {
      runs.back().quads.push_back(static_cast<std::uint32_t>(runs.back().ids.size() - 1));
    }
    last = winding;
    PrimitiveList& run = runs.back();
    for (std::size_t i = 0; i < 3; ++i) run.indices.push_back(triangles.vertex(place + i));
    if (!triangles.edge_flags.empty()) run.edge_flags.push_back(triangles.edge_flags[number]);
    run.ids.push_back(triangles.ids.empty() ? number : triangles.ids[number]);
  }
  return runs;
}

}  // namespace touchstone::gl
