// The backdrop, and the ready-made views of a model.
#include "touchstone/backdrop.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/vector_math.hpp"
#include "scene_contents.hpp"
#include "support/pixels.hpp"
#include "touchstone/model_view.hpp"
#include "touchstone/shapes.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::backdrop_test {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size screen{1280, 720};
constexpr Vec3 to_sun{1, -0.5F, 0.2F};

// With small pictures of its own, which saves painting them.
BackdropSettings plain() {
  const TextureRef texture = Texture::create(Image({96, 48}));
  BackdropSettings settings;
  settings.images = {Image({256, 256}),
                     Image({360, 360}),
                     texture,
                     texture,
                     texture,
                     texture,
                     {texture, texture, texture, texture}};
  return settings;
}

Scene submitted(Backdrop& backdrop, Vec3 toward = to_sun) {
  Scene scene;
  scene.camera = {.orientation = look(toward), .near = 100};
  backdrop.submit(scene, screen);
  return scene;
}

Scene submitted(const BackdropSettings& settings) {
  Backdrop backdrop(settings);
  return submitted(backdrop);
}

float gray_of(const Scene& scene, std::string_view name) {
  const auto* set = find_in<SpriteSet>(scene, name);
  return set != nullptr ? set->sprites[0].color.r : -1;
}

ModelRef model_of(MeshData mesh, Vec3 origin = {}) {
  return Model::create(
      {.parts = {{.name = "part", .origin = origin, .levels = {{Mesh::create(std::move(mesh))}}}}});
}

TEST(Look, PointsZAlongTheDirectionWithoutRoll) {
  const Mat3 axes = look(to_sun);
  EXPECT_TRUE(near(axes.x, {0.1961F, 0, -0.9806F}));
  EXPECT_TRUE(near(axes.y, {0.4317F, 0.8979F, 0.0863F}));
  EXPECT_TRUE(near(axes.z, {0.8805F, -0.4402F, 0.1761F}));
}

TEST(Backdrop, TheDomeTakesItsColorsFromItsImage) {
  BackdropSettings settings = plain();
  settings.images.dome.at(54, 72) = {128, 64, 255, 255};
  const Scene scene = submitted(settings);
  const MeshObject& dome = named(scene, "dome");
  const MeshData& data = dome.levels[0].mesh->data();
  EXPECT_TRUE(near(data.positions[15 * 2 + 3], {3326.06F, -3655.28F, 759.15F}, 0.01F));
  EXPECT_EQ(rgb(dome.vertex_colors[15 * 2 + 3]), (Vec3{0.5F, 0.25F, 255.0F / 256}));
  EXPECT_EQ(data.polygons.size(), 7 * 28);
  EXPECT_EQ(data.polygons[28].continues, 27);
}

TEST(Backdrop, TheNebulaLiesTowardMinusXAndPresetFiveIsSmall) {
  BackdropSettings settings = plain();
  const Scene scene = submitted(settings);
  const MeshObject& nebula = named(scene, "nebula");
  EXPECT_TRUE(near(nebula.levels[0].mesh->data().positions[0], {-2500, 3535.53F, 2500}, 0.01F));
  EXPECT_EQ(nebula.orientation, rotation({.yaw = -90}));
  settings.nebula = 5;
  EXPECT_NEAR(named(submitted(settings), "nebula").levels[0].mesh->data().positions[0].y, 2938.93,
              0.01);
}

TEST(Backdrop, EachLitPixelOfTheMapIsAStarAndDustComesFromTheSeed) {
  BackdropSettings settings = plain();
  settings.images.stars.at(348, 344) = {255, 51, 0, 255};
  const Scene scene = submitted(settings);
  const auto& field = named<StarField>(scene, "stars 9,9");
  EXPECT_TRUE(near(field.orientation.z, {-0.1545F, -0.9877F, 0.0245F}));
  ASSERT_EQ(field.stars.size(), 1);
  EXPECT_TRUE(near(field.stars[0].position, {0.01745F, 0.05234F, 1}, 1e-5F));
  EXPECT_EQ(field.stars[0].color, (Rgb{1, 0.2F, 0}));

  const auto& dust = named<StarField>(scene, "dust");
  EXPECT_EQ(dust.stars.size(), 200);
  EXPECT_TRUE(near(dust.stars[0].position, {10.249F, 4616.327F, 1583.355F}, 1e-3F));
}

TEST(Backdrop, AStarKeepsItsBrightnessWhenSupersampled) {
  BackdropSettings settings = plain();
  settings.dust = false;
  settings.images.stars.at(4 * 36 + 18, 4 * 36 + 18) = {200, 0, 0, 255};
  for (const int factor : {1, 3}) {
    const Size size{64 * factor, 64 * factor};
    Scene scene;
    scene.camera.orientation = look({0.1F, 0.2F, 1});
    scene.supersample = factor;
    Backdrop(settings).submit(scene, size);
    const Image image = make_software_device()->render(to_frame(scene, size)).image;
    int red = 0;
    for (const Rgba8 pixel : image.pixels()) red += pixel.r;
    EXPECT_EQ(red, 200 * factor * factor);
  }
}

TEST(Backdrop, ACutForgetsWhereTheStarsWere) {
  Backdrop backdrop(plain());
  Scene scene = submitted(backdrop);
  to_frame(scene, screen);
  EXPECT_TRUE(named<StarField>(submitted(backdrop), "dust").seen);
  backdrop.cut();
  EXPECT_FALSE(named<StarField>(submitted(backdrop), "dust").seen);
}

TEST(Sun, ItsSpritesAnswerToItsOffsetAndTheLastVisibility) {
  Backdrop backdrop(plain());
  const Scene unseen = submitted(backdrop);
  EXPECT_NEAR(backdrop.glare(), 0.5, 1e-5);
  EXPECT_NEAR(gray_of(unseen, "sun rays"), 1, 1e-5);
  EXPECT_EQ(gray_of(unseen, "sun halo"), -1);

  backdrop.set_sun_visibility(10);
  const Scene centered = submitted(backdrop);
  EXPECT_NEAR(backdrop.glare(), 1, 1e-5);
  EXPECT_NEAR(gray_of(centered, "sun halo"), 0.3, 1e-5);
  EXPECT_THAT(names_in(centered, Layer::background),
              ElementsAre("dust", "sun halo", "sun rays", "sun core", "dome", "nebula"));
  EXPECT_EQ(names_in(centered, Layer::overlay).size(), 6);
  EXPECT_NEAR(named<SpriteSet>(centered, "sun core").sprites[0].half_size.x, 62.5, 1e-3);
  EXPECT_NEAR(named<SpriteSet>(centered, "sun rays").sprites[0].half_size.y, 125, 1e-3);
  EXPECT_NEAR(centered.sun->point.x, 640, 1e-3);

  const Scene aside = submitted(backdrop, look(to_sun) * Vec3{0.75F, 0, 1});
  EXPECT_NEAR(backdrop.glare(), 0.25, 1e-5);
  EXPECT_NEAR(gray_of(aside, "sun rays"), 0.5, 1e-5);
  EXPECT_NEAR(gray_of(aside, "sun halo"), 0.1375, 1e-5);

  const Scene beyond = submitted(backdrop, look(to_sun) * Vec3{2, 0, 1});
  EXPECT_EQ(gray_of(beyond, "sun rays"), -1);
  EXPECT_NEAR(gray_of(beyond, "sun halo"), 0.1375, 1e-5);
}

TEST(Sun, SquareToTheViewOnlyItsCoreIsSubmitted) {
  BackdropSettings settings = plain();
  settings.sun_aim = look({-1, 0, 0});
  Backdrop backdrop(settings);
  backdrop.set_sun_visibility(10);
  submitted(backdrop, {1, 0, 0});
  const Scene scene = submitted(backdrop, {0, 0, 1});
  EXPECT_THAT(names_in(scene, Layer::background),
              ElementsAre("dust", "sun core", "dome", "nebula"));
  EXPECT_EQ(backdrop.glare(), 1);
  EXPECT_FALSE(scene.sun);
  EXPECT_EQ(scene.lights[0].toward, (Vec3{1, 0, 0}));
  EXPECT_TRUE(near(named(scene, "dome").orientation * unit(to_sun), {1, 0, 0}));
}

TEST(Backdrop, ItsLightsGiveEachModelMaskItsKnownColor) {
  const auto lit = [](std::uint32_t mask) {
    Scene scene;
    scene.lights = submitted(plain()).lights;
    MeshData quad = shapes::quad();
    quad.normals.assign(quad.positions.size(), {-1, 0, 0});
    scene.add(MeshObject{.levels = {{Mesh::create(quad)}},
                         .position = {0, 0, 3},
                         .light_mask = mask,
                         .flags = {.lit = true}});
    return from_argb(std::get<Draw>(to_frame(scene, screen).commands().back()).vertices[0].color);
  };
  EXPECT_EQ(lit(0x03), (Rgba8{71, 113, 193, 0}));  // 0.2803, 0.4430, 0.7561
  EXPECT_EQ(lit(0x18), (Rgba8{88, 147, 255, 0}));  // 0.3447, 0.5772, 1
}

TEST(Backdrop, ItsFillLightsAndTheStudiosAreNotShadowed) {
  const auto kinds_in = [](Scene scene) {
    scene.look = look_settings(Look::enhanced);
    const Frame frame = to_frame(scene, screen);
    std::vector<PixelLightKind> kinds;
    for (const PixelLight& light : frame.enhancements()->lights) kinds.push_back(light.kind);
    return kinds;
  };
  using enum PixelLightKind;
  EXPECT_THAT(kinds_in(submitted(plain())), ElementsAre(key, fill, key, fill));
  const ModelRef box = Model::create({.parts = {{.levels = {{Mesh::create(shapes::box())}}}}});
  EXPECT_THAT(kinds_in(studio_view(box, screen, Look::enhanced)), ElementsAre(key, fill, fill));
}

TEST(Backdrop, BadSettingsAreNamed) {
  EXPECT_THAT(error_of([] { Backdrop({.nebula = 7}); }), HasSubstr("0 to 6, found 7"));
  EXPECT_THAT(error_of([] {
                Backdrop({.images = {.stars = Image({4, 4})}});
              }),
              HasSubstr("360x360, found 4x4"));
  EXPECT_THAT(error_of([] { backdrop_view(nullptr, {.toward = {}}); }), HasSubstr("toward"));
  EXPECT_THAT(error_of([] { backdrop_view(nullptr, {.size = {0, 9}}); }), HasSubstr("0x9"));
}

TEST(Atmosphere, IsARingThatFacesTheCamera) {
  const MeshObject ring =
      atmosphere_ring({.position = {0, 300, 400}, .radius = 100, .color = {0, 0.5F, 1}}, {}, 0.25F);
  const MeshData& data = ring.levels[0].mesh->data();
  EXPECT_EQ(data.polygons.size(), 20);
  EXPECT_TRUE(near(data.positions[2], {26.2664F, 80.8398F, 0}));
  EXPECT_TRUE(near(data.positions[11], {95, 0, 0}));
  EXPECT_TRUE(near(ring.orientation.z, {0, 0.6F, 0.8F}));
  EXPECT_EQ(ring.vertex_colors[0], (Color{0, 0.5F, 1, 0.25F}));
  EXPECT_EQ(ring.vertex_colors[1], (Color{0, 0, 0, 0.25F}));
}

TEST(BackdropView, StandsTheModelAtItsDefaultDistanceAndHasMeasuredTheSun) {
  const ModelRef ball = model_of(shapes::sphere(100));
  EXPECT_TRUE(near(named(backdrop_view(ball, {.backdrop = plain()}), "part").position,
                   {-228.540F, 0, 0}, 1e-3F));
  EXPECT_NEAR(gray_of(backdrop_view(nullptr, {.toward = to_sun, .backdrop = plain()}), "sun halo"),
              0.3, 1e-5);
  const ModelRef wall = model_of(shapes::box());
  const Scene eclipsed = backdrop_view(wall, {.toward = {1, -0.45F, 0.3F}, .backdrop = plain()});
  EXPECT_EQ(gray_of(eclipsed, "sun halo"), -1);
}

// The box around all that a frame draws.
Sides extent_of(const Frame& frame) {
  Sides sides{1e9F, 1e9F, -1e9F, -1e9F};
  for (const Command& command : frame.commands()) {
    const auto* draw = std::get_if<Draw>(&command);
    for (std::size_t i = 0;
         draw != nullptr && i < (draw->indices ? draw->indices->size() : draw->vertices.size());
         ++i) {
      const Vertex& vertex = draw->vertices[draw->indices ? (*draw->indices)[i] : i];
      sides = {std::min(sides.left, vertex.x), std::min(sides.top, vertex.y),
               std::max(sides.right, vertex.x), std::max(sides.bottom, vertex.y)};
    }
  }
  return sides;
}

TEST(StudioView, FramesAModelOfAnySizeAndPlaceInAPictureOfAnyShape) {
  for (const float scale : {1e-12F, 1.0F, 1e12F}) {
    for (const Size size : {Size{400, 100}, Size{100, 400}}) {
      SCOPED_TRACE(testing::Message() << scale << " in " << size.width);
      Scene scene =
          studio_view(model_of(shapes::box(Vec3{3, 1, 2} * scale), {500 * scale, 0, 0}), size);
      const Sides drawn = extent_of(to_frame(scene, size));
      const bool wide = size.width > size.height;
      EXPECT_NEAR(wide ? drawn.top : drawn.left, 5, 0.2);
      EXPECT_NEAR(wide ? drawn.bottom : drawn.right, 95, 0.2);
      EXPECT_NEAR(wide ? drawn.left + drawn.right : drawn.top + drawn.bottom, 400, 1);
    }
  }
}

TEST(StudioView, GoesRoundAModelThatShowsOnlyItsBack) {
  EXPECT_GT(studio_view(model_of(shapes::box())).camera.position.z, 0);
  EXPECT_LT(studio_view(model_of(shapes::quad())).camera.position.z, 0);
}

}  // namespace touchstone::backdrop_test
