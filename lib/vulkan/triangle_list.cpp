#include "vulkan/triangle_list.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

#include "vulkan/api.hpp"
#include "vulkan/viewport_clip.hpp"

namespace touchstone::vulkan {
namespace {

template <typename Value>
bool same_bytes(const Value& a, const Value& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(*-memory-comparison): there is no padding.
}

GpuVertex vertex_at(const Piece& piece, const Corner& corner) {
  constexpr float step = 1.0F / (1 << reference_subpixel_bits);
  return {.x = static_cast<float>(corner.x) * step,
          .y = static_cast<float>(corner.y) * step,
          .z = corner.z,
          .rhw = corner.rhw,
          .color = corner.color,
          .specular = corner.specular,
          .uv = corner.uv,
          .uv2 = corner.uv2,
          .layers = piece.layers};
}

SurfacePoint surface_at(const Piece& piece, const Corner& corner) {
  const auto surface = surface_of(*piece.draw);
  return surface.empty() ? SurfacePoint{} : surface[corner.vertex];
}

// Far from 0, interpolated floats no longer tell texels apart. Taking an even number from a
// coordinate that wraps or mirrors changes no texel.
void bring_near_zero(float& a, float& b, float& c, Address address) {
  constexpr float near_enough = 8;
  if (std::abs(a) < near_enough || address == Address::clamp) return;
  const float nearest = std::clamp(0.F, std::min({a, b, c}), std::max({a, b, c}));
  for (float* coordinate : {&a, &b, &c}) *coordinate -= 2 * std::trunc(nearest / 2);
}

void bring_near_zero(Uv& a, Uv& b, Uv& c, Addressing address) {
  bring_near_zero(a.u, b.u, c.u, address.u);
  bring_near_zero(a.v, b.v, c.v, address.v);
}

// Weighs a value of a triangle's three corners.
class Mixer {
 public:
  explicit Mixer(const std::array<double, 3>& weights) : weights_(weights) {}

  // As differences, so that a constant stays exact.
  [[nodiscard]] float mix(double a, double b, double c) const {
    return static_cast<float>(a + weights_[1] * (b - a) + weights_[2] * (c - a));
  }
  [[nodiscard]] Uv mix(Uv a, Uv b, Uv c) const { return {mix(a.u, b.u, c.u), mix(a.v, b.v, c.v)}; }
  [[nodiscard]] Float3 mix(const Float3& a, const Float3& b, const Float3& c) const {
    return {mix(a[0], b[0], c[0]), mix(a[1], b[1], c[1]), mix(a[2], b[2], c[2])};
  }
  [[nodiscard]] std::uint32_t mix(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    std::uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      const auto channel = [&](std::uint32_t of) { return static_cast<double>(of >> shift & 255); };
      const float level = std::clamp(mix(channel(a), channel(b), channel(c)), 0.F, 255.F);
      color |= static_cast<std::uint32_t>(std::nearbyint(level)) << shift;
    }
    return color;
  }

  template <typename Whole, typename Part>
  Part operator()(const std::array<Whole, 3>& corners, Part Whole::*part) const {
    return mix(corners[0].*part, corners[1].*part, corners[2].*part);
  }

 private:
  std::array<double, 3> weights_;
};

// Rounding can leave a cut corner just outside its triangle, where rhw may have crossed 0.
std::array<double, 3> in_perspective(const Triangle& triangle, const CutCorner& corner) {
  std::array<double, 3> weights{};
  for (std::size_t i = 0; i < 3; ++i) weights[i] = corner.weights[i] * triangle[i].rhw;
  if (weights[0] + weights[1] + weights[2] > 0) return weights;
  for (double& weight : weights) weight = std::max<double>(weight, least_rhw);
  return weights;
}

}  // namespace

void TriangleList::reset(const Box& viewport, bool surfaces) {
  viewport_ = viewport;
  has_surfaces_ = surfaces;
  vertices_.clear();
  surfaces_.clear();
  indices_.clear();
  dropped_ = 0;
}

std::size_t TriangleList::add(const Piece& piece) {
  const std::size_t before = indices_.size();
  for (std::size_t primitive = piece.first; primitive < piece.first + piece.count; ++primitive) {
    const Assembled assembled = assemble(*piece.draw, primitive);
    dropped_ += assembled.dropped ? 1 : 0;
    for (const Triangle& triangle : assembled) add_triangle(piece, triangle);
  }
  return indices_.size() - before;
}

void TriangleList::add_triangle(const Piece& piece, Triangle triangle) {
  // The GPU's depths depend on which corner comes first, and second passes must tie.
  const auto reading_order = [](const Corner& corner) { return std::tie(corner.y, corner.x); };
  std::rotate(triangle.begin(), std::ranges::min_element(triangle, {}, reading_order),
              triangle.end());
  const State& state = piece.draw->state;
  auto& [a, b, c] = triangle;
  if (!piece.keeps_uv) {
    // The shading of other looks may depend on the coordinates themselves.
    if (!piece.draw->enhancements) bring_near_zero(a.uv, b.uv, c.uv, state.address);
    if (state.stage2) bring_near_zero(a.uv2, b.uv2, c.uv2, state.stage2->address);
  }

  if (!lies_inside(triangle, viewport_)) return add_cut(piece, triangle);
  for (const Corner& corner : triangle) indices_.push_back(shared_vertex(piece, corner));
}

void TriangleList::add_cut(const Piece& piece, const Triangle& triangle) {
  const std::size_t first = vertices_.size();
  const std::array points{surface_at(piece, triangle[0]), surface_at(piece, triangle[1]),
                          surface_at(piece, triangle[2])};
  for (const CutCorner& corner : cut(triangle, viewport_)) {
    const auto weights = in_perspective(triangle, corner);
    const double rhw = weights[0] + weights[1] + weights[2];
    const Mixer mixed({weights[0] / rhw, weights[1] / rhw, weights[2] / rhw});
    vertices_.push_back({.x = corner.x,
                         .y = corner.y,
                         .z = Mixer(corner.weights)(triangle, &Corner::z),
                         .rhw = static_cast<float>(rhw),
                         .color = mixed(triangle, &Corner::color),
                         .specular = mixed(triangle, &Corner::specular),
                         .uv = mixed(triangle, &Corner::uv),
                         .uv2 = mixed(triangle, &Corner::uv2),
                         .layers = piece.layers});
    if (!has_surfaces_) continue;
    surfaces_.push_back({mixed(points, &SurfacePoint::position),
                         mixed(points, &SurfacePoint::normal), mixed(points, &SurfacePoint::tint)});
  }
  for (std::size_t last = first + 2; last < vertices_.size(); ++last) {
    indices_.insert(indices_.end(), {u32(first), u32(last - 1), u32(last)});
  }
}

// A vertex is shared only if all its bytes agree, so what `recent_` holds needs no clearing.
std::uint32_t TriangleList::shared_vertex(const Piece& piece, const Corner& corner) {
  const GpuVertex vertex = vertex_at(piece, corner);
  std::uint32_t& place = recent_[corner.vertex % recent_.size()];
  if (place < vertices_.size() && same_bytes(vertices_[place], vertex) &&
      (!has_surfaces_ || same_bytes(surfaces_[place], surface_at(piece, corner)))) {
    return place;
  }
  place = u32(vertices_.size());
  vertices_.push_back(vertex);
  if (has_surfaces_) surfaces_.push_back(surface_at(piece, corner));
  return place;
}

}  // namespace touchstone::vulkan
