// Times the scene pipelines, and the software device on the frames that they make, at 1920x1080.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "touchstone/scene.hpp"
#include "touchstone/shapes.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

constexpr Size screen{1920, 1080};

float fraction(std::mt19937& generator) { return static_cast<float>(generator() >> 8) * 0x1p-24F; }

// In view, from 10 to 30 ahead.
Vec3 somewhere(std::mt19937& generator) {
  const float z = 10 + 20 * fraction(generator);
  return {z * (2 * fraction(generator) - 1), z * (fraction(generator) - 0.5F), z};
}

Scene under_eight_lights() {
  Scene scene;
  std::mt19937 generator(1);
  for (int i = 0; i < 8; ++i) {
    scene.lights.push_back({.kind = i < 2 ? LightKind::directional : LightKind::point,
                            .toward = {fraction(generator), -1, -1},
                            .position = somewhere(generator),
                            .range = 100,  // Every light reaches every vertex.
                            .color = {0.3F, 0.25F, 0.2F}});
  }
  return scene;
}

MeshObject lit_and_textured(MeshData data, Blend blend = blend::off) {
  data.groups = {{{{.texture = Texture::create(patterns::noise({256, 256}, 32)), .blend = blend}}}};
  return {.levels = {{Mesh::create(std::move(data))}},
          .color = {0, 0, 0, 0.5F},
          .flags = {.lit = true}};
}

Scene scattered(MeshObject object, std::int64_t count) {
  Scene scene = under_eight_lights();
  std::mt19937 generator(2);
  for (std::int64_t i = 0; i < count; ++i) {
    object.position = somewhere(generator);
    object.orientation = rotation({360 * fraction(generator), 360 * fraction(generator)});
    scene.add(object);
  }
  return scene;
}

// 1,000 triangles each.
Scene tori(std::int64_t count) {
  return scattered(lit_and_textured(shapes::torus(1, 0.4F, {25, 20})), count);
}

Scene blended_tori(std::int64_t count) {
  return scattered(lit_and_textured(shapes::torus(1, 0.4F, {25, 20}), blend::alpha), count);
}

// 12 triangles each.
Scene boxes(std::int64_t count) {
  return scattered(lit_and_textured(shapes::box({0.3F, 0.3F, 0.3F})), count);
}

// One mesh that faces the camera all over, and crosses the near plane and three sides.
Scene terrain(std::int64_t triangles) {
  const int side = static_cast<int>(std::sqrt(static_cast<double>(triangles) / 2)) + 1;
  Scene scene = under_eight_lights();
  scene.add(lit_and_textured(shapes::grid({60, 60}, {side, side}))).position = {0, 4, 29};
  return scene;
}

Scene sprites(std::int64_t count) {
  std::mt19937 generator(3);
  SpriteSet set;
  set.material.first.texture = Texture::create(patterns::glow({64, 64}));
  for (std::int64_t i = 0; i < count; ++i) {
    set.sprites.push_back({.offset = somewhere(generator), .half_size = {0.1F, 0.1F}});
  }
  Scene scene;
  scene.add(std::move(set));
  return scene;
}

Scene stars(std::int64_t count) {
  std::mt19937 generator(4);
  StarField field;
  for (std::int64_t i = 0; i < count; ++i) {
    field.stars.push_back({{2 * fraction(generator) - 1, fraction(generator) - 0.5F, 1}});
  }
  Scene scene;
  scene.add(std::move(field), Layer::background);
  return scene;
}

using MakeScene = Scene (*)(std::int64_t count);

void make_frame(benchmark::State& state, MakeScene make_scene) {
  Scene scene = make_scene(state.range(0));
  ScenePipeline scenes;
  FrameBuilder builder(screen);
  scenes.draw(scene, builder);  // The first frame maps the memory that later ones reuse.
  builder.finish();
  while (state.KeepRunning()) {
    scenes.draw(scene, builder);
    benchmark::DoNotOptimize(builder.finish());
  }
}

void rasterize(benchmark::State& state, MakeScene make_scene) {
  Scene scene = make_scene(state.range(0));
  const Frame frame = to_frame(scene, screen);
  const auto device = make_software_device();
  Rendering rendering = device->render(frame);
  while (state.KeepRunning()) device->render_into(frame, rendering);
}

void add(const std::string& name, MakeScene make_scene, std::int64_t count) {
  benchmark::RegisterBenchmark((name + "/pipeline").c_str(), make_frame, make_scene)
      ->Args({count / 10})
      ->Args({count})
      ->Args({count * 10})
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark((name + "/rasterize").c_str(), rasterize, make_scene)
      ->Args({count})
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace touchstone

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  touchstone::add("tori", touchstone::tori, 200);
  touchstone::add("terrain", touchstone::terrain, 200'000);
  touchstone::add("boxes", touchstone::boxes, 10'000);
  touchstone::add("blended_tori", touchstone::blended_tori, 200);
  touchstone::add("sprites", touchstone::sprites, 10'000);
  touchstone::add("stars", touchstone::stars, 10'000);
  benchmark::RunSpecifiedBenchmarks();
}
