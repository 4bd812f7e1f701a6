// The data that a scene adds to its frame for the enhanced look.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>

#include "scene/staging.hpp"
#include "support/pixels.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::staging::looks_test {

using Floats = std::array<float, 3>;

Scene enhanced_scene() {
  Scene scene = classic_scene();
  scene.look = look_settings(Look::enhanced);
  scene.lights = {{.kind = LightKind::directional, .toward = {0, 0, -2}, .mask = 1}};
  return scene;
}

MeshObject lit_card(float z, const Material& material = {}) {
  MeshObject object = object_of(card(z, material));
  object.flags.lit = true;
  return object;
}

FrameEnhancements data_of(Scene& scene) { return *draw(scene).frame.enhancements(); }

TEST(Looks, TheReferenceAddsNothing) {
  Scene scene = enhanced_scene();
  scene.look = {};
  scene.add(lit_card(500));
  const Drawn drawn = draw(scene);
  EXPECT_EQ(drawn.frame.enhancements(), nullptr);
  EXPECT_EQ(drawn.draws.at(0).enhancements, nullptr);
}

TEST(Looks, The65thLightStaysInTheVertexColor) {
  Scene scene = enhanced_scene();
  scene.lights.push_back({.color = {0, 0, 0.2F}});
  scene.lights.push_back(
      {.kind = LightKind::point, .position = {0, 0, -9000}, .range = 1e9F, .color = {0.4F, 0, 0}});
  for (int i = 62; i > 0; --i) {
    scene.lights.push_back(
        {.kind = LightKind::point, .position = {0, 0, static_cast<float>(i)}, .range = 1e9F});
  }
  scene.lights.push_back({.kind = LightKind::directional, .casts_shadows = false});
  scene.add(lit_card(500));
  const std::vector<PixelLight> lights = data_of(scene).lights;
  ASSERT_EQ(lights.size(), max_pixel_lights);
  EXPECT_EQ(lights[0].kind, PixelLightKind::key);
  EXPECT_EQ(lights[0].vector, (Floats{0, 0, -1}));
  EXPECT_EQ(lights[1].kind, PixelLightKind::fill);
  EXPECT_EQ(lights[2].vector, (Floats{0, 0, 1}));
  EXPECT_EQ(lights[63].vector, (Floats{0, 0, 62}));
  EXPECT_EQ(from_argb(draw(scene).corners().at(0).color), (Rgba8{102, 0, 51, 0}));
}

TEST(Looks, SurfacePointsMatchTheirVerticesWhenClippedAndSorted) {
  for (const Blend mode : {blend::off, blend::alpha}) {
    Scene scene = enhanced_scene();
    scene.camera.orientation = rotation({.yaw = 20});
    MeshData floor = shapes::grid({4000, 4000}, {3, 3});
    floor.groups = {{{{.blend = mode, .tint = {1, 0.2F, 0, 0.4F}}}}};
    scene.add(MeshObject{.levels = {{Mesh::create(floor)}},
                         .position = {0, 50, 0},
                         .color = {1, 1, 1, 1},
                         .flags = {.lit = true}});
    const Draw drawn = draw(scene).draws.at(0);
    const Buffer<SurfacePoint>& surface = drawn.enhancements->surface;
    ASSERT_EQ(surface.size(), drawn.vertices.size());
    for (std::size_t i = 0; i < surface.size(); ++i) {
      const auto [x, y, z] = surface[i].position;
      EXPECT_EQ(Projection(scene.camera, classic_size).widened(1).project({x, y, z}).x,
                drawn.vertices[i].x);
      EXPECT_EQ(surface[i].normal, (Floats{0, -1, 0}));
      EXPECT_EQ(surface[i].tint & 0xFFFFFF, 0xFF3300);
      EXPECT_EQ(drawn.vertices[i].color, 0x66FFFFFF);
    }
  }
}

TEST(Looks, WithMultisamplingGeometryCoversWholeBorderPixels) {
  Scene scene = enhanced_scene();
  scene.camera.viewport = {0, 0, 0.5F, 1};
  scene.add(
      MeshObject{.levels = {{Mesh::create(shapes::quad({9000, 9000}))}}, .position = {0, 0, 500}});
  const Drawn drawn = draw(scene);
  const std::vector<Vertex> corners = drawn.corners();
  EXPECT_LE(std::ranges::min(corners, {}, &Vertex::x).x, -0.5);
  EXPECT_LE(std::ranges::min(corners, {}, &Vertex::y).y, -0.5);
  EXPECT_EQ(drawn.draws.at(0).state.scissor, (Rect{0, 0, 320, 480}));
}

TEST(Looks, MapsReplaceTheirSecondPasses) {
  const TextureRef map = highlight_texture(0);
  const Pass shine{.texture = map, .uv = UvSource::generated, .blend = blend::add};
  const Pass glow{.texture = map, .lit = false, .blend = blend::add};
  const auto passes = [](const Material& material, bool materials) {
    Scene scene = enhanced_scene();
    scene.look.materials = materials;
    scene.add(lit_card(500, material)).flags.sphere_map_second = true;
    return draw(scene).draws.size();
  };
  EXPECT_EQ(passes({{}, shine, {.material = map}}, true), 1);
  EXPECT_EQ(passes({{}, shine, {.material = map}}, false), 2);
  EXPECT_EQ(passes({{}, glow, {.emissive = map}}, true), 1);
  EXPECT_EQ(passes({{}, glow, {.material = map}}, true), 2);
}

TEST(Looks, CastersAreLitOpaqueAndReachedByAKey) {
  Scene scene = enhanced_scene();
  scene.add(lit_card(500)).position.z = -5000;  // Out of view.
  scene.add(lit_card(500)).light_mask = 1;
  scene.add(lit_card(500)).hidden = true;
  scene.add(object_of(card(500)));
  scene.add(lit_card(500, glass));
  scene.add(lit_card(500), Layer::background);
  MeshObject& faint = scene.add(lit_card(500, glass));
  faint.flags.alpha_shadows = true;
  faint.color.a = 0.25F;
  scene.add(lit_card(500)).flags.shadow_only = true;
  scene.add(lit_card(500), Layer::overlay);
  const std::vector<ShadowCaster> casters = data_of(scene).casters;
  ASSERT_EQ(casters.size(), 4);
  EXPECT_EQ(casters[0].to_camera[2][3], -5000);
  EXPECT_EQ(casters[0].indices.size(), 3);
  EXPECT_EQ(casters[1].strength, 0.25F);
  EXPECT_EQ(casters[2].kind, CasterKind::undrawn);
  EXPECT_EQ(casters[3].kind, CasterKind::cockpit);
  scene.look.shadows = ShadowQuality::off;
  EXPECT_TRUE(data_of(scene).casters.empty());
}

TEST(Looks, APortalCutsACaster) {
  Scene scene = enhanced_scene();
  MeshObject& object = scene.add(lit_card(400));
  object.position.x = 50;
  object.flags.portal_clipped = true;
  object.portal = scene.portals.emplace_back(std::make_shared<Portal>(Portal{.normal = {1, 0, 0}}));
  const ShadowCaster caster = data_of(scene).casters.at(0);
  ASSERT_EQ(caster.positions.size(), 3);
  EXPECT_EQ(caster.positions[0], (Floats{-50, -100, 400}));
  EXPECT_EQ(caster.positions[1], (Floats{0, 0, 400}));
  EXPECT_EQ(caster.to_camera, ShadowCaster{}.to_camera);
}

TEST(Looks, EachCubeFaceSeesWhatIsReflectedOnItsSide) {
  Scene scene = enhanced_scene();
  scene.camera.orientation = rotation({.yaw = 90});
  MeshObject& sky = scene.add(object_of(card(500)), Layer::background);  // To the camera's left.
  sky.flags.reflected = true;
  MeshObject& shiny = scene.add(lit_card(500));
  EXPECT_TRUE(data_of(scene).reflection.empty());
  shiny = lit_card(500, {.maps = {.material = highlight_texture(0)}});
  shiny.orientation = scene.camera.orientation;
  const std::vector<Frame> faces = data_of(scene).reflection;
  ASSERT_EQ(faces.size(), 6);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Rgba8 middle = Drawn{faces[i], {}, {}}.image().at(128, 128);
    EXPECT_EQ(middle, i == 1 ? opaque_white : opaque_black) << i;
  }
}

}  // namespace touchstone::staging::looks_test
