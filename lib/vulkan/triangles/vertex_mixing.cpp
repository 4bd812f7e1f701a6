#include "vulkan/triangles/vertex_mixing.hpp"

#include <algorithm>
#include <cmath>

namespace touchstone::vulkan {
namespace {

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
  [[nodiscard]] VertexColor mix(const VertexColor& a, const VertexColor& b,
                                const VertexColor& c) const {
    VertexColor color{};
    for (std::size_t i = 0; i < color.size(); ++i) {
      color[i] = static_cast<std::uint16_t>(whole(mix(a[i], b[i], c[i]), 65535));
    }
    return color;
  }
  [[nodiscard]] std::uint32_t mix_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    std::uint32_t bytes = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      bytes |= whole(mix(a >> shift & 255, b >> shift & 255, c >> shift & 255), 255) << shift;
    }
    return bytes;
  }

 private:
  static std::uint32_t whole(float value, float most) {
    return static_cast<std::uint32_t>(nearest_whole(std::clamp(value, 0.F, most)));
  }

  std::array<double, 3> weights_;
};

// Rounding can leave a cut corner just outside its triangle, where rhw may have crossed 0.
std::array<double, 3> in_perspective(const std::array<WholeVertex, 3>& corners,
                                     std::array<double, 3> weights) {
  for (std::size_t i = 0; i < 3; ++i) weights[i] *= corners[i].vertex.rhw;
  if (weights[0] + weights[1] + weights[2] > 0) return weights;
  for (double& weight : weights) weight = std::max<double>(weight, least_rhw);
  return weights;
}

}  // namespace

WholeVertex within(const std::array<WholeVertex, 3>& corners,
                   const std::array<double, 3>& weights) {
  const auto scaled = in_perspective(corners, weights);
  const double rhw = scaled[0] + scaled[1] + scaled[2];
  const Mixer mixer({scaled[0] / rhw, scaled[1] / rhw, scaled[2] / rhw});
  const auto& [a, p] = corners[0];
  const auto& [b, q] = corners[1];
  const auto& [c, r] = corners[2];
  return {{.z = Mixer(weights).mix(a.z, b.z, c.z),
           .rhw = static_cast<float>(rhw),
           .color = mixer.mix(a.color, b.color, c.color),
           .specular = mixer.mix(a.specular, b.specular, c.specular),
           .uv = mixer.mix(a.uv, b.uv, c.uv),
           .uv2 = mixer.mix(a.uv2, b.uv2, c.uv2),
           .layers = a.layers},
          {mixer.mix(p.position, q.position, r.position), mixer.mix(p.normal, q.normal, r.normal),
           mixer.mix_bytes(p.tint, q.tint, r.tint)}};
}

WholeVertex along(const WholeVertex& from, const WholeVertex& to, double share) {
  return within({from, to, from}, {1 - share, share, 0});
}

std::array<WholeVertex, 2> column_ends(const WholeVertex& from, const WholeVertex& to,
                                       const std::array<double, 2>& shares) {
  const WholeVertex column = along(from, to, std::clamp(shares[0], 0.0, 1.0));
  std::array ends{column, column};
  const GpuVertex& a = from.vertex;
  const GpuVertex& b = to.vertex;
  std::array<double, 2> weights{};  // Of `to`, in perspective.
  for (const int i : {0, 1}) {
    // Beyond an end it may be negative, which the shader takes as the pixel rules do, but not 0.
    double rhw = a.rhw + shares[i] * (double{b.rhw} - a.rhw);
    const double least = 0x1p-10 * std::min(a.rhw, b.rhw);
    if (std::abs(rhw) < least) rhw = -least;
    ends[i].vertex.rhw = static_cast<float>(rhw);
    weights[i] = shares[i] * b.rhw / rhw;
  }
  const double step = weights[1] - weights[0];
  for (Uv GpuVertex::*stage : {&GpuVertex::uv, &GpuVertex::uv2}) {
    Uv& uv = ends[1].vertex.*stage;
    uv.u += static_cast<float>(step * (double{(b.*stage).u} - (a.*stage).u));
    uv.v += static_cast<float>(step * (double{(b.*stage).v} - (a.*stage).v));
  }
  return ends;
}

}  // namespace touchstone::vulkan
