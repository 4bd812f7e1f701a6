#include "llvmpipe/batches.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/commands.hpp"
#include "core/primitives.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bench {
namespace {

class Batcher {
 public:
  explicit Batcher(bool snaps) : snaps_(snaps) {}

  void operator()(const Draw& draw) {
    const std::uint32_t base = first_vertex(draw);
    const Primitive primitive = is_thin(draw.primitive) ? draw.primitive : Primitive::triangles;
    std::size_t corners = 3;
    if (is_thin(primitive)) corners = primitive == Primitive::lines ? 2 : 1;
    Batch* batch = nullptr;
    for (std::size_t i = 0; i < primitive_count(draw); ++i) {
      const auto vertices = primitive_vertices(draw, i);
      const bool back = is_thin(primitive) && is_marked_back(draw, vertices);
      if (batch == nullptr || batch->back != back) batch = &batch_for(primitive, back, draw.state);
      for (std::size_t k = 0; k < corners; ++k) batches.indices.push_back(base + vertices[k]);
      batch->count += corners;
    }
    batches.uses_depth |= draw.state.depth_test != Compare::always;
    batches.uses_stencil |= draw.state.stencil || draw.state.stencil_back;
  }

  void operator()(const Clear& clear) { batches.steps.emplace_back(clear); }
  void operator()(const Copy& copy) { batches.steps.emplace_back(copy); }
  void operator()(OverlayMark /*mark*/) const {}

  void operator()(const RenderPass& pass) {
    size_ = first_target(pass)->size();
    stored_.clear();
    batches.steps.emplace_back(pass);
  }

  Batches batches;

 private:
  Batch& batch_for(Primitive primitive, bool back, const State& state) {
    const Batch* last = std::get_if<Batch>(&batches.steps.back());
    if (!last || last->primitive != primitive || last->back != back || last->state != state) {
      batches.steps.emplace_back(Batch{primitive, back, state, batches.indices.size(), 0});
    }
    return std::get<Batch>(batches.steps.back());
  }

  [[nodiscard]] float to_device(float position, int side) const {
    if (snaps_) position = std::nearbyint(position * 16) / 16;
    return (position + 0.5F) * 2 / static_cast<float>(side) - 1;
  }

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

  bool snaps_;
  Size size_;
  std::map<std::tuple<const Vertex*, std::size_t, const Uv*, float>, std::uint32_t> stored_;
};

}  // namespace

Batches batch(const Frame& frame, bool snaps) {
  Batcher batcher(snaps);
  batcher(frame.main_pass());
  for (const Command& command : frame.commands()) std::visit(batcher, command);
  const auto needs_alpha = [](const Command& command) {
    // A target without that channel could not be copied to, and would have an opaque border.
    bool reads_target = false;
    for_each_texture(command, [&](const TextureRef& read) { reads_target |= read->is_target(); });
    return writes_alpha(command) || std::holds_alternative<Copy>(command) || reads_target;
  };
  batcher.batches.uses_alpha = std::ranges::any_of(frame.commands(), needs_alpha);
  return std::move(batcher.batches);
}

}  // namespace touchstone::bench
