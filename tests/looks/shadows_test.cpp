// Shadow cascades and the cockpit's map.
#include <algorithm>
#include <cmath>

#include "in_a_look.hpp"

namespace touchstone::shadows_test {

using Float3 = std::array<float, 3>;

constexpr Size strip{256, 2};

// A sheet across the view at depth z, from x = left to right, and as far above and below the axis.
ShadowCaster sheet(float left, float right, float z, CasterKind kind = CasterKind::world) {
  const float half = (right - left) / 2;
  return {.kind = kind,
          .positions = {{left, -half, z}, {right, -half, z}, {right, half, z}, {left, half, z}},
          .indices = {0, 1, 2, 0, 2, 3},
          .center = {left + half, 0, z},
          .radius = 1.5F * half};
}

// The light shines from behind the camera, along the view.
FrameEnhancements sunlit(std::vector<ShadowCaster> casters,
                         ShadowQuality quality = ShadowQuality::low) {
  return {.settings = {.pixel_lighting = true, .shadows = quality, .cockpit_shadows = true},
          .lights = {PixelLight{}},
          .view = {.top = -0.75F, .bottom = 0.75F},
          .casters = std::move(casters)};
}

// A strip that shows the points from `first` to `last`, whatever a camera would make of them.
Draw receiver(const Float3& first, const Float3& last, const Float3& normal = {0, 0, -1},
              bool cockpit = false) {
  const SurfacePoint left{first, normal};
  const SurfacePoint right{last, normal};
  return enhanced(whole(strip, opaque_black),
                  {.surface = {left, right, right, left}, .cockpit = cockpit});
}

// The mean level of the top row, from 0 to 1.
double light_in(const Image& image) {
  double sum = 0;
  for (const Rgba8 pixel : image.row(0)) sum += pixel.r;
  return sum / 255 / image.width();
}

class Shadows : public InALook {
 protected:
  double light_at(float z, const FrameEnhancements& look, bool cockpit = false) {
    return light_in(draw(strip, {receiver({0, 0, z}, {0, 0, z}, {0, 0, -1}, cockpit)}, look));
  }
};

constexpr double level = 1.0 / 255;

TEST_F(Shadows, FallBehindACasterInEveryCascadeAndNotBeforeIt) {
  for (const float z : {1000.F, 5000.F, 15000.F, 40000.F}) {
    EXPECT_EQ(light_at(z, sunlit({sheet(-z / 8, z / 8, 0.9F * z)})), 0) << z;
    EXPECT_EQ(light_at(z, sunlit({sheet(-z / 8, z / 8, 1.1F * z)})), 1) << z;
    EXPECT_EQ(light_at(z, sunlit({sheet(z / 8, z / 4, 0.9F * z)})), 1) << z;
  }
}

TEST_F(Shadows, ACasterFarOutsideTheViewCasts) {
  EXPECT_EQ(light_at(1000, sunlit({sheet(-100, 100, -1e6F)})), 0);
}

TEST_F(Shadows, DarkenEveryKeyAndNothingElse) {
  FrameEnhancements look = sunlit({sheet(-100, 100, 500)});
  look.lights = {{.kind = PixelLightKind::fill, .vector = {0, 0, -1}, .intensity = 0.2F},
                 {.intensity = 0.3F},
                 {.vector = {1, 0, -1}, .intensity = 0.3F}};
  EXPECT_NEAR(light_at(1000, look), 0.2, level);
}

TEST_F(Shadows, TheLastCascadeFadesOut) {
  const FrameEnhancements look = sunlit({sheet(-5000, 5000, 50000)}, ShadowQuality::high);
  const Image image = draw(strip, {receiver({0, 0, 95953.125F}, {0, 0, 119953.125F})}, look);
  EXPECT_TRUE(is_near(image.at(0, 0), 0));         // At 96000.
  EXPECT_TRUE(is_near(image.at(64, 0), 0.15625));  // At 102000.
  EXPECT_TRUE(is_near(image.at(128, 0), 0.5));     // At 108000.
  EXPECT_EQ(light_at(130000, look), 1);
}

TEST_F(Shadows, CascadesScaleWithTheNearPlane) {
  FrameEnhancements look = sunlit({sheet(-5, 5, 20)});
  look.view.near = 0.1F;
  EXPECT_EQ(light_at(40, look), 0);
  EXPECT_NEAR(light_at(54, look), 0.5, level);
}

TEST_F(Shadows, EachKindOfCasterReachesItsOwnMaps) {
  const ShadowCaster cabin_wall = sheet(-50, 50, 330, CasterKind::cockpit);
  const auto with = [&](CasterKind kind) {
    return sunlit({cabin_wall, sheet(-20, 20, 280, kind)});
  };
  EXPECT_NEAR(light_at(320, with(CasterKind::cockpit), true), 0.3, level);
  EXPECT_NEAR(light_at(320, with(CasterKind::world), true), 0.3, level);
  EXPECT_EQ(light_at(320, with(CasterKind::undrawn), true), 1);
  EXPECT_EQ(light_at(320, with(CasterKind::undrawn)), 0);
  EXPECT_EQ(light_at(320, with(CasterKind::cockpit)), 1);
  FrameEnhancements without = with(CasterKind::world);
  without.settings.cockpit_shadows = false;
  EXPECT_EQ(light_at(320, without, true), 1);
}

// The receiver runs slantwise over whole periods of the 4x4 pattern.
TEST_F(Shadows, AFaintCasterFillsItsShareOfTexels) {
  for (const float strength : {0.25F, 0.5F}) {
    ShadowCaster veil = sheet(-400, 400, 500);
    veil.strength = strength;
    const Image image = draw(strip, {receiver({-300, -77, 1000}, {300, 77, 1000})}, sunlit({veil}));
    EXPECT_NEAR(light_in(image), 1 - strength, 0.01);
  }
}

TEST_F(Shadows, ACutoutCastsOnlyWhereItsAlphaPasses) {
  Image leaf({4, 1}, Rgba8{});
  leaf.at(1, 0) = opaque_white;
  ShadowCaster fence = sheet(-400, 400, 500);
  fence.cutout = Cutout{Texture::create(leaf), {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const Draw floor = receiver({-400, 0, 1000}, {400, 0, 1000});
  EXPECT_NEAR(light_in(draw(strip, {floor}, sunlit({fence}))), 0.75, 0.01);
  fence.cutout->alpha = 0.4F;
  EXPECT_EQ(light_in(draw(strip, {floor}, sunlit({fence}))), 1);
}

// The map's own edge stands on a border between texels, and the lookup is even on both sides of
// it. So the light in the strip tells where that border is: 13050.383 is the slice's radius.
TEST_F(Shadows, ATexelIsTheSlicesSphereOverTheSideOfTheMap) {
  constexpr float texel = 6.37226F;
  static_assert(texel * 2048 > 13050.37F && texel * 2048 < 13050.4F);
  constexpr float edge = 1000.3F * texel;
  const Image image = draw(strip, {receiver({edge - 64, 0, 9000}, {edge + 64, 0, 9000})},
                           sunlit({sheet(edge - 500, edge, 8000)}, ShadowQuality::high));
  EXPECT_NEAR(edge + 64 - 128 * light_in(image), 1000 * texel, 0.1);
}

TEST_F(Shadows, ALitPlaneDoesNotShadeItself) {
  for (const ShadowQuality quality : {ShadowQuality::low, ShadowQuality::high}) {
    for (const float slope : {0.F, 0.5F, 1.F, 3.F, 6.F}) {
      ShadowCaster plane = sheet(-200, 200, 0);
      plane.to_camera[2] = {slope, 0, 0, 1000};
      plane.center = {0, 0, 1000};
      const float cosine = 1 / std::hypot(slope, 1.F);
      const Draw surface =
          receiver({-70, -30, 1000 - 70 * slope}, {70, 30, 1000 + 70 * slope}, {slope, 0, -1});
      EXPECT_NEAR(light_in(draw(strip, {surface}, sunlit({plane}, quality))), cosine, level)
          << slope;
    }
  }
}

TEST_F(Shadows, AnEdgeHoldsStillAsTheCameraMovesAndTurns) {
  const auto seen_from = [&](const Float3& eye, float yaw) {
    const float c = std::cos(yaw);
    const float s = std::sin(yaw);
    const auto turned = [&](const Float3& v) {
      return Float3{c * v[0] - s * v[2], v[1], s * v[0] + c * v[2]};
    };
    const auto placed = [&](const Float3& p) {
      return turned({p[0] - eye[0], p[1] - eye[1], p[2] - eye[2]});
    };
    ShadowCaster slab{.positions = {{-200, -90, 500}, {30, -90, 500}, {-25, 90, 500}},
                      .indices = {0, 1, 2},
                      .center = placed({0, 0, 500}),
                      .radius = 250};
    const Float3 origin = placed({});
    slab.to_camera = {{{c, 0, -s, origin[0]}, {0, 1, 0, origin[1]}, {s, 0, c, origin[2]}}};
    FrameEnhancements look = sunlit({slab});
    look.lights[0].vector = turned({0, 0, -1});
    look.view.position = {eye[0], eye[1], eye[2]};
    look.view.axes = {{{c, 0, -s}, {0, 1, 0}, {s, 0, c}}};
    return draw(strip,
                {receiver(placed({-20, -40, 1000}), placed({30, 40, 1000}), turned({0, 0, -1}))},
                look);
  };
  const Image first = seen_from({}, 0);
  ASSERT_EQ(first.at(0, 0), gray(0));
  ASSERT_EQ(first.at(255, 0), gray(255));
  EXPECT_TRUE(same_pixels(first, seen_from({1.3F, 0.7F, 0}, 0), 2));
  EXPECT_TRUE(same_pixels(first, seen_from({}, 0.21F), 2));
  EXPECT_TRUE(same_pixels(first, seen_from({-133.7F, 58.2F, 91}, -0.33F), 2));
}

}  // namespace touchstone::shadows_test
