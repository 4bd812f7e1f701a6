#include "core/triangles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/edges.hpp"

namespace touchstone {
namespace {

bool is_drawable(const Vertex& vertex) {
  return std::abs(vertex.x) <= coordinate_limit && std::abs(vertex.y) <= coordinate_limit &&
         std::isfinite(vertex.z);
}

bool has_perspective(const Vertex& vertex) { return vertex.rhw > 0 && std::isfinite(vertex.rhw); }

// Adding 0 turns -0 into 0.
float clean(float value) {
  return std::isfinite(value) ? std::clamp(value, -coordinate_limit, coordinate_limit) + 0.0F : 0;
}

Uv clean(Uv uv) { return {clean(uv.u), clean(uv.v)}; }

std::int64_t snap(float position, int subpixel_bits) {
  return static_cast<std::int64_t>(nearest_whole(double{position} * (1 << subpixel_bits)));
}

Corner make_corner(const Draw& draw, std::uint32_t index, bool perspective, int subpixel_bits) {
  const Vertex& vertex = draw.vertices[index];
  const Uv uv = clean({vertex.u, vertex.v});
  Uv uv2;
  if (const auto& stage = draw.state.stage2) {
    uv2 =
        clean(draw.uv2.empty() ? Uv{uv.u * stage->tiling, uv.v * stage->tiling} : draw.uv2[index]);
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

void add(Assembled& assembled, const Corner& a, const Corner& b, const Corner& c, Cull cull) {
  const Wide area = doubled_area(a, b, c);
  if (area == 0 || cull == (area > 0 ? Cull::clockwise : Cull::counter_clockwise)) return;
  assembled.triangles[assembled.count++] = area > 0 ? Triangle{a, b, c} : Triangle{a, c, b};
}

void add_line(Assembled& assembled, const Corner& a, const Corner& b, std::int64_t half_pixel) {
  const bool shallow = std::abs(b.x - a.x) >= std::abs(b.y - a.y);
  const std::int64_t dx = shallow ? 0 : half_pixel;
  const std::int64_t dy = half_pixel - dx;
  const auto corner = [&](ThinCorner at) {
    return moved(at.end == 0 ? a : b, at.side * dx, at.side * dy);
  };
  for (const auto& half : thin_halves) {
    add(assembled, corner(half[0]), corner(half[1]), corner(half[2]), Cull::none);
  }
}

}  // namespace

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
  const std::int64_t half_pixel = std::int64_t{1} << (subpixel_bits - 1);
  const Corner first = corner(0);
  if (draw.primitive == Primitive::points) {
    add_line(assembled, moved(first, -half_pixel, 0), moved(first, half_pixel, 0), half_pixel);
  } else if (draw.primitive == Primitive::lines) {
    add_line(assembled, first, corner(1), half_pixel);
  } else {
    add(assembled, first, corner(1), corner(2), cull);
  }
  return assembled;
}

}  // namespace touchstone
