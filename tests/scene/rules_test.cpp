// The order of a frame, the mesh flags, and what a caller is told about mistakes.
#include <gtest/gtest.h>

#include <cfenv>
#include <limits>
#include <memory>

#include "scene/staging.hpp"
#include "support/pixels.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::staging::rules_test {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

std::vector<std::uint32_t> indices_of(const Drawn& drawn) {
  const Buffer<std::uint32_t> indices = drawn.draws.at(0).indices.value_or(Buffer<std::uint32_t>{});
  return {indices.begin(), indices.end()};
}

TEST(Layers, RunInOrderEachFromItsLastObject) {
  Scene scene = classic_scene();
  scene.add(object_of(card(900), "overlay"), Layer::overlay);
  scene.add(object_of(card(500), "first"));
  scene.add(object_of(card(600, glass), "glass"));
  scene.add(object_of(card(700), "hidden")).hidden = true;
  scene.add(object_of(card(700), "flat")).scale = 0;
  scene.add(object_of(card(800), "last"));
  scene.add(object_of(card(200), "background"), Layer::background);
  const Drawn drawn = draw(scene);
  ASSERT_EQ(drawn.names(), "background last first glass overlay");
  for (std::size_t i = 0; i < drawn.draws.size(); ++i) {
    const State& state = drawn.draws[i].state;
    EXPECT_EQ(state.depth_test, i >= 1 && i <= 3 ? Compare::greater_equal : Compare::always) << i;
    EXPECT_EQ(state.depth_write, i == 1 || i == 2) << i;
  }
}

TEST(Layers, SortedFirstPassesAllComeBeforeSecond) {
  Scene scene = classic_scene();
  const Pass shine{.blend = blend::add};
  scene.add(object_of(card(500, {glass.first, shine}), "near"));
  scene.add(object_of(card(700, glass), "plain"));
  scene.add(object_of(card(900, {glass.first, shine}), "far"));
  scene.add(object_of(card(300, {unlit.first, shine}), "solid"));
  EXPECT_EQ(draw(scene).names(), "solid solid far plain near far near");
}

TEST(Layers, ASortedObjectIsDrawnAtOnce) {
  Scene scene = classic_scene();
  scene.add(object_of(card(500), "solid"));
  scene.add(object_of(card(300, glass), "alone")).flags.sorted = true;
  EXPECT_EQ(draw(scene).names(), "alone solid");
}

TEST(Layers, ManyKeysSortAsFewDo) {
  SpriteSet set;
  for (int i = 0; i < 1000; ++i) {
    const auto z = static_cast<float>(200 + i * 37 % 101);
    set.sprites.push_back({.offset = {0, 0, z}, .top_left = {static_cast<float>(i), 0}});
  }
  const Drawn drawn = draw_alone(set);
  EXPECT_EQ(drawn.draws.size(), 1);
  const std::vector<Vertex> corners = drawn.corners();
  ASSERT_EQ(corners.size(), 6000);
  for (std::size_t i = 6; i < corners.size(); i += 6) {
    ASSERT_LT(std::pair(corners[i - 6].z, -corners[i - 6].u),
              std::pair(corners[i].z, -corners[i].u));
  }
}

TEST(Budget, DropsWhatDoesNotFitAndCountsWhatIsCulled) {
  Scene scene = classic_scene();
  scene.budget = 7;
  scene.add(object_of(card(500), "fits"));
  scene.add(object_of(shapes::box(), "large"));
  scene.add(object_of(polygon({{0, 0, 500}, {90, 0, 500}, {0, 90, 500}}), "faces away"));
  const Drawn drawn = draw(scene);
  EXPECT_EQ(drawn.names(), "fits");
  EXPECT_EQ(drawn.report.over_budget, 1);
  EXPECT_EQ(drawn.report.vertices, 6);
  EXPECT_EQ(drawn.report.polygons, 2);
}

TEST(Levels, AnAlwaysDrawnObjectKeepsTheLastChosen) {
  Scene scene = classic_scene();
  MeshObject& object = scene.add(MeshObject{
      .levels = {{Mesh::create(shapes::quad({900, 900})), 100}, {Mesh::create(card(100))}},
      .position = {0, 0, 5000}});
  EXPECT_EQ(draw(scene).corners().size(), 3);
  object.position.z = 1000;
  object.flags.always_drawn = true;
  EXPECT_EQ(draw(scene).corners().size(), 3);
  object.flags.always_drawn = false;
  EXPECT_EQ(draw(scene).corners().size(), 6);
}

// Six vertices in two rows, as the triangles of a strip.
MeshData strip(PolygonKind first, PolygonKind second, float last_x = 50) {
  return {.positions = {{-50, 0, 500}, {-50, 50, 500}, {0, 0, 500}, {0, 50, 500}, {last_x, 0, 500}},
          .indices = {0, 1, 2, 1, 2, 3, 2, 3, 4},
          .polygons = {{0, 3, first, 2}, {3, 3, second, 1}, {6, 3, first, 0}},
          .groups = {{unlit}}};
}

TEST(Runs, AlternateInAStripAndTurnInAFan) {
  using enum PolygonKind;
  using Indices = std::vector<std::uint32_t>;
  const auto unculled = [](MeshData data) {
    MeshObject object = object_of(std::move(data));
    object.flags.no_cull = true;
    return indices_of(draw_alone(object));
  };
  EXPECT_EQ(indices_of(draw_alone(object_of(strip(strip_even, strip_odd)))),
            (Indices{0, 1, 2, 2, 1, 3, 2, 3, 4}));
  EXPECT_EQ(unculled(strip(strip_odd, strip_even)), (Indices{1, 0, 2, 1, 2, 3, 3, 2, 4}));
  EXPECT_EQ(unculled(strip(fan, fan)), (Indices{0, 1, 2, 0, 2, 3, 0, 3, 4}));
  // A member that is clipped ends the run, and is drawn before it.
  EXPECT_EQ(unculled(strip(strip_even, strip_odd, 5000)),
            (Indices{2, 3, 5, 2, 5, 6, 0, 1, 2, 2, 1, 3}));
}

TEST(Culling, HeedsTheFlagsInTheFaceMask) {
  const auto survives = [](bool faces_us, FaceFlags flags, FaceFlags mask, bool no_cull = false) {
    MeshData data = card(500);
    if (!faces_us) std::swap(data.indices[1], data.indices[2]);
    data.polygons[0].flags = flags;
    MeshObject object = object_of(data);
    object.face_mask = mask;
    object.flags.no_cull = no_cull;
    return !draw_alone(object).draws.empty();
  };
  constexpr FaceFlags both{true, true};
  EXPECT_FALSE(survives(false, {}, both));
  EXPECT_TRUE(survives(false, {}, {}, true));
  EXPECT_TRUE(survives(false, {.two_sided = true}, both));
  EXPECT_FALSE(survives(false, {.two_sided = true}, {.cap = true}));
  EXPECT_FALSE(survives(true, both, both, true));
  EXPECT_TRUE(survives(true, {.cap = true}, {.two_sided = true}));
}

TEST(Meshes, NeverDrawPolygonsAfterTheLastGroup) {
  MeshData data = shapes::quad({200, 200});
  data.groups = {{unlit, 1}};
  MeshObject object = object_of(data);
  object.position.z = 500;
  EXPECT_EQ(draw_alone(object).corners().size(), 3);
}

TEST(Meshes, ALitPassWithNoSourceOfColorIsTransparentBlack) {
  MeshObject object = object_of(card(500, {}));
  object.color = {1, 1, 1, 1};
  EXPECT_EQ(draw_alone(object).corners().at(0).color, 0);
}

TEST(Portals, KeepTheirPlaneWhileUnlisted) {
  Scene scene = classic_scene();
  const auto portal =
      std::make_shared<Portal>(Portal{.position = {0, 0, 400}, .normal = {0, 0, 1}});
  MeshObject& object = scene.add(object_of(card(500), "card"));
  object.portal = portal;
  object.flags.portal_clipped = true;
  EXPECT_EQ(draw(scene).names(), "card");
  scene.portals = {portal};
  EXPECT_EQ(draw(scene).names(), "");
  scene.portals.clear();
  portal->position.z = 600;
  EXPECT_EQ(draw(scene).names(), "");
}

TEST(Sun, OnlyAnOccludersOpaqueFirstPassHidesIt) {
  const auto visibility = [](const Material& material, bool occludes, Layer layer) {
    Scene scene = classic_scene();
    scene.sun = SunProbe{.point = {320, 240}};
    scene.add(object_of(card(500, material)), layer).flags.sun_occluder = occludes;
    return draw(scene).report.sun_visibility;
  };
  EXPECT_EQ(visibility(unlit, true, Layer::world), 0);
  EXPECT_EQ(visibility(unlit, true, Layer::overlay), 0);
  EXPECT_EQ(visibility(unlit, false, Layer::world), 10);
  EXPECT_EQ(visibility({glass.first, unlit.first}, true, Layer::world), 10);
}

TEST(Sprites, AnOpaqueSetDrawsOnlyItsOwnFirstPass) {
  const auto own =
      std::make_shared<const Material>(Material{{.blend = blend::alpha}, Pass{.lit = false}});
  SpriteSet set{.position = {0, 0, 200},
                .sprites = {{.color = {1, 0, 0, 1}, .fade = 0.2F, .material = own}}};
  const std::vector<Vertex> blended = draw_alone(set).corners();
  ASSERT_EQ(blended.size(), 12);
  EXPECT_EQ(blended[0].color, 0x33330000);
  EXPECT_EQ(blended[6].color, 0x33333333);
  set.material = {unlit.first, Pass{}};
  const Drawn opaque = draw_alone(set);
  ASSERT_EQ(opaque.draws.size(), 1);
  EXPECT_EQ(opaque.draws[0].state.blend, blend::off);
}

TEST(Sprites, VanishUnderAPixelAndBeforeNear) {
  for (const auto& [z, drawn] : {std::pair(99.0F, 0), {100, 1}, {383, 1}, {385, 0}}) {
    EXPECT_EQ(draw_alone(SpriteSet{.position = {0, 0, z}, .sprites = {{}}}).draws.size(), drawn)
        << z;
  }
}

TEST(Stars, RememberTheLastFrameEvenOutOfView) {
  Scene scene = classic_scene();
  scene.add(StarField{.stars = {{{0.1F, 0, 1}}}});
  EXPECT_EQ(draw(scene).corners().size(), 1);
  scene.camera.orientation = rotation({.yaw = 2});
  EXPECT_EQ(draw(scene).corners().size(), 2);
  scene.camera.orientation = rotation({.yaw = 90});
  EXPECT_EQ(draw(scene).corners().size(), 0);
  scene.camera.orientation = rotation({.yaw = 180});
  EXPECT_EQ(draw(scene).corners().size(), 0);
  EXPECT_TRUE(about({draw(scene).corners().at(0).x}, {358.394}));  // Mirrored through the camera.
}

Scene two_pass_scene(const Pass& first, const Pass& second, Layer layer = Layer::world) {
  Scene scene;
  MeshData data = shapes::torus(1, 0.4F);
  data.groups = {{{first, second}}};
  scene.lights = {{.kind = LightKind::directional, .toward = {1, -1, -2}}};
  scene.add(MeshObject{.levels = {{Mesh::create(data)}},
                       .position = {0, 0, 3},
                       .orientation = rotation({.pitch = 25}),
                       .flags = {.lit = true}},
            layer);
  return scene;
}

TEST(SinglePass, GivesThePictureOfTwo) {
  using enum BlendFactor;
  const TextureRef base = Texture::create(patterns::checker({32, 32}, 4, {{60, 90, 30, 255}}));
  const TextureRef more = Texture::create(patterns::noise({32, 32}, 4, 1, {{0, 40, 200, 0}}));
  for (const Blend mode : {blend::add, blend::alpha, Blend{destination_color, zero},
                           Blend{zero, source_color}, Blend{destination_color, source_color}}) {
    Scene scene = two_pass_scene({.texture = base}, {.texture = more, .lit = false, .blend = mode});
    const Drawn two = draw(scene, {160, 120});
    scene.single_pass = true;
    const Drawn folded = draw(scene, {160, 120});
    EXPECT_EQ(two.draws.size(), 2);
    EXPECT_EQ(folded.draws.size(), 1);
    EXPECT_TRUE(same_pixels(two.image(), folded.image(), 2));
  }
}

TEST(SinglePass, IsNotUsedWhereThePictureWouldChange) {
  const Pass glow{.texture = highlight_texture(0), .lit = false, .blend = blend::add};
  const auto changed = [&](auto Pass::*member, auto value) {
    Pass pass = glow;
    pass.*member = value;
    return pass;
  };
  for (Scene scene :
       {two_pass_scene({}, changed(&Pass::lit, true)),
        two_pass_scene({}, changed(&Pass::tint, Color{1, 0, 0, 1})),
        two_pass_scene({}, changed(&Pass::blend, blend::premultiplied)),
        two_pass_scene({}, changed(&Pass::alpha_test, AlphaTest{})),
        two_pass_scene({.alpha_test = AlphaTest{}}, glow), two_pass_scene(glass.first, glow),
        two_pass_scene({}, glow, Layer::background)}) {
    scene.single_pass = true;
    EXPECT_EQ(draw(scene).draws.size(), 2);
  }
}

TEST(TransparentBackground, OpaqueWritesOneAndBlendedCompositesOver) {
  const auto center = [](std::initializer_list<Material> materials) {
    Scene scene = classic_scene();
    scene.background = {0, 0, 255, 0};
    for (const Material& material : materials) scene.add(object_of(card(500, material)));
    return finish_image(draw(scene, {8, 8}).image(), {.premultiplied = true}).at(4, 4);
  };
  const Material pane{{.lit = false, .blend = blend::alpha, .tint = {1, 0, 0, 0.4F}}};
  EXPECT_EQ(center({}).a, 0);
  EXPECT_EQ(center({{{.lit = false, .tint = {0, 1, 0, 0}}}}), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(center({pane}), (Rgba8{255, 0, 0, 102}));
  EXPECT_EQ(center({pane, pane}), (Rgba8{255, 0, 0, 163}));
}

TEST(Frames, OutliveThePipelineAndItsLaterFrames) {
  Scene scene = two_pass_scene({}, glass.first);
  const Image expected = draw(scene, {64, 48}).image();
  auto pipeline = std::make_unique<ScenePipeline>(1);
  FrameBuilder builder({64, 48});
  pipeline->draw(scene, builder);
  const Drawn kept{builder.finish(), {}, {}};
  for (int i = 0; i < 3; ++i) {
    scene.camera.position.x += 0.3F;
    pipeline->draw(scene, builder);
    builder.finish();
  }
  pipeline.reset();
  EXPECT_TRUE(same_pixels(expected, kept.image()));
}

TEST(Frames, IgnoreTheCallersRounding) {
  const auto depths = [] {
    Scene scene = two_pass_scene({}, {});
    std::vector<float> all;
    for (const Vertex& corner : draw(scene).corners()) all.push_back(corner.z);
    return all;
  };
  const std::vector<float> expected = depths();
  std::fesetround(FE_UPWARD);
  const std::vector<float> upward = depths();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, expected);
}

std::string mesh_error(const std::function<void(MeshData&)>& spoil) {
  MeshData data = card(500);
  spoil(data);
  return error_of([&] { Mesh::create(data); });
}

TEST(Errors, NameTheEntryOfAMesh) {
  EXPECT_EQ(mesh_error([](MeshData& m) { m.indices[2] = 3; }),
            "indices[2]: expected an index below the vertex count, 3, found 3");
  EXPECT_EQ(mesh_error([](MeshData& m) { m.positions[1].y = nan; }),
            "positions[1]: expected finite numbers, found NaN or infinity");
  EXPECT_EQ(mesh_error([](MeshData& m) { m.uv[1].resize(2); }),
            "uv[1]: expected 3 entries, one for each index, found 2");
  EXPECT_EQ(mesh_error([](MeshData& m) { m.polygons[0].first = 0xFFFFFFFF; }),
            "polygons[0]: expected corners among the 3 indices, found 3 from 4294967295 on");
  EXPECT_EQ(mesh_error([](MeshData& m) { m.groups[0].polygons = 2; }),
            "groups[0]: expected at most the 1 polygons that are left, found 2");
}

TEST(Errors, NameTheObjectOfAScene) {
  MeshObject lost = object_of(card(500), "ship");
  lost.position.x = nan;
  EXPECT_EQ(error_of([&] { draw_alone(lost); }),
            "world[0]: \"ship\": position: expected finite numbers, found NaN or infinity");
  EXPECT_EQ(error_of([] { draw_alone(MeshObject{.levels = {{}}}); }),
            "world[0]: levels[0]: expected a mesh, found null");
  EXPECT_EQ(error_of([] {
              draw_alone(LineObject{.vertices = {{}}, .segments = {{0, 1}}});
            }),
            "world[0]: segments[0]: expected an index below the vertex count, 1, found 1");
  EXPECT_EQ(error_of([] {
              draw_alone(SpriteSet{.sprites = {{}, {.bias = nan}}});
            }),
            "world[0]: sprites[1]: bias: expected finite numbers, found NaN or infinity");
  EXPECT_EQ(error_of([] { Projection({.near = 0}, classic_size); }),
            "camera.near: expected a finite number above 0, found 0");
}

TEST(Errors, TheLimitOnTrianglesHoldsBeforeAnyAreMade) {
  Scene scene = two_pass_scene({}, {});
  FrameBuilder builder(classic_size);
  EXPECT_EQ(error_of([&] { ScenePipeline(1, {.triangles = 500}).draw(scene, builder); }),
            "the scene passes the limit `triangles`: expected at most 500, found 576");
}

TEST(Errors, SortedTrianglesHaveAFifthOfTheLimit) {
  Scene scene = classic_scene();
  for (int i = 0; i < 3; ++i) scene.add(object_of(card(500, glass)));
  FrameBuilder builder(classic_size);
  EXPECT_NO_THROW(ScenePipeline(1, {.triangles = 15}).draw(scene, builder));
  EXPECT_EQ(error_of([&] { ScenePipeline(1, {.triangles = 14}).draw(scene, builder); }),
            "the scene passes the limit `triangles`: expected at most 2 that are sorted (a fifth "
            "of it), found 3");
}

}  // namespace touchstone::staging::rules_test
