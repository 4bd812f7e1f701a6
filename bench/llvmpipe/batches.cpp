#include "llvmpipe/batches.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/primitives.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bench {
namespace {

float to_device(float position, int side) {
  return (std::nearbyint(position * 16) / 16 + 0.5F) * 2 / static_cast<float>(side) - 1;
}

class Batcher {
 public:
  explicit Batcher(Size size) : size_(size) {}

  void operator()(const Draw& draw) {
    const State& state = draw.state;
    const Primitive primitive = is_thin(draw.primitive) ? draw.primitive : Primitive::triangles;
    const Batch* last = std::get_if<Batch>(&batches.steps.back());
    if (last == nullptr || last->primitive != primitive || last->state != state) {
      batches.steps.emplace_back(Batch{primitive, state, batches.indices.size(), 0});
    }
    add_indices(draw, first_vertex(draw));
    auto& batch = std::get<Batch>(batches.steps.back());
    batch.count = batches.indices.size() - batch.first;
    batches.uses_depth |= state.depth_test != Compare::always;
  }

  void operator()(const Clear& clear) { batches.steps.emplace_back(clear); }

  void operator()(OverlayMark /*mark*/) const {}

  Batches batches;

 private:
  // Draws that share their vertices share them here too.
  std::uint32_t first_vertex(const Draw& draw) {
    const float tiling = draw.state.stage2 ? draw.state.stage2->tiling : 1;
    const auto [place, is_new] =
        stored_.try_emplace({draw.vertices.data(), draw.vertices.size(), draw.uv2.data(), tiling},
                            static_cast<std::uint32_t>(batches.vertices.size()));
    for (std::size_t i = 0; is_new && i < draw.vertices.size(); ++i) {
      const Vertex& vertex = draw.vertices[i];
      add_vertex(vertex, draw.uv2.empty() ? Uv{vertex.u * tiling, vertex.v * tiling} : draw.uv2[i]);
    }
    return place->second;
  }

  void add_vertex(const Vertex& vertex, Uv uv2) {
    const float w = vertex.rhw > 0 && std::isfinite(vertex.rhw) ? 1 / vertex.rhw : 1;
    batches.vertices.push_back(
        {.position = {to_device(vertex.x, size_.width) * w, to_device(vertex.y, size_.height) * w,
                      vertex.z * w, w},
         .color = from_argb(vertex.color),
         .specular = from_argb(vertex.specular),
         .uv = {vertex.u, vertex.v},
         .uv2 = uv2});
    batches.needs_depth_clamp |= vertex.z < 0 || vertex.z > 1;
  }

  void add_indices(const Draw& draw, std::uint32_t base) {
    std::size_t corners = 3;
    if (is_thin(draw.primitive)) corners = draw.primitive == Primitive::lines ? 2 : 1;
    for (std::size_t i = 0; i < primitive_count(draw); ++i) {
      const auto vertices = primitive_vertices(draw, i);
      for (std::size_t k = 0; k < corners; ++k) batches.indices.push_back(base + vertices[k]);
    }
  }

  Size size_;
  std::map<std::tuple<const Vertex*, std::size_t, const Uv*, float>, std::uint32_t> stored_;
};

}  // namespace

Batches batch(const Frame& frame) {
  Batcher batcher(frame.size());
  batcher(Clear{.color = opaque_black, .depth = 0.0F});
  for (const Command& command : frame.commands()) std::visit(batcher, command);
  batcher.batches.uses_alpha = std::ranges::any_of(frame.commands(), writes_alpha);
  return std::move(batcher.batches);
}

}  // namespace touchstone::bench
