// The six standard frames.
#include <algorithm>
#include <array>
#include <cmath>

#include "workloads/patterns.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {
namespace {

constexpr Color white{1, 1, 1, 1};

std::array<TextureRef, 4> four_textures(Random& random, Pattern pattern, Size size) {
  std::array<TextureRef, 4> textures;
  for (TextureRef& texture : textures) texture = make_texture(random, pattern, size);
  return textures;
}

void layers(Stage& stage) {
  for (const Draw& draw : layer_draws(stage, {512, 512})) stage.frame.draw(draw);
}

void terrain(Stage& stage) {
  stage.frame.draw(terrain_draw(stage, stage.is_large() ? Size{1024, 1024} : Size{256, 256}));
}

// Runs of a hundred sorted sprites, in two blend modes.
void particles(Stage& stage) {
  const auto glows = four_textures(stage.random, Pattern::glow, {128, 128});
  const Sprites sparks{100, 16, 120, {0.2F, 0.1F, 0.1F, 0.2F}, {1, 0.8F, 0.6F, 0.7F}};
  for (int run = 0; run < (stage.is_large() ? 40 : 8); ++run) {
    State state = translucent(glows[run % 4], run % 2 == 0 ? blend::add_alpha : blend::alpha);
    state.address = {Address::clamp};
    stage.frame.draw(to_draw(stage.sprites(sparks), state));
  }
}

// Untextured triangles of a pixel or two.
void dense(Stage& stage) {
  const Size cells{stage.by_side(500), stage.by_side(250)};
  for (const float y : {-1.3F, 1.3F}) {
    for (const float x : {-3.6F, -1.2F, 1.2F, 3.6F}) {
      const Color tint = random_color(stage.random, {0.5F, 0.5F, 0.5F, 1}, white);
      stage.frame.draw(to_draw(stage.torus(cells, {x, y, 6.2F}, tint).mesh, solid()));
    }
  }
}

// Alpha-tested cards that write depth, their triangles in no order.
void foliage(Stage& stage) {
  State state = solid(make_texture(stage.random, Pattern::leaf, {256, 256}));
  state.alpha_test = AlphaTest{};
  Mesh cards = stage.sprites({600, 60, 260, {0.3F, 0.3F, 0.3F, 1}, white});
  for (std::size_t last = cards.indices.size() / 3 - 1; last > 0; --last) {
    std::uint32_t* indices = cards.indices.data();
    std::swap_ranges(indices + 3 * last, indices + 3 * last + 3,
                     indices + 3 * stage.random.below(last));
  }
  stage.frame.draw(to_draw(std::move(cards), state));
}

void add_sky(Stage& stage) {
  const auto dome = [&](Uv uv) {
    return Vertex{
        .x = uv.u * stage.width - 0.5F,
        .y = uv.v * stage.height - 0.5F,
        .color = pack(random_color(stage.random, {0, 0, 0.05F, 1}, {0.08F, 0.1F, 0.22F, 1}))};
  };
  stage.frame.draw(to_draw(grid({14, 7}, dome), {}));
  std::vector<Vertex> nebula = stage.plane(50, 0.5F);
  for (Vertex& corner : nebula) corner.color = pack({0.25F, 0.2F, 0.3F, 1});
  const TextureRef cloud = make_texture(stage.random, Pattern::cloud, {256, 256});
  stage.frame.draw({.primitive = Primitive::fan,
                    .state = {.texture = cloud, .blend = blend::add},
                    .vertices = nebula});
}

void add_stars(Stage& stage) {
  const auto gray = [](float level) { return Color{level, level, level, level}; };
  std::vector<Vertex> stars(stage.by_area(4000));
  for (Vertex& star : stars) star = stage.anywhere(1, gray(stage.random.between(0.2F, 0.9F)));
  std::vector<Vertex> streaks;
  for (Vertex end : std::span(stars).first(stars.size() / 10)) {
    end.color = pack(gray(0.7F));
    streaks.push_back(end);
    streaks.push_back({.x = mix(stage.width / 2, end.x, 1.03F),
                       .y = mix(stage.height / 2, end.y, 1.03F),
                       .color = pack(gray(0.3F))});
  }
  const State added{.blend = blend::add};
  stage.frame.draw({.primitive = Primitive::points, .state = added, .vertices = stars});
  stage.frame.draw({.primitive = Primitive::lines, .state = added, .vertices = streaks});
}

// Each is drawn twice: solid, then with a highlight looked up by its normal.
void add_hulls(Stage& stage) {
  const auto plating = four_textures(stage.random, Pattern::panel, {256, 256});
  const TextureRef shine = make_texture(stage.random, Pattern::glow, {64, 64});
  for (int ship = 0; ship < (stage.is_large() ? 60 : 14); ++ship) {
    const float z = stage.random.between(5, 30);
    const Vector center{stage.random.between(-0.8F, 0.8F) * z,
                        stage.random.between(-0.45F, 0.45F) * z, z};
    Torus hull = stage.torus(stage.is_large() ? Size{48, 24} : Size{20, 10}, center, white);
    stage.frame.draw(to_draw(hull.mesh, solid(plating[ship % 4])));
    for (std::size_t i = 0; i < hull.normals.size(); ++i) {
      Vertex& vertex = hull.mesh.vertices[i];
      const float light = 0.6F * static_cast<float>(from_argb(vertex.color).r) / 255;
      vertex.color = pack({light, light, light, 0.6F});
      vertex.u = (1 + hull.normals[i].x) / 2;
      vertex.v = (1 + hull.normals[i].y) / 2;
    }
    stage.frame.draw(to_draw(hull.mesh, translucent(shine, blend::add_alpha)));
  }
}

// A space game's frame.
void fleet(Stage& stage) {
  add_sky(stage);
  add_stars(stage);
  add_hulls(stage);
  const TextureRef glow = make_texture(stage.random, Pattern::glow, {128, 128});
  const Sprites flames{150, 20, 160, {0.5F, 0.2F, 0.1F, 0.4F}, {1, 0.8F, 0.5F, 0.9F}};
  for (const Blend mode : {blend::alpha, blend::add_alpha}) {
    stage.frame.draw(to_draw(stage.sprites(flames), translucent(glow, mode)));
  }
}

}  // namespace

std::vector<Draw> layer_draws(Stage& stage, Size texture_size) {
  std::vector<Draw> draws;
  float distance = 40;
  for (const Blend mode : {blend::off, blend::alpha, blend::add_alpha, blend::alpha}) {
    std::vector<Vertex> corners =
        stage.plane(distance, stage.random.between(1.5F, 5) * stage.height / 1080);
    for (Vertex& corner : corners) {
      corner.color = pack(random_color(stage.random, {0.5F, 0.5F, 0.5F, 0.2F}, {1, 1, 1, 0.5F}));
      corner.specular = pack(random_color(stage.random, {0, 0, 0, 0.4F}, {0.2F, 0.2F, 0.2F, 1}));
    }
    const TextureRef texture = make_texture(stage.random, Pattern::panel, texture_size);
    draws.push_back({.primitive = Primitive::fan,
                     .state = mode == blend::off ? solid(texture) : translucent(texture, mode),
                     .vertices = corners});
    distance /= 2.5F;
  }
  return draws;
}

Draw terrain_draw(Stage& stage, Size texture_size) {
  const Uv waves{stage.random.between(0.3F, 0.7F), stage.random.between(0.3F, 0.7F)};
  Mesh hills = grid({stage.by_side(320), stage.by_side(320)}, [&](Uv uv) {
    const float z = 2 * std::pow(60.0F, 1 - uv.v);
    const float x = (2 * uv.u - 1) * z;
    const float rise = 0.45F * std::sin(x * waves.u) * std::cos(z * waves.v);
    const float light = 0.75F + 0.25F * std::cos(x * waves.u);
    Vertex vertex = stage.project({x, 1.6F - 0.3F * z + rise, z});
    vertex.color = pack({light, 0.95F * light, 0.85F * light, 1});
    vertex.specular = pack({0, 0, 0, 1 - z / 120});
    vertex.u = x / 4;
    vertex.v = z / 4;
    return vertex;
  });
  stage.keep_visible(hills, Cull::none);
  return to_draw(std::move(hills), solid(make_texture(stage.random, Pattern::panel, texture_size)));
}

std::vector<Workload> standard_workloads() {
  return {{"layers", layers}, {"terrain", terrain}, {"particles", particles},
          {"dense", dense},   {"foliage", foliage}, {"fleet", fleet}};
}

}  // namespace touchstone::bench
