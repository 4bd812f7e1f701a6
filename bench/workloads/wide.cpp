// Frames unlike the standard six, each hard on one part of a rasterizer.
#include <array>
#include <cmath>

#include "workloads/patterns.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {
namespace {

Vertex scattered(Stage& stage) {
  const Color color = random_color(stage.random, {0.2F, 0.2F, 0.2F, 0.3F}, {1, 1, 1, 1});
  return stage.anywhere(stage.random.between(3, 40), color);
}

// `vertex` moved by up to `reach` pixels along each axis, and its uv with it.
Vertex near(Stage& stage, Vertex vertex, float reach) {
  const Uv step{stage.random.between(-reach, reach), stage.random.between(-reach, reach)};
  vertex.x += step.u;
  vertex.y += step.v;
  vertex.u += step.u / 256;
  vertex.v += step.v / 256;
  return vertex;
}

void odd_textures(Stage& stage) {
  for (const Draw& draw : layer_draws(stage, {500, 333})) stage.frame.draw(draw);
}

// Magnified until level 0 is read, so that the texels do not fit the caches.
void huge_textures(Stage& stage) {
  for (Draw& draw : layer_draws(stage, {4096, 4096})) {
    std::vector<Vertex> corners(draw.vertices.begin(), draw.vertices.end());
    for (Vertex& corner : corners) {
      corner.u /= 10;
      corner.v /= 10;
    }
    draw.vertices = corners;
    stage.frame.draw(draw);
  }
}

// About a pixel wide, and half as long as the frame.
void slivers(Stage& stage) {
  std::vector<Vertex> corners;
  for (int i = 0; i < 10'000; ++i) {
    const Vertex base = scattered(stage);
    Vertex tip = scattered(stage);
    tip.u = 3;
    corners.insert(corners.end(), {base, near(stage, base, 2), tip});
  }
  stage.frame.draw({.state = solid(make_texture(stage.random, Pattern::panel, {256, 256})),
                    .vertices = corners});
}

// One triangle a draw, and another texture every `run` draws.
void small_draws(Stage& stage, int run) {
  const std::array textures{make_texture(stage.random, Pattern::panel, {256, 256}),
                            make_texture(stage.random, Pattern::cloud, {256, 256})};
  for (int i = 0; i < stage.by_area(100'000); ++i) {
    const Vertex first = scattered(stage);
    stage.frame.draw({.state = solid(textures[i / run % 2]),
                      .vertices = {first, near(stage, first, 12), near(stage, first, 12)}});
  }
}

void points(Stage& stage) {
  std::vector<Vertex> cloud(stage.by_area(1'000'000));
  for (Vertex& point : cloud) point = scattered(stage);
  stage.frame.draw({.primitive = Primitive::points, .state = solid(), .vertices = cloud});
}

void lines(Stage& stage, int count, float reach) {
  std::vector<Vertex> ends;
  for (int i = 0; i < count; ++i) {
    const Vertex start = scattered(stage);
    ends.insert(ends.end(), {start, near(stage, start, reach)});
  }
  stage.frame.draw({.primitive = Primitive::lines, .state = solid(), .vertices = ends});
}

// Scissored windows of glyphs from an atlas, texel for pixel, with no depth.
void interface(Stage& stage) {
  constexpr Size window{400, 300};
  constexpr Size glyph{8, 16};
  constexpr Uv cell{1.0F / 32, 1.0F / 16};
  const TextureRef atlas = make_texture(stage.random, Pattern::leaf, {256, 256});
  const auto corner_at = [](int x, int y, std::uint32_t color) {
    return Vertex{
        .x = static_cast<float>(x) - 0.5F, .y = static_cast<float>(y) - 0.5F, .color = color};
  };
  for (int i = 0; i < stage.by_area(40); ++i) {
    const Vertex place = scattered(stage);
    const Rect rect{static_cast<int>(place.x) - window.width / 2,
                    static_cast<int>(place.y) - window.height / 2, window.width, window.height};
    Mesh panel;
    add_rectangle(panel, corner_at(rect.x, rect.y, 0xE0202838), window.width, window.height);
    stage.frame.draw(to_draw(panel, {.blend = blend::alpha}));
    Mesh text;
    for (int y = 4; y < window.height; y += glyph.height + 2) {
      for (int x = 4; x < window.width; x += glyph.width) {
        Vertex corner = corner_at(rect.x + x, rect.y + y, place.color | 0xFF000000);
        corner.u = std::floor(stage.random.between(0, 1 / cell.u)) * cell.u;
        corner.v = std::floor(stage.random.between(0, 1 / cell.v)) * cell.v;
        add_rectangle(text, corner, glyph.width, glyph.height, cell);
      }
    }
    stage.frame.draw(to_draw(
        text,
        {.texture = atlas, .address = {Address::clamp}, .blend = blend::alpha, .scissor = rect}));
  }
}

void fog_stage2(Stage& stage) {
  Draw hills = terrain_draw(stage, {1024, 1024});
  hills.state.fog = Rgba8{150, 170, 200, 255};
  hills.state.stage2 = Stage2{.texture = make_texture(stage.random, Pattern::cloud, {256, 256}),
                              .combine = Combine::modulate2x,
                              .tiling = 0.3F};
  stage.frame.draw(hills);
}

// Untextured triangles that each cover the frame.
void overdraw(Stage& stage, const State& state) {
  std::vector<Vertex> corners;
  for (int i = 0; i < 100; ++i) {
    Vertex corner = scattered(stage);
    for (const Uv place : {Uv{0, 0}, Uv{2, 0}, Uv{0, 2}}) {
      corner.x = place.u * (stage.width + 1) - 1;
      corner.y = place.v * (stage.height + 1) - 1;
      corner.color = scattered(stage).color;
      corners.push_back(corner);
    }
  }
  stage.frame.draw({.state = state, .vertices = corners});
}

}  // namespace

std::vector<Workload> wide_workloads() {
  return {
      {"odd-textures", odd_textures},
      {"odd-terrain",
       [](Stage& stage) {
         stage.frame.draw(terrain_draw(stage, {1000, 750}));
       }},
      {"huge-textures", huge_textures},
      {"slivers", slivers},
      {"small-draws", [](Stage& stage) { small_draws(stage, 1000); }},
      {"state-changes", [](Stage& stage) { small_draws(stage, 10); }},
      {"points", points},
      {"short-lines", [](Stage& stage) { lines(stage, stage.by_area(200'000), 16); }},
      {"long-lines", [](Stage& stage) { lines(stage, 10'000, stage.height / 2); }},
      {"interface", interface},
      {"fog-stage2", fog_stage2},
      {"overdraw-solid", [](Stage& stage) { overdraw(stage, solid()); }},
      {"overdraw-blended", [](Stage& stage) { overdraw(stage, {.blend = blend::alpha}); }},
  };
}

}  // namespace touchstone::bench
