// The orthographic camera, against worked values. It shows 8 by 6 units at 10 pixels each.
#include <gmock/gmock.h>

#include "core/vector_math.hpp"
#include "staging.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::staging::orthographic_test {

constexpr Size screen{80, 60};

Scene parallel_scene() {
  Scene scene;
  scene.camera = {.near = 1, .orthographic = Orthographic{.height = 6, .far = 101}};
  return scene;
}

template <Drawable Object>
Drawn seen(Object object) {
  Scene scene = parallel_scene();
  scene.add(std::move(object));
  return draw(scene, screen);
}

// From x = `left` to `right`, and y = -1 to 1.
MeshObject sheet(float left, float left_z, float right, float right_z, Color tint = {1, 1, 1, 1}) {
  return object_of(
      polygon({{left, -1, left_z}, {left, 1, left_z}, {right, 1, right_z}, {right, -1, right_z}},
              {.first = {.lit = false, .tint = tint}}));
}

int lit_in_middle_row(const Drawn& drawn) {
  const Image image = drawn.image();
  return static_cast<int>(std::ranges::count(image.row(30), opaque_white));
}

TEST(Orthographic, PositionIgnoresDepthAndDepthIsLinear) {
  const Projection projection(parallel_scene().camera, screen);
  for (const float z : {1.0F, 26.0F, 101.0F}) {
    const Vertex v = projection.project({2, -1, z});
    EXPECT_TRUE(about({v.x, v.y, v.z, v.rhw}, {60, 20, 0.99999 * (101 - z) / 100, 1}));
    const Vec3 back = projection.unproject({60, 20}, z);
    EXPECT_TRUE(about({back.x, back.y, back.z}, {2, -1, z}));
    const Vertex corner = seen(sheet(2, z, 3, z)).corners().at(0);
    EXPECT_TRUE(about({corner.x, corner.y, corner.z, corner.rhw}, {v.x, v.y, v.z, v.rhw}));
  }
}

TEST(Orthographic, FacesAreCulledByTheCamerasAxisAlone) {
  // In perspective, the first would turn its back and the second its front.
  EXPECT_EQ(lit_in_middle_row(seen(sheet(2, 2, 3, 12))), 10);
  EXPECT_EQ(lit_in_middle_row(seen(sheet(3, 12, 2, 2))), 0);
}

TEST(Orthographic, TheNearFarAndSidePlanesCut) {
  EXPECT_NEAR(lit_in_middle_row(seen(sheet(-2, -9, 2, 31))), 30, 1);
  EXPECT_NEAR(lit_in_middle_row(seen(sheet(-2, 91, 2, 131))), 10, 1);
  EXPECT_EQ(lit_in_middle_row(seen(sheet(-2, 102, 2, 103))), 0);
  EXPECT_EQ(lit_in_middle_row(seen(sheet(4.1F, 90, 6, 90))), 0);
  const Drawn wide = seen(sheet(-8, 10, 8, 90));
  EXPECT_EQ(lit_in_middle_row(wide), 80);
  for (const Vertex& corner : wide.corners()) {
    EXPECT_NEAR(corner.z, corner.x < 40 ? 0.71 : 0.31, 1e-4);
  }
}

TEST(Orthographic, SheetsCrossWhereTheyMeet) {
  Scene scene = parallel_scene();
  scene.add(sheet(-3, 2, 3, 62));
  scene.add(sheet(-3, 42.5F, 3, 42.5F, {1, 0, 0, 1}));
  EXPECT_EQ(lit_in_middle_row(draw(scene, screen)), 41);  // From x = -3 to 1.05.
}

TEST(Orthographic, SpritesBallsAndDustKeepTheirPlaceAndSizeAtAnyDepth) {
  for (const float z : {2.0F, 100.0F}) {
    const SpriteSet set{.position = {1, 0, z}, .sprites = {{.half_size = {0.5F, 2}}}};
    const std::vector<Vertex> corners = seen(set).corners();
    ASSERT_EQ(corners.size(), 6);
    EXPECT_TRUE(about({corners[0].x, corners[0].y, corners[5].x, corners[5].y, corners[0].z},
                      {45, 10, 55, 50, 0.99999 * (101 - z) / 100}));
    EXPECT_NEAR(lit_in_middle_row(seen(Ball{.position = {0, 0, z}, .size = 2})), 40, 1);
  }
  EXPECT_TRUE(seen(SpriteSet{.position = {0, 0, 102}, .sprites = {{}}}).draws.empty());
  for (const float z : {200.0F, 3000.0F}) {
    const StarField dust{.kind = StarKind::dust, .stars = {{{4095 + 100, 4095, 4095 + z}}}};
    EXPECT_NEAR(seen(dust).corners().at(0).x, 50, 1e-3);
  }
}

TEST(Orthographic, LevelsFollowTheHeightShownAndNotTheDepth) {
  Scene scene = parallel_scene();
  scene.detail = scene.finer = 1;
  const MeshRef box = Mesh::create(shapes::box({2, 2, 2}));
  MeshObject& object = scene.add(MeshObject{.levels = {{box, 10}, {box}}, .position = {0, 0, 90}});
  draw(scene, screen);
  EXPECT_EQ(object.level, 0);
  scene.camera.orthographic->height = 13;  // Times fy, 10.4.
  draw(scene, screen);
  EXPECT_EQ(object.level, 1);
}

TEST(Orthographic, AViewWithNoHeightOrDepthIsRefused) {
  const auto refusal = [](const char* text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  };
  EXPECT_THAT([] { Projection({.orthographic = Orthographic{0}}, screen); }, refusal("height"));
  EXPECT_THAT(
      [] {
        Projection({.near = 2, .orthographic = Orthographic{1, 2}}, screen);
      },
      refusal("far"));
}

}  // namespace touchstone::staging::orthographic_test
