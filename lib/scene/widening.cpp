#include "scene/widening.hpp"

#include <array>
#include <cmath>
#include <cstdint>

#include "core/primitives.hpp"
#include "scene/batch.hpp"
#include "scene/vector_math.hpp"

namespace touchstone::pipeline {
namespace {

// As the device snaps it, so that moving by half pixels rounds no further.
Vec2 snapped(const Vertex& vertex) {
  return {std::nearbyint(vertex.x * 16) / 16, std::nearbyint(vertex.y * 16) / 16};
}

// Four entries for each primitive: those of its first end, its second twice, and its first again.
template <typename T>
std::span<T> for_corners(const Draw& draw, const Buffer<T>& values, Arena& arena) {
  const std::span<T> out = arena.allocate<T>(4 * primitive_count(draw));
  for (std::size_t i = 0; i < out.size(); i += 4) {
    const auto ends = primitive_vertices(draw, i / 4);
    out[i] = out[i + 3] = values[ends[0]];
    out[i + 1] = out[i + 2] = values[ends[1]];
  }
  return out;
}

void spread(std::span<Vertex, 4> corners, Primitive primitive, float half) {
  const Vec2 along{primitive == Primitive::points ? half : 0, 0};
  const Vec2 a = snapped(corners[0]) - along;
  const Vec2 b = snapped(corners[1]) + along;
  const Vec2 across = std::abs(b.x - a.x) >= std::abs(b.y - a.y) ? Vec2{0, half} : Vec2{half, 0};
  const std::array places{a - across, b - across, b + across, a + across};
  for (std::size_t i = 0; i < places.size(); ++i) {
    corners[i].x = places[i].x;
    corners[i].y = places[i].y;
  }
}

}  // namespace

void widen(Draw& draw, int width, Arena& arena) {
  constexpr std::array<std::uint32_t, 6> fan{0, 1, 2, 0, 2, 3};
  const std::span<Vertex> vertices = for_corners(draw, draw.vertices, arena);
  const auto indices = arena.allocate<std::uint32_t>(fan.size() * primitive_count(draw));
  auto index = indices.begin();
  for (std::uint32_t first = 0; first < vertices.size(); first += 4) {
    spread(vertices.subspan(first).first<4>(), draw.primitive, static_cast<float>(width) / 2);
    for (const std::uint32_t corner : fan) *index++ = first + corner;
  }
  if (!draw.uv2.empty()) draw.uv2 = arena.share(for_corners(draw, draw.uv2, arena));
  if (draw.enhancements && !draw.enhancements->surface.empty()) {
    set_surface(draw, arena.share(for_corners(draw, draw.enhancements->surface, arena)));
  }
  draw.primitive = Primitive::triangles;
  draw.vertices = arena.share(vertices);
  draw.indices = arena.share(indices);
}

}  // namespace touchstone::pipeline
