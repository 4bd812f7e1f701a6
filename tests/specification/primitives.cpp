// Target and vertices: which vertices make each primitive, and what their values count as.
#include <algorithm>

#include "specification/rules.hpp"

namespace touchstone::specification {
namespace {

constexpr float limit = 0x1p24F;

float within_limit(float value) {
  return std::isfinite(value) ? std::clamp(value, -limit, limit) : 0;
}

Uv within_limit(Uv uv) { return {within_limit(uv.u), within_limit(uv.v)}; }

Uv second_stage_uv(const Draw& draw, std::size_t index, Uv first) {
  if (!draw.state.stage2) return {};
  if (!draw.uv2.empty()) return draw.uv2[index];
  return {first.u * draw.state.stage2->tiling, first.v * draw.state.stage2->tiling};
}

std::vector<std::size_t> places_in_draw(Primitive primitive, std::size_t i) {
  switch (primitive) {
    case Primitive::triangles:
      return {3 * i, 3 * i + 1, 3 * i + 2};
    case Primitive::strip:
      return i % 2 == 0 ? std::vector{i, i + 1, i + 2} : std::vector{i + 2, i + 1, i};
    case Primitive::fan:
      return {0, i + 1, i + 2};
    case Primitive::lines:
      return {2 * i, 2 * i + 1};
    case Primitive::points:
      return {i};
  }
  std::abort();
}

}  // namespace

std::vector<std::vector<std::size_t>> primitives(const Draw& draw) {
  const std::size_t count = draw.indices ? draw.indices->size() : draw.vertices.size();
  std::vector<std::vector<std::size_t>> all;
  while (true) {
    std::vector<std::size_t> places = places_in_draw(draw.primitive, all.size());
    if (std::ranges::max(places) >= count) return all;
    for (std::size_t& place : places) place = draw.indices ? (*draw.indices)[place] : place;
    all.push_back(places);
  }
}

std::vector<Corner> corners(const Draw& draw, std::span<const std::size_t> indices) {
  const bool has_perspective = std::ranges::all_of(indices, [&](std::size_t index) {
    return draw.vertices[index].rhw > 0 && std::isfinite(draw.vertices[index].rhw);
  });
  std::vector<Corner> result;
  for (const std::size_t index : indices) {
    const Vertex& vertex = draw.vertices[index];
    if (!(std::abs(vertex.x) <= limit && std::abs(vertex.y) <= limit && std::isfinite(vertex.z))) {
      return {};
    }
    const Uv uv = within_limit(Uv{vertex.u, vertex.v});
    result.push_back({.at = {round(vertex.x * 16), round(vertex.y * 16)},
                      .z = within_limit(vertex.z),
                      .rhw = has_perspective ? std::clamp(vertex.rhw, 1e-13F, 1e13F) : 1,
                      .color = from_argb(vertex.color),
                      .specular = from_argb(vertex.specular),
                      .uv = {uv, within_limit(second_stage_uv(draw, index, uv))},
                      .outlines_back_face = !draw.marks.empty() && draw.marks[index].back != 0,
                      .vertex = index});
  }
  return result;
}

}  // namespace touchstone::specification
