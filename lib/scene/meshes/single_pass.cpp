#include "scene/meshes/single_pass.hpp"

#include <algorithm>
#include <optional>

namespace touchstone::pipeline {
namespace {

std::optional<Combine> combine_like(Blend blend) {
  using enum BlendFactor;
  if (blend == blend::add) return Combine::add;
  if (blend == blend::alpha) return Combine::texture_alpha;
  if (blend == Blend{destination_color, zero} || blend == Blend{zero, source_color}) {
    return Combine::modulate;
  }
  if (blend == Blend{destination_color, source_color}) return Combine::modulate2x;
  return std::nullopt;
}

// The second pass must land on just the fragments that the first left visible, which takes depth
// and no holes. And a stage has no vertex color of its own.
bool can_fold(const Draw& first, const Draw& second) {
  return first.state.depth_write && !first.state.alpha_test && !second.state.alpha_test &&
         second.state.texture && std::ranges::all_of(second.vertices, [](const Vertex& vertex) {
           return vertex.color == to_argb(opaque_white);
         });
}

}  // namespace

void fold_second_pass(DrawBatch& batch, const Stage& stage, Arena& arena) {
  // The enhanced look treats a second stage differently from a pass.
  const bool enhanced = stage.look.linear_light || batch.passes.front().enhancements;
  if (batch.passes.size() != 2 || batch.sorted || enhanced) return;
  Draw& first = batch.passes[0];
  const Draw& second = batch.passes[1];
  const std::optional<Combine> combine = combine_like(second.state.blend);
  if (!combine || !can_fold(first, second)) return;

  first.state.stage2 = Stage2{.texture = second.state.texture,
                              .filter = second.state.filter,
                              .address = second.state.address,
                              .combine = *combine};
  const auto uv = arena.allocate<Uv>(second.vertices.size());
  std::ranges::transform(second.vertices, uv.begin(), [](const Vertex& vertex) {
    return Uv{vertex.u, vertex.v};
  });
  first.uv2 = arena.share(uv);
  batch.passes.pop_back();
}

}  // namespace touchstone::pipeline
