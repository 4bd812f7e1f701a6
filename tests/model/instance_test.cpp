// Models, and what their instances submit.
#include <gmock/gmock.h>

#include "scene_contents.hpp"
#include "support/pixels.hpp"
#include "touchstone/model_instance.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::instance_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size screen{1280, 720};

// Its first vertex is at the origin, and its farthest 100 away.
Part plate(std::string name, std::vector<Attachment> attachments = {}) {
  const MeshRef mesh = Mesh::create({.positions = {{0, 0, 0}, {100, 0, 0}, {0, 50, 0}},
                                     .normals = std::vector(3, Vec3{0, 0, 1}),
                                     .indices = {0, 1, 2}});
  return {.name = std::move(name), .levels = {{mesh}}, .attachments = std::move(attachments)};
}

ModelInstance instance_of(std::vector<Part> parts, bool bake = false) {
  ModelInstance instance(
      Model::create({.parts = std::move(parts), .center = Vec3{}, .bake_lights = bake}));
  instance.place.position = {0, 0, 3000};
  return instance;
}

Scene submitted(ModelInstance& instance, std::int64_t tick = 0, Random* random = nullptr) {
  Scene scene;
  scene.camera.near = 100;
  instance.submit(scene, {.size = screen, .tick = tick, .random = random});
  return scene;
}

Attachment light(int id, Blink blink = {}) {
  return {.kind = AttachmentKind::light,
          .id = id,
          .size = {4, 10, 0},
          .brightness = 2,
          .range = 100,
          .blink = blink};
}

Attachment glow(int id, float length) { return {.id = id, .size = {20, 30, length}}; }

TEST(Random, SeedOneGivesItsKnownNumbers) {
  Random random;
  EXPECT_THAT((std::array{random.next(), random.next(), random.next()}),
              ElementsAre(41, 18467, 6334));
}

TEST(Model, IsCenteredOnItsBoxAndMeasuredWithItsHiddenParts) {
  Part wreck{
      .origin = {10, 0, 0}, .levels = {{Mesh::create(shapes::box({2, 2, 2})), 5}}, .damaged = true};
  const ModelRef model = Model::create({.parts = {{.levels = wreck.levels}, wreck}});
  EXPECT_EQ(model->data().center, (Vec3{5, 0, 0}));
  EXPECT_FLOAT_EQ(model->radius(), std::sqrt(38.0F));
  EXPECT_EQ(model->polygon_count(), 2 * wreck.levels[0].mesh->polygon_count());
  EXPECT_TRUE(std::isinf(model->parts()[0].levels[0].until));

  ModelInstance instance(model);
  const Scene scene = submitted(instance);
  EXPECT_THAT(names_in(scene), ElementsAre("part 0"));
  EXPECT_EQ(named(scene, "part 0").position, (Vec3{-5, 0, 0}));
}

TEST(Model, BadAndCyclicParentsAndDeepMountsAreRefused) {
  const auto error = [](std::vector<Part> parts) {
    return error_of([&] { Model::create({.parts = parts}); });
  };
  EXPECT_THAT(error({{.parent = 1}}), HasSubstr("parts[0]: expected one of 1 parts"));
  EXPECT_THAT(error({{}, {.parent = 2}, {.parent = 1}}), HasSubstr("cycle"));

  const auto carrying = [](ModelRef model) {
    return std::vector{plate("", {{.kind = AttachmentKind::mount, .model = std::move(model)}})};
  };
  ModelRef nested = Model::create({.parts = {plate("")}});
  for (int depth = 0; depth < 8; ++depth) nested = Model::create({.parts = carrying(nested)});
  EXPECT_THAT(error(carrying(nested)), HasSubstr("more than 8 deep"));
  EXPECT_THAT(error(carrying(nullptr)), HasSubstr("no model"));
}

TEST(ModelInstance, APoseCarriesDescendantsListedInAnyOrder) {
  std::vector<Part> parts{plate("hand"), plate("arm")};
  parts[0].parent = 1;
  parts[0].origin = {10, 0, 30};
  parts[1].origin = {10, 0, 0};
  ModelInstance instance = instance_of(parts);
  instance.scale = 2;
  instance.parts()[1].pose.orientation = rotation({.yaw = 90});
  const Scene scene = submitted(instance);
  EXPECT_TRUE(near(named(scene, "hand").position, {80, 0, 3000}));
  EXPECT_TRUE(near(named(scene, "hand").orientation.z, {1, 0, 0}));
  EXPECT_EQ(named(scene, "hand").light_mask, 0x03);
}

TEST(ModelInstance, SubmitsPartsLightsGlowsFlashesAndMountsAndHidesThemWithTheirPart) {
  const Attachment mount{.kind = AttachmentKind::mount,
                         .model = Model::create({.parts = {plate("gun")}})};
  ModelInstance instance =
      instance_of({plate("a", {mount, {.kind = AttachmentKind::muzzle}, glow(7, -1), light(0)}),
                   plate("b", {light(1)})});
  instance.flashes = {{}};
  EXPECT_THAT(names_in(submitted(instance)),
              ElementsAre("a", "b", "light 0", "light 1", "glow 0", "flash 0", "mount 0/gun"));
  instance.parts()[0].hidden = true;
  EXPECT_THAT(names_in(submitted(instance)), ElementsAre("b", "light 1"));
}

TEST(ModelInstance, IsLeftOutWithAllOnItOnceUnderAPixel) {
  ModelInstance instance = instance_of({plate("hull", {glow(7, -1)})});
  instance.place.position = {0, 0, 57591};
  EXPECT_EQ(names_in(submitted(instance)).size(), 2);
  instance.place.position = {0, 57593, 0};
  EXPECT_THAT(names_in(submitted(instance)), IsEmpty());
  instance.visibility = 1.01F;
  EXPECT_EQ(names_in(submitted(instance)).size(), 2);
}

TEST(Glow, BurnsByThrottleAndFlickerAndOnlyThenDrawsANumber) {
  ModelInstance instance = instance_of({plate("", {glow(7, -50), glow(1, 440), glow(1, -440)})});
  instance.throttle = 0.5F;
  Random random;
  const Scene scene = submitted(instance, 0, &random);
  EXPECT_EQ(named(scene, "glow 0").orientation.z.z, -50);
  EXPECT_EQ(find_in<MeshObject>(scene, "glow 1"), nullptr);
  const MeshObject& plume = named(scene, "glow 2");
  EXPECT_NEAR(plume.orientation.z.z, -176.055, 5e-4);
  EXPECT_EQ(plume.orientation.y.y, 30);
  EXPECT_EQ(random.next(), 18467);

  const MeshData& data = plume.levels[0].mesh->data();
  ASSERT_EQ(data.positions.size(), 16);
  EXPECT_TRUE(near(data.positions[9], {-0.8660F, -0.5F, 1}));
  EXPECT_EQ(data.vertex_uv[0][9].u, 0.99F);
  EXPECT_EQ(data.vertex_uv[0][9].v, 0.04F);
  EXPECT_EQ(data.polygons[3].bias, -10);
}

TEST(Glow, ARetroThrusterBurnsInReverse) {
  ModelInstance instance = instance_of({plate("", {glow(1, 440), glow(1, -440)})});
  instance.throttle = -0.5F;
  instance.engines_intact = 0.5F;
  const Scene scene = submitted(instance);
  EXPECT_EQ(named(scene, "glow 0").orientation.z.z, 110);
  EXPECT_EQ(find_in<MeshObject>(scene, "glow 1"), nullptr);
}

TEST(Flash, ShrinksOverItsDurationAndLightsInItsTexturesColor) {
  ModelData data{.parts = {plate("", {{.kind = AttachmentKind::muzzle}})}};
  data.textures.flash = {Texture::create(Image({1, 1}, {200, 50, 0, 255})),
                         Texture::create(Image({2, 1}, {100, 25, 20, 255}))};
  ModelInstance instance(Model::create(data));
  instance.flashes = {{.tick = 100, .casts_light = true}};
  const Scene scene = submitted(instance, 110);
  EXPECT_TRUE(near(named(scene, "flash 0").orientation.x, {48, 0, 0}));
  EXPECT_TRUE(near(named(scene, "flash 0").orientation.z, {0, 0, 480}));
  ASSERT_EQ(scene.lights.size(), 1);
  EXPECT_FLOAT_EQ(scene.lights[0].intensity, 0.8F);
  EXPECT_EQ(scene.lights[0].range, 1500);
  EXPECT_TRUE(near(rgb(scene.lights[0].color), {1, 0.25F, 0.1F}));
  for (const int tick : {99, 150, 151}) EXPECT_EQ(names_in(submitted(instance, tick)).size(), 1);
}

TEST(Flash, LightsInWhiteIfItsTexturesAreNotPlainPictures) {
  ModelData data{.parts = {plate("", {{.kind = AttachmentKind::muzzle}})}};
  data.textures.flash = {Texture::color_target({1, 1}),
                         Texture::from_texels({{TexelFormat::rgb565, {1, 1}, {0U}}})};
  ModelInstance instance(Model::create(data));
  instance.flashes = {{.tick = 100, .casts_light = true}};
  const Scene scene = submitted(instance, 110);
  ASSERT_EQ(scene.lights.size(), 1);
  EXPECT_TRUE(near(rgb(scene.lights[0].color), {1, 1, 1}));
}

TEST(ModelLight, IsBakedIntoItsOwnClassAndThenCastsNoPointLight) {
  Attachment red = light(3);
  red.place.position = {60, 0, 80};
  Part wreck = plate("wreck");
  wreck.damaged = true;
  ModelInstance instance = instance_of({plate("hull", {red}), wreck}, true);
  const std::span<const Part> parts = instance.model().parts();
  const Color baked = parts[0].levels[0].mesh->data().baked_colors[0];
  EXPECT_TRUE(near(rgb(baked), {0.4F, 0, 0}));
  EXPECT_EQ(baked.a, 0);
  EXPECT_TRUE(parts[1].levels[0].mesh->data().baked_colors.empty());

  const Scene on = submitted(instance);
  EXPECT_TRUE(named(on, "hull").flags.baked_colors);
  EXPECT_TRUE(on.lights.empty());
  instance.shown.lights = false;
  const Scene off = submitted(instance);
  EXPECT_FALSE(named(off, "hull").flags.baked_colors);
  EXPECT_THAT(names_in(off), ElementsAre("hull"));
}

TEST(ModelLight, SteadyOnesIlluminateOnlyUpToIdThree) {
  ModelInstance instance = instance_of({plate("", {light(2), light(4), light(4, {10, 10})})});
  const Scene scene = submitted(instance);
  ASSERT_EQ(scene.lights.size(), 2);
  EXPECT_EQ(scene.lights[0].color, (Rgb{1, 1, 0}));
  EXPECT_EQ(scene.lights[0].intensity, 2);
  EXPECT_EQ(scene.lights[0].range, 100);
  EXPECT_EQ(scene.lights[1].color, (Rgb{0, 1, 1}));
}

TEST(ModelLight, BlinksAndFadesOverTwentyTicks) {
  const auto level = [](Blink blink, int tick) {
    ModelInstance instance = instance_of({plate("", {light(5, blink)})});
    instance.place.position = {0, 0, 1000};
    instance.tick_offset = 7;
    const Scene scene = submitted(instance, tick - 7);
    const auto* set = find_in<SpriteSet>(scene, "light 0");
    EXPECT_EQ(scene.lights.size(), set != nullptr ? 1 : 0);
    if (set == nullptr) return 0.0F;
    const float flare = 2 * set->sprites[0].color.r;
    EXPECT_EQ(set->sprites[1].color.r, flare >= 0.9F ? 1 : 0);
    return flare;
  };
  EXPECT_EQ(level({1000, 1000}, 100), 1);
  EXPECT_FLOAT_EQ(level({1000, 1000}, 103), 0.85F);
  EXPECT_EQ(level({1000, 1000}, 110), 0.5F);
  EXPECT_EQ(level({1000, 1000}, 120), 0);
  EXPECT_EQ(level({1000, 1000, 500}, 0), 1);
  EXPECT_EQ(level({696, 1304, 500}, 0), 0.5F);  // The clock wraps to 796.
}

TEST(ModelLight, AFlareGrowsAndDimsWithDistanceAtAnyScale) {
  struct Case {
    float distance;
    float half_size;
    float dimming;
  };
  for (const Case expected : {Case{3000, 35, 0.4357F}, Case{8000, 70, 0.275F}}) {
    for (const float scale : {1.0F, 0.001F}) {
      ModelInstance instance = instance_of({plate("", {light(3)})});
      instance.place.position = {0, 0, expected.distance * scale};
      instance.scale = scale;
      Scene scene;
      scene.camera.near = 100 * scale;
      instance.submit(scene, {screen});
      const std::vector<Sprite>& sprites = named<SpriteSet>(scene, "light 0").sprites;
      EXPECT_NEAR(sprites[0].half_size.x / scale, expected.half_size, 1e-3);
      EXPECT_TRUE(near(rgb(sprites[0].color), {expected.dimming, 0, 0}));
      EXPECT_NEAR(sprites[1].half_size.y / scale, 3, 1e-3);
      EXPECT_NEAR(sprites[1].bias / scale, -9, 1e-3);
      EXPECT_EQ(rgb(sprites[1].color), (Vec3{1, 0.5F, 0.2F}));
    }
  }
}

TEST(Cloak, SharesGeometryAndPutsOutLightsAndGlows) {
  ModelInstance instance = instance_of({plate("hull", {light(0), glow(7, -1)})});
  instance.cloak = {0.25F, {0, 0.5F, 1}};
  const Scene scene = submitted(instance);
  EXPECT_THAT(names_in(scene), ElementsAre("hull shimmer", "hull"));
  EXPECT_TRUE(scene.lights.empty());

  const MeshObject& hull = named(scene, "hull");
  EXPECT_EQ(hull.color.a, 0.75F);
  EXPECT_EQ(hull.levels[0].mesh->groups()[0].material.first.blend, blend::alpha);
  const MeshObject& shimmer = named(scene, "hull shimmer");
  EXPECT_EQ(rgb(shimmer.color), (Vec3{0, 0.5F, 1}));
  EXPECT_EQ(shimmer.light_mask, 0xFFFFFFFF);
  EXPECT_TRUE(shimmer.flags.sphere_map_first);
  EXPECT_EQ(&shimmer.levels[0].mesh->data(), &instance.model().parts()[0].levels[0].mesh->data());
}

TEST(Cockpit, RidesWithTheCameraBehindItsBacking) {
  ModelInstance cockpit = instance_of({plate("frame"), plate("dash"), plate("seat")});
  Scene scene;
  scene.camera = {.position = {5, 6, 7}, .orientation = rotation({.yaw = 90}), .near = 100};
  submit_cockpit(cockpit, scene, {screen});
  EXPECT_THAT(names_in(scene, Layer::overlay),
              ElementsAre("backing", "cockpit/dash", "cockpit/frame"));
  const MeshObject& dash = named(scene, "cockpit/dash");
  EXPECT_TRUE(near(dash.position, {3005, 6, 7}));
  EXPECT_EQ(dash.light_mask, 0x12);

  const std::vector<Vec3>& corners = named(scene, "backing").levels[0].mesh->data().positions;
  const auto on_screen = [&](Vec3 point) {
    const Vertex vertex = Projection(scene.camera, screen).project(point);
    return Vec3{vertex.x, vertex.y, point.z};
  };
  EXPECT_TRUE(near(on_screen(corners[0]), {575, 620, 1000}, 0.01F));
  EXPECT_TRUE(near(on_screen(corners[2]), {707, 684, 1000}, 0.01F));
}

}  // namespace touchstone::instance_test
