#include "vulkan/triangles/triangle_list.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

#include "vulkan/driver/api.hpp"
#include "vulkan/triangles/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

template <typename Value>
bool same_bytes(const Value& a, const Value& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(*-memory-comparison): there is no padding.
}

float in_pixels(std::int64_t steps) { return static_cast<float>(steps) * (1.0F / pixel_steps); }

GpuVertex vertex_at(const PrimitiveRange& range, const Corner& corner) {
  return {.x = in_pixels(corner.x),
          .y = in_pixels(corner.y),
          .z = corner.z,
          .rhw = corner.rhw,
          .color = vertex_color(corner.color),
          .specular = vertex_color(corner.specular),
          .uv = corner.uv,
          .uv2 = corner.uv2,
          .layers = range.layers};
}

SurfacePoint surface_at(const PrimitiveRange& range, const Corner& corner) {
  const auto surface = surface_of(*range.draw);
  return surface.empty() ? SurfacePoint{} : surface[corner.vertex];
}

WholeVertex whole_vertex_at(const PrimitiveRange& range, const Corner& corner) {
  return {vertex_at(range, corner), surface_at(range, corner)};
}

// Far from 0, interpolated floats no longer tell texels apart. Taking an even number from a
// coordinate that wraps or mirrors changes no texel.
void bring_near_zero(float& a, float& b, float& c, Address address) {
  constexpr float near_enough = 8;
  if (std::abs(a) < near_enough || (address != Address::wrap && address != Address::mirror)) return;
  const float nearest = std::clamp(0.F, std::min({a, b, c}), std::max({a, b, c}));
  for (float* coordinate : {&a, &b, &c}) *coordinate -= 2 * std::trunc(nearest / 2);
}

void bring_near_zero(Uv& a, Uv& b, Uv& c, Addressing address) {
  bring_near_zero(a.u, b.u, c.u, address.u);
  bring_near_zero(a.v, b.v, c.v, address.v);
}

void bring_near_zero(const PrimitiveRange& range, Triangle& triangle) {
  if (range.keeps_uv) return;
  const State& state = range.draw->state;
  auto& [a, b, c] = triangle;
  // The shading of other looks may depend on the coordinates themselves.
  if (!range.draw->enhancements) bring_near_zero(a.uv, b.uv, c.uv, state.address);
  if (state.stage2) bring_near_zero(a.uv2, b.uv2, c.uv2, state.stage2->address);
}

}  // namespace

void TriangleList::reset(const PixelGrid& grid, bool surfaces) {
  grid_ = grid;
  has_surfaces_ = surfaces;
  vertices_.clear();
  surfaces_.clear();
  indices_.clear();
  dropped_ = 0;
}

std::size_t TriangleList::add(const PrimitiveRange& range) {
  const Draw& draw = *range.draw;
  const bool two_sided = draw.state.stencil_back.has_value();
  const bool splits_lines = draw.primitive == Primitive::lines && grid_.samples_centers;
  const std::size_t before = indices_.size();
  for (std::size_t primitive = range.first; primitive < range.first + range.count; ++primitive) {
    const Assembled assembled = assemble(draw, primitive);
    dropped_ += assembled.dropped ? 1 : 0;
    if (assembled.count == 0) continue;
    const std::size_t first = indices_.size();
    if (splits_lines) {
      add_line(range, primitive, assembled.triangles[0]);
    } else {
      for (const Triangle& triangle : assembled) add_triangle(range, triangle);
    }
    if (!two_sided || !assembled.back) continue;
    for (std::size_t i = first; i < indices_.size(); i += 3)
      std::swap(indices_[i + 1], indices_[i + 2]);
  }
  return indices_.size() - before;
}

void TriangleList::add_triangle(const PrimitiveRange& range, Triangle triangle) {
  // The GPU's depths depend on which corner comes first, and second passes must tie.
  const auto reading_order = [](const Corner& corner) { return std::tie(corner.y, corner.x); };
  std::rotate(triangle.begin(), std::ranges::min_element(triangle, {}, reading_order),
              triangle.end());
  bring_near_zero(range, triangle);
  if (!lies_inside(triangle, grid_.viewport)) return add_cut(range, triangle);
  for (const Corner& corner : triangle) indices_.push_back(shared_vertex(range, corner));
}

void TriangleList::add_cut(const PrimitiveRange& range, const Triangle& triangle) {
  const std::size_t first = vertices_.size();
  const std::array corners{whole_vertex_at(range, triangle[0]), whole_vertex_at(range, triangle[1]),
                           whole_vertex_at(range, triangle[2])};
  for (const CutCorner& corner : cut(triangle, grid_.viewport, grid_.subpixel_bits)) {
    add_vertex(within(corners, corner.weights), corner.x, corner.y);
  }
  add_fan(first);
}

// `half` is of the line's parallelogram, and so has the values of both its ends.
void TriangleList::add_line(const PrimitiveRange& range, std::size_t primitive, Triangle half) {
  const Draw& draw = *range.draw;
  const auto indices = primitive_vertices(draw, primitive);
  const auto end = [&](int which) {
    return LineEnd{snap(draw.vertices[indices[which]].x), snap(draw.vertices[indices[which]].y)};
  };
  const auto quads =
      splitter_.split(end(0), end(1), line_thickness(draw.state), grid_.target, grid_.viewport);
  const bool steep = splitter_.steep();

  bring_near_zero(range, half);
  std::int64_t Corner::*const major = steep ? &Corner::y : &Corner::x;
  const auto [low, high] = std::ranges::minmax(half, {}, major);
  const WholeVertex from = whole_vertex_at(range, low);
  const WholeVertex to = whole_vertex_at(range, high);
  const auto share = [start = low.*major, run = high.*major - low.*major](std::int64_t place) {
    return static_cast<double>(place - start) / static_cast<double>(run);
  };
  for (const LineQuad& quad : quads) {
    const std::array shares{share(quad.major[0]), share(quad.major[1])};
    const auto ends = quad.is_one_column
                          ? column_ends(from, to, shares)
                          : std::array{along(from, to, shares[0]), along(from, to, shares[1])};
    // Clockwise from the top left, each corner's end and side.
    constexpr std::array<std::array<int, 2>, 4> shallow_corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    const std::size_t first = vertices_.size();
    for (auto [which, side] : shallow_corners) {
      if (steep) std::swap(which, side);
      const float column = in_pixels(quad.major[which]);
      const float row = in_pixels(quad.minor[which] + side * quad.thickness);
      add_vertex(ends[which], steep ? row : column, steep ? column : row);
    }
    add_fan(first);
  }
}

void TriangleList::add_vertex(WholeVertex whole, float x, float y) {
  whole.vertex.x = x;
  whole.vertex.y = y;
  vertices_.push_back(whole.vertex);
  if (has_surfaces_) surfaces_.push_back(whole.surface);
}

void TriangleList::add_fan(std::size_t first) {
  for (std::size_t last = first + 2; last < vertices_.size(); ++last) {
    indices_.insert(indices_.end(), {u32(first), u32(last - 1), u32(last)});
  }
}

// A vertex is shared only if all its bytes agree, so what `recent_` holds needs no clearing.
std::uint32_t TriangleList::shared_vertex(const PrimitiveRange& range, const Corner& corner) {
  const GpuVertex vertex = vertex_at(range, corner);
  std::uint32_t& place = recent_[corner.vertex % recent_.size()];
  if (place < vertices_.size() && same_bytes(vertices_[place], vertex) &&
      (!has_surfaces_ || same_bytes(surfaces_[place], surface_at(range, corner)))) {
    return place;
  }
  place = u32(vertices_.size());
  vertices_.push_back(vertex);
  if (has_surfaces_) surfaces_.push_back(surface_at(range, corner));
  return place;
}

}  // namespace touchstone::vulkan
