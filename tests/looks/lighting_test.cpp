// Per-pixel lights, materials and reflections.
#include <cmath>
#include <fstream>
#include <string>

#include "in_a_look.hpp"
#include "support/files.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/input.hpp"

namespace touchstone::lighting_test {

using Float3 = std::array<float, 3>;

constexpr Float3 facing_eye{0, 0, -1};
constexpr LookSettings in_gamma{.pixel_lighting = true, .materials = true};
constexpr LookSettings linear{
    .pixel_lighting = true, .linear_light = true, .half_float_frame = true, .materials = true};

// The unit vector whose cosine with `facing_eye` is given, leaning to +x.
Float3 at_cosine(float cosine) { return {std::sqrt(1 - cosine * cosine), 0, -cosine}; }

PixelLight key(const Float3& toward, float intensity = 1) {
  return {.vector = toward, .intensity = intensity};
}

double encode(double c) {
  return c <= 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
}

// A piece of a surface whose pixel (1, 1) is straight ahead, 1000 away.
struct Patch {
  Rgba8 texel = opaque_white;
  Rgba8 baked = opaque_black;
  Float3 normal = facing_eye;
  std::uint32_t tint = 0xFFFFFFFF;
  DrawEnhancements extras{};

  [[nodiscard]] Draw draw() const {
    const Draw quad = whole({4, 4}, baked, {solid(texel)});
    std::vector<SurfacePoint> points;
    for (const Vertex& v : quad.vertices)
      points.push_back({{v.x - 1, v.y - 1, 1000}, normal, tint});
    DrawEnhancements all = extras;
    all.surface = points;
    return enhanced(quad, all);
  }
};

// The factors make values that no 8-bit map holds.
DrawEnhancements material(float roughness, float metalness = 0, Rgba8 map = opaque_white) {
  return {.maps = {.material = solid(map), .roughness = roughness, .metalness = metalness}};
}

TextureRef normal_map(double x, double y) {
  std::vector<std::uint8_t> bytes;
  for (const double component : {x, y}) {
    const auto sample = static_cast<std::uint16_t>(std::lround((component + 1) / 2 * 65535));
    bytes.insert(bytes.end(),
                 {static_cast<std::uint8_t>(sample), static_cast<std::uint8_t>(sample >> 8)});
  }
  return decode_texture({BlockFormat::rg16, {1, 1}, {bytes}});
}

class Lighting : public InALook {
 protected:
  Rgba8 lit(const Patch& patch, const std::vector<PixelLight>& lights,
            const LookSettings& settings = in_gamma) {
    return pixel({patch.draw()}, {settings, lights});
  }

  // A sky of one color on each face of the cube.
  Rgba8 reflecting(const Patch& patch, const std::array<Rgba8, 6>& sky,
                   const std::vector<PixelLight>& lights = {}) {
    FrameEnhancements look{linear, lights};
    look.settings.reflections = true;
    for (const Rgba8 color : sky) {
      const Size size{reflection_side, reflection_side};
      look.reflection.push_back(frame_of(size, {whole(size, color)}));
    }
    return pixel({patch.draw()}, look);
  }
};

constexpr std::array<Rgba8, 6> all_round(Rgba8 c) { return {c, c, c, c, c, c}; }

TEST_F(Lighting, APointLightFadesWithTheSquareOfItsReach) {
  const Float3 l = at_cosine(0.5F);
  PixelLight lamp{.kind = PixelLightKind::point,
                  .vector = {50 * l[0], 0, 1000 + 50 * l[2]},
                  .intensity = 2,
                  .range = 100};
  EXPECT_TRUE(is_near(lit({}, {lamp}), 0.5625));
  lamp.range = 20;
  EXPECT_EQ(lit({}, {lamp}), gray(0));
}

TEST_F(Lighting, ASoftTerminatorCarriesKeyLightPastTheEdge) {
  const Patch soft{.extras = {.soft_terminator = true}};
  EXPECT_TRUE(is_near(lit(soft, {key(at_cosine(-0.25F))}), 0));
  EXPECT_TRUE(is_near(lit(soft, {key(at_cosine(0))}), 0.2));
  EXPECT_TRUE(is_near(lit(soft, {key(at_cosine(0.5F))}), 0.6));
  EXPECT_TRUE(is_near(lit(soft, {{PixelLightKind::fill, at_cosine(0.5F)}}), 0.5));
}

TEST_F(Lighting, GammaAndLinearLightAddBakedLightDifferently) {
  const Patch patch{.texel = gray(128), .baked = gray(51)};
  EXPECT_TRUE(is_near(lit(patch, {key(at_cosine(0.5F))}), 0.35137));
  EXPECT_TRUE(is_near(lit(patch, {key(at_cosine(0.5F))}, linear), 0.46264));
  EXPECT_TRUE(is_near(lit(patch, {{PixelLightKind::fill, at_cosine(0.5F)}}, linear), 0.33839));
}

TEST_F(Lighting, LinearLightDecodesALightsColorBeforeScalingIt) {
  const PixelLight dim{.color = {0.5F, 0.5F, 0.5F}, .intensity = 2};
  EXPECT_TRUE(is_near(lit({}, {dim}, linear), encode(2 * 0.21404)));
}

TEST_F(Lighting, LightCannotBrightenATexelPastItself) {
  EXPECT_TRUE(is_near(lit({.texel = gray(102)}, {key(facing_eye, 5)}), 0.4));
  EXPECT_TRUE(is_near(lit({.texel = gray(102)}, {key(facing_eye, 5)}, linear), 0.4));
}

TEST_F(Lighting, TheTintColorsEveryLight) {
  EXPECT_TRUE(is_near(lit({.baked = gray(51), .tint = 0xFF666666}, {key(facing_eye, 0.5F)}), 0.28));
}

TEST_F(Lighting, MasksAndZeroNormalsKeepLightOut) {
  const PixelLight masked{.mask = 0b0110};
  EXPECT_EQ(lit({.extras = {.light_mask = 0b1001}}, {masked}), gray(255));
  EXPECT_EQ(lit({.extras = {.light_mask = 0b0100}}, {masked}), gray(0));
  EXPECT_EQ(lit({.extras = {.light_mask = ~0U}}, {PixelLight{}}), gray(0));
  EXPECT_EQ(lit({.normal = {}, .extras = {.soft_terminator = true}}, {PixelLight{}}), gray(0));
  EXPECT_EQ(lit({}, {PixelLight{}}, {}), gray(0));
}

TEST_F(Lighting, EachOf64LightsCounts) {
  EXPECT_EQ(lit({.normal = {0, 0, -7}}, std::vector(64, key({0, 0, -3}, 2.F / 255))), gray(128));
}

// Black lights at the camera crowd the lamp out of the 64 places, and so onto the vertices.
TEST_F(Lighting, TheSixtyFifthLightOfASceneStillLights) {
  const auto center_of = [&](int dark_lights) {
    std::string lights = R"({"type": "point", "position": [0, 0, 3], "range": 10})";
    for (int i = 0; i < dark_lights; ++i) lights += R"(, {"type": "point", "color": 0})";
    const TemporaryFolder folder;
    std::ofstream(folder / "lamps.scene.json")
        << R"({"scene": 1, "size": [8, 8], "look": {"pixel_lighting": true}, "lights": [)" << lights
        << R"(], "world": [{"mesh": "quad", "position": [0, 0, 5], "scale": 2}]})";
    const Input input = load_input(folder / "lamps.scene.json");
    EXPECT_EQ(input.frame.enhancements()->lights.size(), 64);
    return device->render(input.frame).image.at(4, 4);
  };
  EXPECT_TRUE(is_near(center_of(63), 0.64));
  // At the corners, the cosine is 2 / sqrt(6), and the light sqrt(6) away.
  EXPECT_TRUE(is_near(center_of(64), 0.81650 * 0.57010));
}

// A black texel has no diffuse light, so the pixel is the highlight times the intensity.
TEST_F(Lighting, HighlightsFollowGgx) {
  Patch patch{.texel = gray(0), .extras = material(0.5F)};
  EXPECT_TRUE(is_near(lit(patch, {key(facing_eye, 5)}), 5 * 0.16));
  EXPECT_TRUE(is_near(lit(patch, {key(at_cosine(0.5F), 100)}), 100 * 0.00554));
  patch.normal = at_cosine(0.5F);
  EXPECT_TRUE(is_near(lit(patch, {key(at_cosine(-0.5F), 2)}), 2 * 0.34113));
}

// Head on, the highlight is 0.01 / r^4.
TEST_F(Lighting, ShortMeanNormalsWidenTheHighlight) {
  Patch patch{.texel = gray(0), .extras = material(0.5F, 0, {255, 255, 255, 230})};
  EXPECT_TRUE(is_near(lit(patch, {key(facing_eye, 5)}), 0.05 / std::pow(0.5, 4)));
  patch.extras.maps.normal = normal_map(0, 0);
  const Rgba8 longer = lit(patch, {key(facing_eye, 20)});
  patch.extras.maps.material = solid({255, 255, 255, 229});
  const Rgba8 shorter = lit(patch, {key(facing_eye, 20)});
  // A length of 0.9 lies midway between the two.
  EXPECT_NEAR((longer.r + shorter.r) / 2., 255 * 0.2 / std::pow(0.73047, 4), 1);
}

TEST_F(Lighting, MetalHasNoDiffuseLightAndTintsItsFills) {
  const Patch metal{.texel = gray(128), .extras = material(1, 1)};
  EXPECT_TRUE(is_near(lit(metal, {{PixelLightKind::fill}}), 0.21586));
  EXPECT_TRUE(is_near(lit(metal, {{PixelLightKind::fill}}, {.pixel_lighting = true}), 128 / 255.));
  EXPECT_EQ(reflecting(metal, all_round(gray(0)), {{PixelLightKind::fill}}), gray(0));
}

TEST_F(Lighting, OcclusionDarkensOnlyBakedLight) {
  const Patch patch{.baked = gray(102), .extras = material(1, 0, {51, 255, 255, 255})};
  EXPECT_TRUE(is_near(lit(patch, {{.kind = PixelLightKind::fill, .intensity = 0.5F}}),
                      0.4 * 0.2 + 0.5 * 1.04));
}

TEST_F(Lighting, ANormalMapLeansRedAlongUAndGreenAgainstV) {
  const Patch right{.extras = {.maps = {.normal = normal_map(0.6, 0)}}};
  const Patch up{.extras = {.maps = {.normal = normal_map(0, 0.6)}}};
  EXPECT_TRUE(is_near(lit(right, {key({1, 0, 0})}), 0.6));
  EXPECT_TRUE(is_near(lit(up, {key({0, -1, 0})}), 0.6));
  EXPECT_TRUE(is_near(lit({.baked = gray(255), .extras = up.extras}, {}), 0.8));

  const Draw mirrored = changed(right.draw(), [](Vertex& vertex) { vertex.u = -vertex.u; });
  EXPECT_TRUE(is_near(pixel({mirrored}, {in_gamma, {key({-1, 0, 0})}}), 0.6));
  const Draw unmapped = changed(right.draw(), [](Vertex& vertex) { vertex.u = 0; });
  EXPECT_TRUE(is_near(pixel({unmapped}, {in_gamma, {key(facing_eye)}}), 1));
}

TEST_F(Lighting, TheGlowIsAddedEncodedAfterLight) {
  const Patch patch{.baked = gray(51),
                    .extras = {.maps = {.emissive = solid(gray(204)), .glow = {0.5F, 0.5F, 0.5F}}}};
  EXPECT_TRUE(is_near(lit(patch, {}), 0.6));
  EXPECT_TRUE(is_near(lit(patch, {}, linear), 0.6));
  EXPECT_TRUE(is_near(lit(patch, {}, {.pixel_lighting = true}), 0.2));
}

TEST_F(Lighting, ReflectionsFollowKarissFit) {
  const auto white = all_round(opaque_white);
  EXPECT_TRUE(is_near(reflecting({.extras = material(0.5F)}, white), encode(0.03067)));
  EXPECT_TRUE(is_near(reflecting({.normal = at_cosine(0.1F), .extras = material(0.1F)}, white),
                      encode(0.51347)));
  // A dimmer sky keeps this one below where easing starts.
  EXPECT_TRUE(is_near(reflecting({.extras = material(0.5F, 1)}, all_round(gray(188))),
                      encode(0.725 * 0.50289)));
}

TEST_F(Lighting, AMirrorShowsEachFaceInItsDirection) {
  for (std::size_t face = 0; face < cube_faces.size(); ++face) {
    // A little right of the face's center and above it: its top right quarter.
    const auto& [right, down, forward] = cube_faces[face];
    Float3 wanted{};
    for (int i = 0; i < 3; ++i) wanted[i] = (forward[i] + 0.5F * (right[i] - down[i])) / 1.224745F;
    const Patch mirror{.normal = {wanted[0], wanted[1], wanted[2] - 1}, .extras = material(0, 1)};
    const Size size{reflection_side, reflection_side};
    FrameEnhancements look{.settings = linear, .reflection = std::vector(6, frame_of(size, {}))};
    look.settings.reflections = true;
    look.reflection[face] = frame_of(size, {quad(128, 0, 255, 127, to_argb(gray(153)))});
    EXPECT_TRUE(is_near(pixel({mirror.draw()}, look), 0.6, 3)) << face;
  }
}

TEST_F(Lighting, RoughSurfacesReflectTheMeanOfAFace) {
  const Size size{reflection_side, reflection_side};
  const Frame quarter_lit = frame_of(size, {quad(-0.5F, -0.5F, 63.5F, 255.5F)});
  FrameEnhancements look{.settings = linear, .reflection = std::vector(6, quarter_lit)};
  look.settings.reflections = true;
  EXPECT_EQ(pixel({Patch{.extras = material(0.1F, 1)}.draw()}, look), gray(0));
  EXPECT_TRUE(
      is_near(pixel({Patch{.extras = material(1, 1)}.draw()}, look), encode(0.45 * 0.05088)));
}

}  // namespace touchstone::lighting_test
