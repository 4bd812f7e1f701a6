#include "core/triangles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/edges.hpp"

namespace touchstone {
namespace {

bool has_perspective(const Vertex& vertex) { return vertex.rhw > 0 && std::isfinite(vertex.rhw); }

Uv clean_uv(Uv uv) { return {clean(uv.u), clean(uv.v)}; }

Corner make_corner(const Draw& draw, std::uint32_t index, bool perspective, int subpixel_bits) {
  const Vertex& vertex = draw.vertices[index];
  const Uv uv = clean_uv({vertex.u, vertex.v});
  Uv uv2;
  if (const auto& stage = draw.state.stage2) {
    uv2 = clean_uv(draw.uv2.empty() ? Uv{uv.u * stage->tiling, uv.v * stage->tiling}
                                    : draw.uv2[index]);
  }
  return {.x = snap(vertex.x, subpixel_bits),
          .y = snap(vertex.y, subpixel_bits),
          .z = clean(vertex.z),
          .rhw = perspective ? std::clamp(vertex.rhw, least_rhw, greatest_rhw) : 1,
          .color = vertex.color,
          .specular = vertex.specular,
          .uv = uv,
          .uv2 = uv2,
          .vertex = index};
}

Corner moved(Corner corner, std::int64_t dx, std::int64_t dy) {
  corner.x += dx;
  corner.y += dy;
  return corner;
}

// Returns its winding, if it has area.
std::optional<Winding> add(Assembled& assembled, const Corner& a, const Corner& b, const Corner& c,
                           Cull cull) {
  const Wide area = doubled_area(a, b, c);
  if (area == 0) return std::nullopt;
  if (cull != (area > 0 ? Cull::clockwise : Cull::counter_clockwise)) {
    assembled.triangles[assembled.count++] = area > 0 ? Triangle{a, b, c} : Triangle{a, c, b};
  }
  return area > 0 ? Winding::clockwise : Winding::counter_clockwise;
}

// The parallelogram that reaches `radius` to either side of a line, along its minor axis.
void add_band(Assembled& assembled, const Corner& a, const Corner& b, std::int64_t radius) {
  const bool shallow = std::abs(b.x - a.x) >= std::abs(b.y - a.y);
  const std::int64_t dx = shallow ? 0 : radius;
  const std::int64_t dy = radius - dx;
  add(assembled, moved(a, -dx, -dy), moved(b, -dx, -dy), moved(b, dx, dy), Cull::none);
  add(assembled, moved(a, -dx, -dy), moved(b, dx, dy), moved(a, dx, dy), Cull::none);
}

}  // namespace

bool is_drawable(const Vertex& vertex) {
  return std::abs(vertex.x) <= coordinate_limit && std::abs(vertex.y) <= coordinate_limit &&
         std::isfinite(vertex.z);
}

Assembled assemble(const Draw& draw, std::size_t primitive, int subpixel_bits) {
  return assemble(draw, primitive, subpixel_bits, draw.state.cull);
}

[[gnu::flatten]] Assembled assemble(const Draw& draw, std::size_t primitive, int subpixel_bits,
                                    Cull cull) {
  const auto indices = primitive_vertices(draw, primitive);
  const auto all = [&](auto holds) {
    return std::ranges::all_of(indices, [&](std::uint32_t i) { return holds(draw.vertices[i]); });
  };
  Assembled assembled;
  assembled.dropped = !all([](const Vertex& vertex) { return is_drawable(vertex); });
  if (assembled.dropped) return assembled;

  const bool perspective = all([](const Vertex& vertex) { return has_perspective(vertex); });
  const auto corner = [&](int i) {
    return make_corner(draw, indices[i], perspective, subpixel_bits);
  };
  const Corner first = corner(0);
  if (!is_thin(draw.primitive)) {
    const std::optional<Winding> winding = add(assembled, first, corner(1), corner(2), cull);
    assembled.back = winding && winding != draw.state.front_face;
    return assembled;
  }
  assembled.back = is_marked_back(draw, indices);
  if (draw.primitive == Primitive::points) {
    const auto radius = std::int64_t{point_radius(draw.state)}
                        << (subpixel_bits - reference_subpixel_bits);
    add_band(assembled, moved(first, -radius, 0), moved(first, radius, 0), radius);
  } else {
    add_band(assembled, first, corner(1),
             std::int64_t{line_thickness(draw.state)} << (subpixel_bits - 1));
  }
  return assembled;
}

}  // namespace touchstone
