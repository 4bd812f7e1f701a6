#include "gl/draw/other_ways.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/frame_state.hpp"
#include "gl/fixed/coloring.hpp"

namespace touchstone::gl {
namespace {

// A size that lies halfway between two whole ones may be rounded to either.
bool is_tie(float given, float drawn) {
  return given > 1 && std::abs(std::abs(given - drawn) - 0.5F) < 1.0F / 16;
}

// We cut a quad from its provoking vertex. Cut the other way, one half lacks that vertex.
void recut_quads(std::span<const std::uint32_t> quads, ProgramDraw& draw) {
  std::vector<std::uint32_t> indices(draw.vertex_count);
  std::iota(indices.begin(), indices.end(), 0);
  if (draw.indices) std::ranges::copy(*draw.indices, indices.begin());
  std::vector<std::uint32_t> flat_sources(indices.size() / 3);
  std::iota(flat_sources.begin(), flat_sources.end(), 0);
  const bool first_provokes = draw.state.shading == Shading::flat_first;
  for (const std::uint32_t first : quads) {
    const std::span<std::uint32_t> at = std::span(indices).subspan(std::size_t{3} * first, 6);
    std::ranges::copy(first_provokes ? std::array{at[0], at[1], at[5], at[1], at[2], at[5]}
                                     : std::array{at[0], at[1], at[4], at[0], at[4], at[5]},
                      at.begin());
    flat_sources[first] = flat_sources[first + 1] = first_provokes ? first : first + 1;
  }
  draw.indices = std::move(indices);
  draw.flat_sources = std::move(flat_sources);
}

void shade_again(Context& c, ShadingRequest request, ProgramDraw& draw) {
  const BoundProgram own = draw.fragment;
  request.is_other_way = true;
  shade(c, request, draw);
  // A texture that the draw also draws to has been copied anew, to the same effect.
  draw.fragment = {draw.fragment.program(), draw.fragment.uniforms(), own.textures()};
}

std::optional<OtherDraw> other_polygons(Context& c, const ShadingRequest& request,
                                        const PrimitiveList& primitives, const ProgramDraw& draw) {
  const bool is_smooth = c.state<PolygonState>().smooth && !is_multisampled(c, request.surface);
  const bool is_fogged = c.state<FogState>().enabled && draw.fragment;
  if (!is_smooth && !is_fogged && primitives.quads.empty()) return std::nullopt;
  OtherDraw other{is_smooth ? Liberty::smooth_polygons : Liberty::quads, draw};
  if (is_fogged) shade_again(c, request, other.draw);
  if (!primitives.quads.empty()) recut_quads(primitives.quads, other.draw);
  return other;
}

std::optional<OtherDraw> other_lines(Context& c, const ShadingRequest& request,
                                     const ProgramDraw& draw) {
  const bool is_smooth = draw.rectangular_lines;
  const float ours = draw.state.line_width;
  const float given = c.state<LineState>().width;
  const float width = is_tie(given, ours) ? ours + std::copysign(1.0F, given - ours) : ours;
  if (!is_smooth && width == ours) return std::nullopt;
  OtherDraw other{Liberty::lines, draw};
  if (!is_smooth) {
    other.draw.state.line_width = width;
    return other;
  }
  shade_again(c, request, other.draw);
  return other;
}

std::optional<OtherDraw> other_points(Context& c, const DrawSurface& surface,
                                      const ProgramDraw& draw) {
  const PointState& point = c.state<PointState>();
  // The bounds round it both ways.
  const float size = is_tie(point.size, draw.state.point_size) ? point.size : draw.state.point_size;
  // The bounds have a rule of their own for single pixels, which also sees a missing one.
  if (size == 1 && draw.state.point_size == 1 && !draw.fragment && surface.samples == 0 &&
      !point.program_size && point.attenuation == PointState().attenuation) {
    return std::nullopt;
  }
  OtherDraw other{Liberty::points, draw};
  other.draw.state.point_size = size;
  other.draw.smooth_points =
      c.is_legacy() && point.smooth && !point.sprite && !is_multisampled(c, surface);
  return other;
}

}  // namespace

std::optional<OtherDraw> other_way(Context& c, const ShadingRequest& request,
                                   const PrimitiveList& primitives, const ProgramDraw& draw) {
  switch (request.rasterized) {
    case Rasterized::points:
      return other_points(c, request.surface, draw);
    case Rasterized::lines:
      return other_lines(c, request, draw);
    case Rasterized::polygons:
      break;
  }
  return other_polygons(c, request, primitives, draw);
}

}  // namespace touchstone::gl
