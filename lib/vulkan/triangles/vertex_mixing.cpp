#include "vulkan/triangles/vertex_mixing.hpp"

#include <algorithm>
#include <cmath>

#include "program/program.hpp"

namespace touchstone::vulkan {
namespace {

// Weighs a value of a triangle's three corners.
class Mixer {
 public:
  explicit Mixer(const Weights& weights) : weights_(weights) {}

  // As differences, so that a constant stays exact.
  [[nodiscard]] float mix(double a, double b, double c) const {
    return static_cast<float>(a + weights_[1] * (b - a) + weights_[2] * (c - a));
  }
  [[nodiscard]] Uv mix(Uv a, Uv b, Uv c) const { return {mix(a.u, b.u, c.u), mix(a.v, b.v, c.v)}; }
  [[nodiscard]] VertexColor mix(const VertexColor& a, const VertexColor& b,
                                const VertexColor& c) const {
    VertexColor color{};
    for (std::size_t i = 0; i < color.size(); ++i) {
      color[i] = static_cast<std::uint16_t>(
          nearest_whole(std::clamp(mix(a[i], b[i], c[i]), 0.F, 65535.F)));
    }
    return color;
  }

 private:
  Weights weights_;
};

struct Perspective {
  Mixer mixer;
  float rhw;
};

// Rounding can leave a cut corner just outside its triangle, where rhw may have crossed 0.
Perspective in_perspective(const std::array<float, 3>& rhws, Weights weights) {
  for (std::size_t i = 0; i < 3; ++i) weights[i] *= rhws[i];
  if (!(weights[0] + weights[1] + weights[2] > 0)) {
    for (double& weight : weights) weight = std::max<double>(weight, least_rhw);
  }
  const double rhw = weights[0] + weights[1] + weights[2];
  return {Mixer({weights[0] / rhw, weights[1] / rhw, weights[2] / rhw}), static_cast<float>(rhw)};
}

}  // namespace

GpuVertex within(const std::array<GpuVertex, 3>& corners, const Weights& weights) {
  const auto& [a, b, c] = corners;
  const auto [mixer, rhw] = in_perspective({a.rhw, b.rhw, c.rhw}, weights);
  return {.z = Mixer(weights).mix(a.z, b.z, c.z),
          .rhw = rhw,
          .color = mixer.mix(a.color, b.color, c.color),
          .specular = mixer.mix(a.specular, b.specular, c.specular),
          .uv = mixer.mix(a.uv, b.uv, c.uv),
          .uv2 = mixer.mix(a.uv2, b.uv2, c.uv2),
          .layers = a.layers};
}

void within(const Draw& draw, const Triangle& corners, const Weights& weights,
            std::span<float> vertex) {
  const auto& [a, b, c] = corners;
  const auto [mixer, rhw] = in_perspective({a.rhw, b.rhw, c.rhw}, weights);
  const Mixer linear(weights);
  vertex[2] = linear.mix(a.z, b.z, c.z);
  vertex[3] = rhw;
  const std::span<float> varyings = vertex.subspan(position_words);
  for (std::size_t i = 0; i < varyings.size(); ++i) {
    const Program& program = *draw.program.program();
    const program::Interpolation how = program.interface.inputs[program.varyings[i]].interpolation;
    const auto at = [&](const Corner& corner) {
      return draw.varyings[corner.vertex * varyings.size() + i];
    };
    varyings[i] = how == program::Interpolation::flat
                      ? at(a)
                      : (how == program::Interpolation::perspective ? mixer : linear)
                            .mix(at(a), at(b), at(c));
  }
}

std::array<GpuVertex, 2> column_ends(const GpuVertex& a, const GpuVertex& b,
                                     const std::array<double, 2>& shares) {
  const double held = std::clamp(shares[0], 0.0, 1.0);
  const GpuVertex column = within({a, b, a}, {1 - held, held, 0});
  std::array ends{column, column};
  std::array<double, 2> weights{};  // Of `b`, in perspective.
  for (const int i : {0, 1}) {
    // Beyond an end it may be negative, which the shader takes as the pixel rules do, but not 0.
    double rhw = a.rhw + shares[i] * (double{b.rhw} - a.rhw);
    const double least = 0x1p-10 * std::min(a.rhw, b.rhw);
    if (std::abs(rhw) < least) rhw = -least;
    ends[i].rhw = static_cast<float>(rhw);
    weights[i] = shares[i] * b.rhw / rhw;
  }
  const double step = weights[1] - weights[0];
  for (Uv GpuVertex::*stage : {&GpuVertex::uv, &GpuVertex::uv2}) {
    Uv& uv = ends[1].*stage;
    uv.u += static_cast<float>(step * (double{(b.*stage).u} - (a.*stage).u));
    uv.v += static_cast<float>(step * (double{(b.*stage).v} - (a.*stage).v));
  }
  return ends;
}

}  // namespace touchstone::vulkan
