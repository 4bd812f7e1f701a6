#include "scene/magnified.hpp"

#include <cmath>

#include "core/vector_math.hpp"

namespace touchstone::pipeline {
namespace {

bool is_mostly_minified(const Draw& draw, const Batch& batch) {
  const auto texels = static_cast<float>(draw.state.texture->size().area());
  double balance = 0;  // The minified area, less the rest.
  for (const Run& run : batch.runs) {
    if (run.primitive != Primitive::triangles) continue;
    for (std::size_t i = run.first; i < run.first + run.count; i += 3) {
      const Vertex& a = draw.vertices[batch.indices[i]];
      const Vertex& b = draw.vertices[batch.indices[i + 1]];
      const Vertex& c = draw.vertices[batch.indices[i + 2]];
      const float pixels = std::abs(cross(Vec2{b.x - a.x, b.y - a.y}, {c.x - a.x, c.y - a.y}));
      const float share = std::abs(cross(Vec2{b.u - a.u, b.v - a.v}, {c.u - a.u, c.v - a.v}));
      balance += share * texels > pixels ? pixels : -pixels;
    }
  }
  return balance > 0;
}

}  // namespace

void point_sample_if_magnified(Batch& batch, const Material& material) {
  for (std::size_t i = 0; i < batch.passes.size(); ++i) {
    Draw& draw = batch.passes[i];
    if (!(i == 0 ? material.first : *material.second).point_if_magnified) continue;
    if (draw.state.texture && !is_mostly_minified(draw, batch)) draw.state.filter = Filter::point;
  }
}

}  // namespace touchstone::pipeline
