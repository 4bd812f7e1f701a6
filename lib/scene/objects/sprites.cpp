#include "scene/objects/sprites.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "scene/view.hpp"

namespace touchstone::pipeline {
namespace {

// A sprite along one axis: its two edges in view units, and their texture coordinates.
struct Extent {
  std::array<float, 2> edges;
  std::array<float, 2> coordinates;

  // Returns whether any of it is left.
  bool trim(float least, float most) {
    if (std::max(edges[0], edges[1]) < least || std::min(edges[0], edges[1]) > most) return false;
    for (std::size_t end = 0; end < 2; ++end) {
      const float bound = std::clamp(edges[end], least, most);
      if (bound == edges[end]) continue;
      coordinates[end] =
          mix(coordinates[0], coordinates[1], (bound - edges[0]) / (edges[1] - edges[0]));
      edges[end] = bound;
    }
    return true;
  }
};

struct PlacedSprite {
  const Sprite* sprite;
  const Material* material;
  Extent across;
  Extent down;
  float biased_z;
};

std::vector<PlacedSprite> place_sprites(const SpriteSet& set, const Projection& view) {
  const Transform transform = to_camera(view.camera(), set.position, {}, set.scale);
  const Sides& bounds = view.bounds();
  std::vector<PlacedSprite> placed;
  placed.reserve(set.sprites.size());
  for (const Sprite& sprite : set.sprites) {
    if (sprite.hidden) continue;
    const Vec3 center = transform(sprite.offset);
    const Vec2 half = sprite.half_size;
    const float divisor = view.divisor(center.z);
    if (!(view.camera().near <= center.z && center.z <= view.far())) continue;
    if (!(divisor <= view.scale().x * half.x)) continue;  // Under a pixel.
    const float w = 1 / divisor;
    Extent across{{(center.x - half.x) * w, (center.x + half.x) * w},
                  {sprite.top_left.u, sprite.bottom_right.u}};
    Extent down{{(center.y - half.y) * w, (center.y + half.y) * w},
                {sprite.top_left.v, sprite.bottom_right.v}};
    if (!across.trim(bounds.left, bounds.right) || !down.trim(bounds.top, bounds.bottom)) continue;
    const bool has_own = sprite.material && !is_opaque(set.material);
    placed.push_back({&sprite, has_own ? sprite.material.get() : &set.material, across, down,
                      center.z + sprite.bias});
  }
  return placed;
}

// Top left, top right, bottom left, bottom right.
void write_corners(const PlacedSprite& placed, std::uint32_t color, const Projection& view,
                   std::span<Vertex> out) {
  const float depth = depth_at(view, std::max(placed.biased_z, view.camera().near));
  for (std::size_t corner = 0; corner < 4; ++corner) {
    const std::size_t column = corner % 2;
    const std::size_t row = corner / 2;
    const Vec2 pixel = to_screen(view, {placed.across.edges[column], placed.down.edges[row]});
    out[corner] = {.x = reach_edge(pixel.x, view.edges().left),
                   .y = reach_edge(pixel.y, view.edges().top),
                   .z = depth,
                   .rhw = 0.5F,
                   .color = color,
                   .u = placed.across.coordinates[column],
                   .v = placed.down.coordinates[row]};
  }
}

Buffer<Vertex> pass_vertices(std::span<const PlacedSprite> sprites, const Pass& pass,
                             const Projection& view, Arena& arena) {
  const bool colored = pass.lit && sprites.front().material->first.lit;
  const auto vertices = arena.allocate<Vertex>(4 * sprites.size());
  for (std::size_t i = 0; i < sprites.size(); ++i) {
    const Sprite& sprite = *sprites[i].sprite;
    const Color color = (colored ? sprite.color : white) * sprite.fade * pass.tint;
    write_corners(sprites[i], pack(color), view, vertices.subspan(4 * i));
  }
  return arena.share(vertices);
}

DrawBatch batch_of(std::span<const PlacedSprite> sprites, const SpriteSet& set, const Stage& stage,
                   Arena& arena) {
  constexpr std::array<std::uint32_t, 6> strip{0, 1, 2, 2, 1, 3};
  const bool sorted = !is_opaque(set.material);
  const auto count = static_cast<std::uint32_t>(sprites.size());
  const auto indices = arena.allocate<std::uint32_t>(strip.size() * count);
  const auto runs = arena.allocate<IndexRun>(sorted ? count : 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < strip.size(); ++k) indices[strip.size() * i + k] = 4 * i + strip[k];
    if (sorted) runs[i] = {6 * i, 6, Primitive::triangles, sort_key(sprites[i].biased_z)};
  }
  if (!sorted) runs[0] = {0, 6 * count, Primitive::triangles, 0};

  DrawBatch batch{.indices = arena.share(indices), .runs = arena.share(runs), .sorted = sorted};
  const Material& material = *sprites.front().material;
  for (std::size_t i = 0; i < (sorted ? pass_count(material) : 1); ++i) {
    const Pass& pass = pass_at(material, i);
    batch.passes.push_back(stage.start_draw(set.name, pass));
    batch.passes.back().vertices = pass_vertices(sprites, pass, stage.view, arena);
  }
  return batch;
}

}  // namespace

std::vector<DrawBatch> sprite_batches(const SpriteSet& set, const Stage& stage, Arena& arena) {
  const std::vector<PlacedSprite> placed = place_sprites(set, stage.view);
  std::vector<DrawBatch> batches;
  for (auto first = placed.begin(); first != placed.end();) {
    const auto last = std::find_if(first, placed.end(), [&](const PlacedSprite& sprite) {
      return sprite.material != first->material;
    });
    batches.push_back(batch_of({first, last}, set, stage, arena));
    first = last;
  }
  return batches;
}

}  // namespace touchstone::pipeline
