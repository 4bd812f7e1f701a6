// Each stage of the pipeline against values worked out from its rules.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "scene/meshes/clipper.hpp"
#include "scene/meshes/kernels.hpp"
#include "scene/meshes/mesh_pipeline.hpp"
#include "scene/meshes/selection.hpp"
#include "scene/objects/stars.hpp"
#include "scene/objects/sun.hpp"
#include "scene/staging.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/shapes.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::staging::values_test {

using pipeline::Columns;
using pipeline::Instance;

Projection classic_view() { return {classic_camera(), classic_size}; }

pipeline::Kernels kernels() { return pipeline::kernels_for(supported_simd_targets().front()); }

TEST(Projection, ClassicConstants) {
  const Projection view = classic_view();
  EXPECT_TRUE(about({view.scale().x, view.scale().y, view.bounds().right, view.bounds().bottom,
                     view.depth_scale()},
                    {383.94003, 383.92, 0.8333333, 0.625, 9.9999}));
}

TEST(Projection, PixelsAreSquareByDefault) {
  const Projection view({}, {1920, 1080});
  EXPECT_TRUE(about({view.scale().x / 1919.9, view.scale().x, view.scale().y, view.bounds().right},
                    {0.44998178, 863.92004, 863.92004, 1.1111561}));
  EXPECT_TRUE(about({focal_length(90)}, {0.5}));
}

TEST(Projection, AViewportKeepsTheCenter) {
  const Projection view({.fx = 0.6F, .viewport = {0, 0.1F, 1, 0.9F}}, classic_size);
  EXPECT_TRUE(about({view.bounds().top, view.bounds().bottom, view.edges().top, view.edges().bottom,
                     view.center().y},
                    {-0.5, 0.49999997, 48, 432, 240}));
}

TEST(Projection, TakesAPointToTheCamerasFrame) {
  const Mat3 turned = transpose({{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}});
  const Projection view({.position = {10, 20, 30}, .orientation = turned}, classic_size);
  EXPECT_EQ(view.to_camera({510, 40, -70}), (Vec3{100, 20, 500}));
  EXPECT_EQ(rotation({.yaw = 90}), turned);
  EXPECT_EQ(look({3, 0, 0}), turned);
}

TEST(Projection, GivesPositionDepthAndRhw) {
  const Projection view = classic_view();
  const Vertex a = view.project({100, -50, 1000});
  EXPECT_TRUE(about({a.x, a.y, a.z, a.rhw}, {358.394, 220.804, 0.3162246, 0.1}));
  const Vertex at_near = view.project({0, 0, 100});
  const Vertex farther = view.project({0, 0, 400});
  EXPECT_TRUE(
      about({at_near.z, at_near.rhw, farther.z, farther.rhw}, {0.99999, 1, 0.499995, 0.25}));
  const Vertex outside = view.project({5000, 0, 200});
  EXPECT_TRUE(about({outside.x, outside.y}, {640, 240}));
  const Vec3 back = view.unproject({a.x, a.y}, 1000);
  EXPECT_TRUE(about({back.x, back.y, back.z}, {100, -50, 1000}));
}

TEST(Background, APictureKeepsItsShape) {
  Scene scene;
  scene.background_picture = Texture::create(Image({640, 480}), Mips::none);
  const std::vector<Vertex> corners = draw(scene, {1920, 1080}).corners();
  ASSERT_EQ(corners.size(), 4);
  EXPECT_TRUE(
      about({corners[0].x, corners[0].y, corners[2].x, corners[2].y}, {240, 0, 1680, 1080}));
}

// The classic scene's world layer, for calling one stage by itself.
class OneStage : public testing::Test {
 protected:
  std::optional<Instance> select(MeshObject& object) {
    return pipeline::select(object, stage, report);
  }

  // "dropped", "may cross" or "inside", for a ball of radius 50.
  std::string sight_at(Vec3 position) {
    MeshObject object = object_of(shapes::sphere(50));
    object.position = position;
    const std::optional<Instance> instance = select(object);
    if (!instance) return "dropped";
    return instance->may_cross ? "may cross" : "inside";
  }

  // The level and the morph, or -1 for both if it is dropped.
  std::pair<int, float> level_at(float z) {
    const MeshRef mesh = Mesh::create(shapes::box({500, 500, 500}));
    MeshObject object{.levels = {{mesh, 1000}, {mesh, 3000}, {mesh, 10000}}, .position = {0, 0, z}};
    const std::optional<Instance> instance = select(object);
    return instance ? std::pair(static_cast<int>(object.level), instance->morph)
                    : std::pair(-1, -1.0F);
  }

  Scene scene = classic_scene();
  Projection view = classic_view();
  pipeline::LimitCounter counter{Limits{}};
  pipeline::Stage stage{scene, view, scene.look, {}, counter, Layer::world};
  SceneReport report;
};

TEST_F(OneStage, AKeyIsTheMeanDepthPlusTheBias) {
  EXPECT_EQ(pipeline::sort_key(2.5F), 2.5F);
  EXPECT_EQ(pipeline::sort_key(3.5F), 3.5F);
  EXPECT_EQ(pipeline::sort_key(-7), 0);
  EXPECT_EQ(pipeline::sort_key(std::numeric_limits<float>::quiet_NaN()), 0);

  MeshData data = polygon({{0, 0, 1000}, {0, 90, 1001}, {90, 0, 1003}});
  data.polygons[0].bias = -10;
  MeshObject object = object_of(data);
  const Instance instance = select(object).value_or(Instance{});
  ASSERT_NE(instance.mesh, nullptr);
  pipeline::MeshPipeline meshes;
  pipeline::Arena arena;
  meshes.begin(instance, stage, arena);
  std::vector<pipeline::DrawBatch> batches;
  meshes.add_batches(0, glass, true, batches);
  const Buffer<pipeline::IndexRun> runs = batches.at(0).runs;
  ASSERT_EQ(runs.size(), 1);
  EXPECT_TRUE(about({runs[0].key}, {991.3333}));
}

TEST(Sorting, FarthestFirstAndTheLaterOnATie) {
  Scene scene;
  // A layer is processed from its last object, so these are deferred as a, b, c, d.
  for (const auto& [name, key] : {std::pair("d", 0.0F), {"c", 5}, {"b", 9}, {"a", 5}}) {
    scene.add(SpriteSet{.name = name, .sprites = {{.offset = {0, 0, 4}, .bias = key - 4}}});
  }
  EXPECT_EQ(draw(scene).names(), "b c a d");
}

TEST(Packing, RoundsHalfToEvenAndSaturates) {
  EXPECT_EQ(from_argb(pipeline::pack({0.5F, 0.25F, 1.7F, -0.2F})), (Rgba8{128, 64, 255, 0}));
  EXPECT_EQ(from_argb(pipeline::pack({0.3F, 0.1F, 0.7F, 0.9F})), (Rgba8{76, 26, 178, 230}));
  EXPECT_EQ(pipeline::pack({std::numeric_limits<float>::quiet_NaN(), 0, 0, 0}), 0);
}

Rgba8 highlight_at(int index, int x, int y) {
  return highlight_texture(index)->levels()[0].at(x, y);
}

TEST(Highlights, HaveTheirCentersAndSums) {
  constexpr std::array centers{48, 95, 238, 255, 13, 46, 147, 255};
  constexpr std::array sums{12540, 15627, 15474, 11799, 541, 3258, 6291, 6263};
  for (int i = 0; i < highlight_count; ++i) {
    ASSERT_EQ(highlight_texture(i)->levels().size(), 1);
    int sum = 0;
    for (const Rgba8 texel : highlight_texture(i)->levels()[0].pixels()) sum += texel.g;
    EXPECT_EQ(highlight_at(i, 32, 32).r, centers[i]) << i;
    EXPECT_EQ(sum, sums[i]) << i;
  }
}

TEST(Highlights, HaveTheirAlpha) {
  EXPECT_EQ(highlight_at(0, 0, 0), (Rgba8{0, 0, 0, 85}));
  EXPECT_EQ(highlight_at(1, 36, 29), (Rgba8{54, 54, 54, 255}));
  EXPECT_EQ(highlight_at(5, 50, 20), (Rgba8{0, 0, 0, 106}));
}

Rgba8 linear_light_mean(Rgba8 left, Rgba8 right) {
  Image image({2, 1}, left);
  image.at(1, 0) = right;
  return Texture::create(image, Mips::linear_light)->levels()[1].at(0, 0);
}

TEST(Textures, LinearLightMipsWeighByAlpha) {
  EXPECT_EQ(linear_light_mean(opaque_black, opaque_white), (Rgba8{188, 188, 188, 255}));
  EXPECT_EQ(linear_light_mean({255, 0, 0, 255}, {0, 255, 0, 0}), (Rgba8{255, 0, 0, 128}));
}

TEST(Textures, APassIsBilinearAndWraps) {
  Image columns({4, 1}, opaque_black);
  columns.at(0, 0) = {200, 0, 0, 255};
  columns.at(3, 0) = {0, 200, 0, 255};
  MeshData data = card(1000, {.first = {.texture = Texture::create(columns), .lit = false}});
  data.uv[0].assign(3, {0.0625F, 0});
  EXPECT_EQ(draw_alone(object_of(data)).image().at(320, 240), (Rgba8{150, 50, 0, 255}));
}

TEST(Planes, FollowTheFirstThreeCorners) {
  const MeshObject object = object_of(polygon({{0, 0, 500}, {0, 100, 500}, {100, 0, 600}}));
  const Plane plane = object.levels[0].mesh->geometry().groups[0].planes[0];
  EXPECT_TRUE(about({plane.normal.x, plane.normal.y, plane.normal.z, plane.distance},
                    {0.7071068, 0, -0.7071068, -353.5534}));
  EXPECT_EQ(draw_alone(object).corners().size(), 3);
}

TEST_F(OneStage, TheSphereIsTestedAgainstNearAndAPixel) {
  EXPECT_EQ(sight_at({0, 0, 40}), "dropped");
  EXPECT_EQ(sight_at({0, 0, 120}), "may cross");
  EXPECT_EQ(sight_at({0, 0, 19000}), "inside");
  EXPECT_EQ(sight_at({0, 0, 19200}), "dropped");
}

TEST_F(OneStage, TheSphereIsTestedAgainstTheSides) {
  EXPECT_EQ(sight_at({890, 0, 1000}), "may cross");
  EXPECT_EQ(sight_at({900, 0, 1000}), "dropped");
  EXPECT_EQ(sight_at({-890, 0, 1000}), "may cross");
  EXPECT_EQ(sight_at({0, -690, 1000}), "dropped");
}

TEST_F(OneStage, ALevelMorphsOverItsLastQuarter) {
  scene.detail = scene.finer = 1;
  EXPECT_EQ(level_at(875), std::pair(0, 0.5F));
  EXPECT_EQ(level_at(1000), std::pair(1, 0.0F));
  EXPECT_EQ(level_at(2750), std::pair(1, 0.5F));
  EXPECT_EQ(level_at(10000).first, -1);
}

TEST_F(OneStage, DetailAndFinerStretchTheLevels) {
  EXPECT_EQ(level_at(21000), std::pair(0, 0.5F));
  EXPECT_EQ(level_at(29000), std::pair(1, 0.0F));
  EXPECT_EQ(level_at(30000).first, -1);
}

TEST(Outcodes, AVertexBeforeNearHasOnlyThat) {
  Columns<Vec3> points;
  std::array<pipeline::Outcode, pipeline::max_lanes> codes{};
  kernels().outcodes(points.fill(1, {-1000, 0, 50}), classic_view(), codes);
  EXPECT_EQ(codes[0], pipeline::outside::near);
  EXPECT_EQ(pipeline::full_outcode(classic_view(), {-1000, 0, 50}),
            pipeline::outside::near | pipeline::outside::left);
}

// Each expected vertex is x, y, z and the second corner's weight.
void expect_clipped(pipeline::Clipper clipper, const std::vector<Vec3>& corners,
                    const std::vector<std::array<double, 4>>& expected) {
  const auto outline = clipper.clip(corners);
  ASSERT_EQ(outline.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Vec3 p = pipeline::point_of(outline[i]);
    const auto [x, y, z, weight] = expected[i];
    EXPECT_TRUE(about({p.x, p.y, p.z, outline[i].weights[0]}, {x, y, z, weight})) << "vertex " << i;
  }
}

TEST(Clipper, CutsAtNear) {
  expect_clipped(pipeline::Clipper(classic_view()), {{0, 0, 300}, {40, 0, -100}, {0, 40, 300}},
                 {{0, 0, 300, 0}, {20, 0, 100, 0.5}, {20, 20, 100, 0.5}, {0, 40, 300, 0}});
}

TEST(Clipper, CutsWhatNearLeftOutsideASide) {
  expect_clipped(pipeline::Clipper(classic_view()),
                 {{0, 0, 1000}, {100, 100, 1000}, {0, -2000, -500}},
                 {{0, 0, 1000, 0},
                  {100, 100, 1000, 1},
                  {76.13168, -401.23456, 641.9753, 0.7613168},
                  {0, -425.53186, 680.8511, 0}});
}

TEST(Clipper, RemovesTheSideThatAPortalFaces) {
  pipeline::Clipper clipper(classic_view());
  clipper.add(pipeline::kept_by({{1, 0, 0}, {50, 0, 0}}));
  expect_clipped(clipper, {{0, 0, 1000}, {200, 0, 1000}, {0, 200, 1000}},
                 {{0, 0, 1000, 0}, {50, 0, 1000, 0.25}, {50, 150, 1000, 0.25}, {0, 200, 1000, 0}});
}

TEST(Clipper, EndsALineAtASide) {
  const std::vector<Vec3> ends{{0, 0, 1000}, {2000, 0, 1000}};
  EXPECT_TRUE(
      about({pipeline::point_of(pipeline::Clipper(classic_view()).clip(ends)[1]).x}, {833.3333}));
  const std::vector<Vertex> drawn =
      draw_alone(LineObject{.vertices = ends, .segments = {{0, 1}}}).corners();
  ASSERT_EQ(drawn.size(), 2);
  EXPECT_TRUE(about({drawn[0].x, drawn[1].x}, {320, 639.9501}));
}

// Of a vertex at the origin whose normal is -z.
Color light_of(Color own, const std::vector<Light>& lights) {
  MeshObject object = object_of({.positions = {{}, {1, 0, 0}, {0, 1, 0}},
                                 .normals = std::vector(3, Vec3{0, 0, -1}),
                                 .indices = {0, 1, 2}});
  object.color = own;
  object.flags.lit = true;
  const Mesh& mesh = *object.levels[0].mesh;
  pipeline::Lighting lighting;
  lighting.aim_at(object, object.position, mesh, lights);
  Columns<Color> colors;
  const pipeline::GroupGeometry& group = mesh.geometry().groups[0];
  kernels().light({group.positions, group.normals, {}}, lighting, colors);
  return colors[0];
}

TEST(Lighting, APointLightFadesWithTheSquare) {
  const Color lit = light_of({}, {{.kind = LightKind::point,
                                   .position = {30, 0, -40},
                                   .range = 50,
                                   .color = {1, 0.5F, 0.25F},
                                   .intensity = 2}});
  EXPECT_TRUE(about({lit.r, lit.g, lit.b}, {0.39999992, 0.19999996, 0.09999998}));
  EXPECT_EQ(from_argb(pipeline::pack(lit)), (Rgba8{102, 51, 25, 0}));
}

TEST(Lighting, AddsOwnAmbientAndDirectional) {
  const Color lit = light_of({0.1F, 0.1F, 0.1F, 0}, {{.color = {0.04F, 0.04F, 0.04F}},
                                                     {.kind = LightKind::directional,
                                                      .toward = {0, -3, -4},
                                                      .color = {1, 1, 0.8F},
                                                      .intensity = 0.5F}});
  EXPECT_TRUE(about({lit.r, lit.g, lit.b}, {0.54, 0.54, 0.46000004}));
}

TEST(Lighting, OnlyALightThatIsMetCapsTheSum) {
  const Light far{.kind = LightKind::point, .position = {0, 0, -500}};
  EXPECT_EQ(light_of({3, 0, 0, 0}, {far}).r, 3);
  EXPECT_EQ(light_of({3, 0, 0, 0}, {{.kind = LightKind::directional}}).r, 1);
}

TEST(SphereMap, IgnoresScale) {
  MeshData data = card(1000, {.first = {.uv = UvSource::generated}});
  data.normals.assign(3, {0.6F, 0, -0.8F});
  MeshObject object = object_of(data);
  object.flags.sphere_map_first = true;
  for (const float scale : {1.0F, 2.0F}) {
    object.scale = scale;
    const Vertex corner = draw_alone(object).corners().at(0);
    EXPECT_TRUE(about({corner.u, corner.v}, {0.8, 0.5}));
  }
}

// Its top left and bottom right corners.
std::pair<Vertex, Vertex> sprite_at(Vec3 position, float bias = 0) {
  const std::vector<Vertex> corners =
      draw_alone(
          SpriteSet{.position = position, .sprites = {{.half_size = {200, 100}, .bias = bias}}})
          .corners();
  return {corners.at(0), corners.at(5)};
}

TEST(Sprites, SpanTheirHalfSizes) {
  const auto [first, last] = sprite_at({100, 0, 1000});
  EXPECT_TRUE(about({first.x, first.y, last.x, last.y, first.z, first.rhw},
                    {281.606, 201.608, 435.182, 278.392, 0.3162246, 0.5}));
}

TEST(Sprites, ABiasMovesDepthAndKeyAlone) {
  const auto [first, last] = sprite_at({100, 0, 1000}, -950);
  EXPECT_TRUE(about({first.x, last.y, first.z}, {281.606, 278.392, 0.99999}));
  Scene scene = classic_scene();
  for (const auto& [name, key] : {std::pair("49.99", 49.99F), {"50.01", 50.01F}}) {
    scene.add(SpriteSet{.name = name, .sprites = {{.offset = {0, 0, 100}, .bias = key - 100}}});
  }
  scene.add(
      SpriteSet{.name = "it",
                .sprites = {{.offset = {100, 0, 1000}, .half_size = {200, 100}, .bias = -950}}});
  EXPECT_EQ(draw(scene).names(), "50.01 it 49.99");
}

TEST(Sprites, AreTrimmedWithTheirCoordinates) {
  const auto [first, last] = sprite_at({800, 0, 1000});
  EXPECT_TRUE(about({first.x, last.x, first.u, last.u}, {550.364, 639.95, 0, 0.58333325}));
}

// A white star on the axis, which a frame ago was at `tail` in view units.
Drawn star_from(Vec2 tail) {
  return draw_alone(StarField{.stars = {{{0, 0, 1}}},
                              .seen = StarField::Seen{.orientation = {.z = {tail.x, tail.y, 1}}}});
}

TEST(Stars, AShortStreakIsADimmedPoint) {
  const Drawn drawn = star_from({0.002F, 0});
  EXPECT_EQ(drawn.draws.at(0).primitive, Primitive::points);
  EXPECT_EQ(from_argb(drawn.corners().at(0).color), (Rgba8{212, 212, 212, 0}));
}

TEST(Stars, ALongStreakIsShortened) {
  const Drawn drawn = star_from({0.3F, 0.1F});
  EXPECT_EQ(drawn.draws.at(0).primitive, Primitive::lines);
  const std::vector<Vertex> ends = drawn.corners();
  ASSERT_EQ(ends.size(), 2);
  EXPECT_TRUE(about({ends[0].x, ends[0].y, ends[1].x, ends[1].y}, {320, 240, 348.7955, 249.598}));
  EXPECT_EQ(from_argb(ends[0].color).g, 23);
  EXPECT_EQ(from_argb(ends[1].color).g, 12);
}

TEST(Dust, WrapsIntoItsCube) {
  EXPECT_EQ(pipeline::wrap_dust(0, 8191), -4095);
  EXPECT_EQ(pipeline::wrap_dust(-0.5F, 8191), 4096);
  EXPECT_EQ(pipeline::wrap_dust(5000.5F, 8191), 906);
  EXPECT_EQ(pipeline::wrap_dust(9000, 8191), -3287);
}

TEST(Dust, DimsWithDistanceAndStreak) {
  for (const auto& [step, brightness] : {std::pair(0.0F, 0.55639505F), {38, 0.27819753F}}) {
    // Red and green are set to pack on either side of 100.5 only if the brightness is right.
    const float level = 100.5F / 255 / brightness;
    const Drawn drawn = draw_alone(
        StarField{.kind = StarKind::dust,
                  .stars = {{{4095, 4095, 4095 + 3800}, {level * 1.00001F, level * 0.99999F, 0}}},
                  .seen = StarField::Seen{.offset = {step, 0, 0}}});
    EXPECT_EQ(from_argb(drawn.corners().at(0).color), (Rgba8{101, 100, 0, 0})) << step;
  }
}

float visibility_at(Vec2 sun, std::initializer_list<Vertex> triangle) {
  pipeline::SunGauge gauge(SunProbe{sun}, classic_size);
  gauge.cover({.vertices = triangle});
  return gauge.visibility();
}

TEST(Sun, IsAsVisibleAsItIsFarFromAnEdge) {
  for (const auto& [sun, expected] : {std::pair(Vec2{120, 120}, 0),
                                      {{96, 150}, 4},
                                      {{153, 153}, 6},
                                      {{50, 150}, 10},
                                      {{3, 300}, 3}}) {
    EXPECT_EQ(visibility_at(sun, {{100, 100}, {100, 200}, {200, 100}}), expected);
  }
}

TEST(Sun, IsHiddenByEitherWinding) {
  EXPECT_EQ(visibility_at({120, 120}, {{200, 100}, {100, 200}, {100, 100}}), 0);
}

TEST(Balls, AreFansOf32Corners) {
  const Drawn drawn = draw_alone(Ball{.position = {100, -50, 1000}, .size = 50});
  ASSERT_EQ(drawn.corners().size(), 30 * 3);
  const Buffer<Vertex>& corners = drawn.draws[0].vertices;
  EXPECT_TRUE(
      about({corners[0].x, corners[0].y, corners[8].x, corners[8].y, corners[8].u, corners[8].v},
            {377.591, 220.804, 358.394, 201.608, 0.5, 0}));
  EXPECT_TRUE(draw_alone(Ball{.position = {0, 0, 99}, .size = 50}).draws.empty());
}

}  // namespace touchstone::staging::values_test
