// What the bounds allow, and what they do not.
#include <array>

#include "bounds/same_bounds.hpp"
#include "bounds/shots.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone::bounds_test {

constexpr Size size{32, 32};
constexpr std::uint32_t red = 0xFFC80000;
constexpr std::uint32_t dark = 0xFF140000;

using Reds = std::pair<int, int>;

Reds reds(const std::vector<Command>& commands, int x, int y, const Profile& profile = {}) {
  const Bounds bounds = compute_bounds(frame_of(size, commands), profile, 1);
  return {bounds.low.at(x, y).r, bounds.high.at(x, y).r};
}

class OwnPicture : public testing::TestWithParam<int> {};

TEST_P(OwnPicture, IsAlwaysWithinBoundsAtFourBits) {
  const Profile profile = std::array{snapped_profile(), Profile{.subpixel_bits = 4},
                                     *built_in_profile("spec")}[GetParam()];
  double unproven = 0;
  for (int seed = 0; seed < 300; ++seed) {
    const Frame frame = RandomDraws(seed, {21 + seed % 120, 17 + seed % 59}).frame(1 + seed % 9);
    const Verdict verdict = judged(frame, rendered(frame).image, profile);
    ASSERT_TRUE(verdict.passed) << "seed " << seed << ": " << describe(verdict);
    unproven += verdict.unproven / 300;
  }
  EXPECT_LT(unproven, GetParam() == 0 ? 0.02 : 0.2);
}

TEST_P(OwnPicture, IsWithinBoundsPastTheStatedAccuracy) {
  const Profile profile = GetParam() == 0 ? snapped_profile() : Profile{.subpixel_bits = 4};
  for (int seed = GetParam() * 150; seed < (GetParam() + 1) * 150; ++seed) {
    RandomDraws random(seed, {70, 45});
    const TriangleRecipe extreme{static_cast<Shape>(seed / 2 % 6), 20, random.scale(1, 1e12),
                                 random.scale(1, 1e6), random.scale(1, 1e7)};
    const Draw draw{
        .primitive = static_cast<Primitive>(seed % 5),
        .state = random.state(),
        .vertices = seed % 2 == 0 ? random.wild_triangles(9) : random.triangles(extreme)};
    const Frame frame = frame_of({70, 45}, {draw});
    ASSERT_TRUE(within_bounds(frame, rendered(frame).image, profile)) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Profiles, OwnPicture, testing::Range(0, 3));

// What a GPU with 8 sub-pixel bits draws: every 16th pixel of a frame 16 times as large.
Image drawn_at_eight_bits(const Frame& frame) {
  const Image large = rendered(changed(frame, {size.width * 16, size.height * 16}, [](Draw& draw) {
                        draw = with_vertices(draw, [](Vertex& vertex) {
                          vertex.x *= 16;
                          vertex.y *= 16;
                        });
                      })).image;
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.at(x, y) = large.at(x * 16, y * 16);
  }
  return image;
}

TEST(Bounds, FollowTheGpusOwnSubpixelPrecision) {
  for (const Shape shape : {Shape::tiny, Shape::small, Shape::sliver}) {
    const Frame frame =
        frame_of(size, {Draw{.state = {.depth_test = Compare::greater, .depth_write = true},
                             .vertices = RandomDraws(1, size).triangles({shape, 200})}});
    const Image shot = drawn_at_eight_bits(frame);
    EXPECT_TRUE(within_bounds(frame, shot));
    EXPECT_TRUE(within_bounds(frame, shot, *built_in_profile("spec")));
    EXPECT_FALSE(within_bounds(frame, shot, snapped_profile()));
    EXPECT_FALSE(within_bounds(frame, rendered(frame).image));
  }
}

TEST(Bounds, ACornerOnASnapBoundaryMayGoEitherWay) {
  EXPECT_EQ(reds({quad(4, 2, 9, 9, red)}, 4, 7), Reds(199, 201));
  EXPECT_EQ(reds({quad(4 + 0.5F / 256, 2, 9, 9, red)}, 4, 7), Reds(0, 201));
  EXPECT_EQ(reds({quad(4 + 1.0F / 256, 2, 9, 9, red)}, 4, 7), Reds(0, 0));
}

TEST(Bounds, ALinesColorMayComeFromAPixelAway) {
  const auto line = [](float length) {
    return Draw{
        .primitive = Primitive::lines,
        .vertices = {{.x = 2, .y = 7, .color = dark}, {.x = 2 + length, .y = 7, .color = red}}};
  };
  EXPECT_EQ(reds({line(18)}, 5, 7, snapped_profile()), Reds(49, 51));
  EXPECT_EQ(reds({line(18)}, 5, 7), Reds(39, 61));
  EXPECT_EQ(reds({line(0.25F)}, 2, 7), Reds(0, 255));
}

// The first pixel has the color of an end whose rhw is far less than the error of the other's.
TEST(Bounds, HoldALineWhoseFirstEndIsLostInRhw) {
  for (const float length : {0.75F, 18.0F}) {
    const Draw line{.primitive = Primitive::lines,
                    .vertices = {{.x = 2, .y = 7, .rhw = 1e-13F, .color = red},
                                 {.x = 2 + length, .y = 7, .rhw = 1e13F, .color = dark}}};
    const Frame frame = frame_of(size, {line});
    const Image own = rendered(frame).image;
    EXPECT_EQ(own.at(2, 7), from_argb(red));
    EXPECT_TRUE(within_bounds(frame, own, snapped_profile())) << length;
    EXPECT_TRUE(within_bounds(frame, own, {.subpixel_bits = 4})) << length;
  }
}

// Half a pixel before its start, the line's color is 9/8 of white.
TEST(Bounds, AColorMayPassWhiteBeyondALinesEnd) {
  const State state{.texture = Texture::create(Image({1, 1}, Rgba8{128, 128, 128, 255}))};
  const Draw line{.primitive = Primitive::lines,
                  .state = state,
                  .vertices = {{.x = 2.5F, .y = 7}, {.x = 6.5F, .y = 7, .color = 0xFF000000}}};
  EXPECT_GE(reds({line}, 2, 7).second, 144);
  EXPECT_LE(reds({line}, 4, 7).second, 128);
}

// Pixel 16 is 0.06 texel from the red one, and 2^-19 of the quad's 2^16 texels is twice that.
TEST(Bounds, ClippingMayMoveATextureByAShareOfWhatIsCutOff) {
  Image texels({2, 1}, opaque_black);
  texels.at(1, 0) = from_argb(red);
  const auto reds_with_corners_at = [&](float far) {
    const State state{.texture = Texture::create(texels), .filter = Filter::point};
    const auto map = [](Vertex& vertex) { vertex.u = (vertex.x - 18) / 64 + 0.5F; };
    return reds({with_vertices(quad(-far, 0, 40, 30, 0xFFFFFFFF, state), map)}, 16, 7);
  };
  EXPECT_EQ(reds_with_corners_at(0x1p14F), Reds(0, 0));
  EXPECT_EQ(reds_with_corners_at(0x1p20F), Reds(0, 201));
}

TEST(Bounds, ClippingMayMoveAnEdge) {
  const Draw tall = quad(4, -50, 9, 9, red);
  EXPECT_EQ(reds({tall}, 4, 7), Reds(0, 201));
  EXPECT_EQ(reds({tall}, 5, 7), Reds(199, 201));
  EXPECT_EQ(reds({tall}, 4, 7, {.guard_band = 100}), Reds(199, 201));
  EXPECT_EQ(reds({tall}, 4, 7, {.guard_band = 100, .viewport_side = 140}), Reds(199, 201));
  EXPECT_EQ(reds({tall}, 4, 7, {.guard_band = 100, .viewport_side = 128}), Reds(0, 201));
}

// Level 0 is black, and each further level 50 redder.
State numbered_levels(Filter filter) {
  std::vector<Image> levels;
  levels.reserve(4);
  for (int n = 0; n < 4; ++n) levels.emplace_back(Size{32 >> n, 32 >> n}, from_argb(50 * n << 16));
  return {.texture = Texture::from_levels(levels), .filter = filter};
}

Reds reds_at_rho(float rho, Filter filter, const Profile& profile = {}) {
  const State state = numbered_levels(filter);
  return reds({with_vertices(sheet(size, 0xFFFFFFFF, state), [&](Vertex& v) { v.u *= rho; })}, 9, 3,
              profile);
}

TEST(Bounds, AllowEveryMipLevelInTheProfilesWindow) {
  EXPECT_EQ(reds_at_rho(1, Filter::bilinear), Reds(0, 0));
  EXPECT_EQ(reds_at_rho(1.1F, Filter::bilinear), Reds(0, 51));
  EXPECT_EQ(reds_at_rho(1.65F, Filter::bilinear), Reds(0, 51));
  EXPECT_EQ(reds_at_rho(1.75F, Filter::bilinear), Reds(49, 51));
  EXPECT_EQ(reds_at_rho(1.45F, Filter::bilinear, snapped_profile()), Reds(49, 51));
  EXPECT_EQ(reds_at_rho(4, Filter::point), Reds(0, 0));
  EXPECT_EQ(reds_at_rho(2, Filter::trilinear), Reds(36, 76));
}

// Both sides of a pixel run the same way in the texture, and an H100 adds over half a level.
TEST(Bounds, AShearedTextureMayBeReadAtTheLevelOfItsDiagonal) {
  const Draw sheared =
      with_vertices(sheet(size, 0xFFFFFFFF, numbered_levels(Filter::bilinear)), [](Vertex& v) {
        v.u = 0.98F * (v.u + v.v);
        v.v = 0;
      });
  EXPECT_EQ(reds({sheared}, 9, 3), Reds(0, 51));
  EXPECT_EQ(reds({sheared}, 9, 3, snapped_profile()), Reds(0, 0));
  EXPECT_EQ(reds_at_rho(0.98F, Filter::bilinear), Reds(0, 0));
}

TEST(Bounds, DepthsWithinRoundingGoEitherWay) {
  const State state{.depth_test = Compare::greater, .depth_write = true};
  const auto over_half = [&](float z, const Profile& profile = {}) {
    return reds({sheet(size, dark, state, 0.5F), sheet(size, red, state, z)}, 9, 3, profile);
  };
  EXPECT_EQ(over_half(0.50001F), Reds(199, 201));
  EXPECT_EQ(over_half(0.500001F), Reds(19, 201));
  EXPECT_EQ(over_half(0.5F), Reds(19, 21));
  EXPECT_EQ(over_half(0.50001F, {.depth_bits = 16}), Reds(19, 201));
  EXPECT_EQ(reds({sheet(size, red, state, 0)}, 9, 3), Reds(0, 0));
}

TEST(Bounds, ATriangleDrawnTwiceTiesExactly) {
  const auto sloping = [](std::uint32_t color, Compare test) {
    return with_vertices(sheet(size, color, {.depth_test = test, .depth_write = true}),
                         [](Vertex& vertex) { vertex.z = 0.3F + vertex.u / 3; });
  };
  const Draw first = sloping(dark, Compare::always);
  EXPECT_EQ(reds({first, sloping(red, Compare::greater_equal)}, 9, 3), Reds(199, 201));
  EXPECT_EQ(reds({first, sloping(red, Compare::greater)}, 9, 3), Reds(19, 21));
}

TEST(Bounds, OnlyAnAlphaThatVariesIsInDoubtAtTheThreshold) {
  const Draw constant = sheet(size, 0x80C80000, {.alpha_test = AlphaTest{Compare::equal, 128}});
  EXPECT_EQ(reds({constant}, 9, 3), Reds(199, 201));
  const Draw ramp = with_vertices(constant, [](Vertex& v) { v.color += v.u > 0 ? 1 << 24 : 0; });
  EXPECT_EQ(reds({ramp}, 9, 3), Reds(0, 201));
}

TEST(Bounds, LaterBlendsScaleEarlierErrors) {
  std::vector<Command> commands(10, sheet(size, dark, {.blend = blend::add}));
  EXPECT_EQ(reds(commands, 9, 3), Reds(190, 210));
  commands.insert(commands.end(), 50, sheet(size, 0x00FFFFFF, {.blend = blend::alpha}));
  EXPECT_EQ(reds(commands, 9, 3), Reds(190, 210));
  commands.emplace_back(sheet(size, 0xCC000000, {.blend = blend::alpha}));
  EXPECT_EQ(reds(commands, 9, 3), Reds(38, 42));
}

TEST(Bounds, ABlockDecoderMayStrayByAShareOfTheBlocksRange) {
  // Red and black end points, with every texel a third of the way between.
  const TextureRef blocks = decode_texture(
      {BlockFormat::bc1, {4, 4}, {Buffer<std::uint8_t>{0, 0xF8, 0, 0, 0xAA, 0xAA, 0xAA, 0xAA}}});
  for (const Filter filter : {Filter::bilinear, Filter::point}) {
    EXPECT_EQ(reds({sheet(size, 0xFFFFFFFF, {blocks, filter})}, 9, 3), Reds(160, 180));
    const TextureRef plain = Texture::create(blocks->levels()[0]);
    EXPECT_EQ(reds({sheet(size, 0xFFFFFFFF, {plain, filter})}, 9, 3), Reds(169, 171));
  }
}

TEST(Bounds, AreTheSameOnEverySimdTargetAndThreadCount) {
  for (int seed = 0; seed < 40; ++seed) {
    const Frame frame = RandomDraws(seed, {100, 50}).frame(8);
    const Bounds expected = compute_bounds(frame, {.fill_rule = FillRule::top_left}, 3);
    ASSERT_TRUE(same_bounds_on_one_thread(expected, frame)) << "seed " << seed;
  }
}

}  // namespace touchstone::bounds_test
