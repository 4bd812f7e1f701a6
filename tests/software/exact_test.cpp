// The cases in which the pixel rules allow no error at all.
#include <array>
#include <limits>

#include "software/drawing.hpp"

namespace touchstone::exact_test {

constexpr Size size{75, 53};
constexpr std::array shapes{Shape::tiny, Shape::small, Shape::large, Shape::sliver, Shape::far};

Draw colored(const Draw& draw, std::uint32_t color) {
  return with_vertices(draw, [&](Vertex& vertex) { vertex.color = color; });
}

TEST(Exactly, AConstantColorStaysConstantUnderPerspective) {
  RandomDraws random(1, size);
  const TextureRef white = Texture::create(Image({5, 3}, opaque_white));
  for (int i = 0; i < 60; ++i) {
    SCOPED_TRACE(i);
    const Draw draw{.state = {.texture = i % 2 == 0 ? white : nullptr,
                              .filter = presets<Filter>[i % 3].value,
                              .color_mask = all_channels},
                    .vertices = random.triangles({shapes[i % 5], 4, i < 30 ? 999 : 1e9})};
    const Frame frame = frame_of(size, {colored(draw, random.bits())});
    ASSERT_TRUE(same_pixels(model::render(frame).image(), rendered(frame).image));
  }
}

TEST(Exactly, EveryConstantAlphaPassesAnEqualTestWithNoHoles) {
  RandomDraws random(2, size);
  const TextureRef white = Texture::create(Image({4, 4}, opaque_white));
  for (std::uint32_t alpha = 0; alpha < 256; ++alpha) {
    SCOPED_TRACE(alpha);
    Draw mesh =
        random.jittered_mesh(std::array{3.0, 17.0, 200.0}[alpha % 3], alpha << 24 | 0xFFFFFF);
    mesh.state = {.alpha_test = AlphaTest{Compare::equal, static_cast<std::uint8_t>(alpha)}};
    ASSERT_TRUE(same_pixels(Image(size, opaque_white), drawn(size, {mesh})));
    mesh.state.texture = white;
    ASSERT_TRUE(same_pixels(Image(size, opaque_white), drawn(size, {mesh})));
  }
}

TEST(Exactly, AWhiteQuadReproducesItsTexture) {
  for (const Size texels : {Size{1, 1}, Size{3, 5}, Size{64, 64}, Size{257, 131}, Size{5003, 3}}) {
    const Image picture = RandomDraws(3, texels).noise(texels);
    const TextureRef texture = Texture::create(picture);
    for (int i = 0; i < 9; ++i) {
      SCOPED_TRACE(testing::Message() << "width " << texels.width << ", sampler " << i);
      const State state{.texture = texture,
                        .filter = presets<Filter>[i % 3].value,
                        .address = {static_cast<Address>(i / 3)},
                        .color_mask = all_channels};
      ASSERT_TRUE(same_pixels(picture, drawn(texels, {sheet(texels, 0xFFFFFFFF, state)})));
    }
  }
}

TEST(Exactly, AlphaZeroKeepsTheDestinationAndFullAlphaGivesTheSource) {
  RandomDraws random(4, size);
  const Draw behind = backdrop(random.noise(size));
  Image solid = random.noise({16, 16});
  for (Rgba8& texel : solid.pixels()) texel.a = 255;
  for (int i = 0; i < 20; ++i) {
    SCOPED_TRACE(i);
    const Draw draw{
        .state = {.texture = i % 2 == 0 ? Texture::create(solid) : nullptr, .blend = blend::alpha},
        .vertices = random.triangles({shapes[i % 5], 9})};
    const Draw clear = with_vertices(draw, [](Vertex& vertex) { vertex.color &= 0xFFFFFF; });
    EXPECT_TRUE(same_pixels(drawn(size, {behind}), drawn(size, {behind, clear})));
    const Draw full = with_vertices(draw, [](Vertex& vertex) { vertex.color |= 0xFF000000; });
    Draw unblended = full;
    unblended.state.blend = blend::off;
    EXPECT_TRUE(same_pixels(drawn(size, {behind, unblended}), drawn(size, {behind, full})));
  }
}

TEST(Exactly, AddingGivesTheSaturatedSumOfEveryPairOfLevels) {
  constexpr Size pairs{256, 256};
  Image columns(pairs);
  Image rows(pairs);
  Image sums(pairs);
  const auto gray = [](int level) { return from_argb(0x01010101U * level); };
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) {
      columns.at(x, y) = gray(x);
      rows.at(x, y) = gray(y);
      sums.at(x, y) = gray(std::min(x + y, 255));
    }
  }
  Draw added = backdrop(rows);
  added.state.blend = blend::add;
  EXPECT_TRUE(same_pixels(sums, drawn(pairs, {backdrop(columns), added})));
}

TEST(Depth, AConstantIsExactAndClamped) {
  RandomDraws random(5, size);
  for (const float z : {0.1F, 1.0F / 3, 1e-30F, 1e-42F, 1.0F, -0.0F, -3.0F, 7.0F, 1e30F}) {
    SCOPED_TRACE(z);
    Draw mesh = random.jittered_mesh(random.scale(2, 300), 0xFFFFFFFF);
    mesh.state.depth_write = true;
    const Frame frame = frame_of(
        size, {Clear{.depth = 0.5F}, with_vertices(mesh, [&](Vertex& vertex) { vertex.z = z; })});
    EXPECT_EQ(rendered(frame).depth, DepthImage(size, z > 0 ? std::min(z, 1.0F) : 0));
  }
}

TEST(Depth, ASlopeIsClampedAtEachPixel) {
  RandomDraws random(6, size);
  const Draw draw{.state = {.depth_test = Compare::less_equal, .depth_write = true},
                  .vertices = random.triangles({Shape::large, 12})};
  const Draw steep = with_vertices(draw, [](Vertex& vertex) { vertex.z = vertex.z * 4 - 1.5F; });
  int decided = 0;
  EXPECT_TRUE(follows_model(frame_of(size, {Clear{.depth = 1.0F}, steep}), decided));
  EXPECT_GT(decided, 1000);
}

TEST(Depth, TheSameCornersTieInAnyOrderPrimitiveAndState) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    RandomDraws random(seed, size);
    const Draw first{.state = {.depth_write = true},
                     .vertices = random.triangles({static_cast<Shape>(seed % 6)})};
    std::vector<std::uint32_t> order{0, 1, 2};
    for (int i = 0; i < seed / 6 % 6; ++i) std::ranges::next_permutation(order);
    Draw second = with_vertices(first, [&](Vertex& vertex) {
      vertex.rhw = static_cast<float>(random.scale(1e-3, 1e3));
      vertex.u = static_cast<float>(random.scale(1e-3, seed % 2 == 0 ? 1 : 1e6));
    });
    second.indices = order;
    second.primitive = static_cast<Primitive>(random.below(3));
    second.state = random.state();
    second.state.depth_test = Compare::always;
    second.state.depth_write = true;
    second.state.alpha_test.reset();
    second.state.scissor.reset();
    second.state.cull = Cull::none;
    second.state.stencil = second.state.stencil_back = std::nullopt;
    second.state.depth_bias = {};
    second.state.polygon_mode = PolygonMode::fill;
    ASSERT_EQ(rendered(frame_of(size, {first})).depth, rendered(frame_of(size, {second})).depth);
  }
}

TEST(Depth, ASecondPassFollowsEachComparisonAtATie) {
  RandomDraws random(7, size);
  Draw first = with_vertices(random.jittered_mesh(6, 0xFF000000), [&](Vertex& vertex) {
    vertex.z = static_cast<float>(random.between(0, 1));
  });
  first.state = {.depth_write = true};
  Draw second = colored(first, 0xFFFFFFFF);
  constexpr std::array passes{true, false, false, true, true, false, true, false};
  for (int i = 0; i < 8; ++i) {
    SCOPED_TRACE(i);
    second.state = {.depth_test = static_cast<Compare>(i), .blend = blend::add};
    EXPECT_TRUE(same_pixels(Image(size, passes[i] ? opaque_white : opaque_black),
                            drawn(size, {first, second})));
  }
}

TEST(Depth, OfTwoCutOutsAtOneDepthTheLaterWins) {
  const State state{
      .depth_test = Compare::greater_equal, .depth_write = true, .alpha_test = AlphaTest{}};
  EXPECT_TRUE(same_pixels(
      Image(size, Rgba8{0, 255, 0, 255}),
      drawn(size, {sheet(size, 0xFFFF0000, state, 0.5F), sheet(size, 0xFF00FF00, state, 0.5F),
                   sheet(size, 0x100000FF, state, 0.9F)})));
}

Draw textured_triangles(std::uint64_t seed) {
  RandomDraws random(seed, size);
  return {.state = {.texture = Texture::create(random.noise({20, 12}))},
          .vertices = random.triangles({Shape::large, 5})};
}

// Renders textured triangles with the first corner of each changed.
Image with_first_corners(float Vertex::*member, float value) {
  return drawn(size, {with_vertices(textured_triangles(8), [&, i = 0](Vertex& vertex) mutable {
                 if (i++ % 3 == 0) vertex.*member = value;
               })});
}

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

TEST(WildVertices, OneUnusableRhwTurnsPerspectiveOff) {
  const Image flat =
      drawn(size, {with_vertices(textured_triangles(8), [](Vertex& vertex) { vertex.rhw = 1; })});
  for (const float rhw : {0.0F, -0.0F, -2.0F, infinity, nan}) {
    EXPECT_TRUE(same_pixels(flat, with_first_corners(&Vertex::rhw, rhw))) << rhw;
  }
}

TEST(WildVertices, OutOfRangeValuesCountAsTheirLimits) {
  const auto alike = [](float Vertex::*member, float wild, float tame) {
    return same_pixels(with_first_corners(member, tame), with_first_corners(member, wild));
  };
  EXPECT_TRUE(alike(&Vertex::u, nan, 0));
  EXPECT_TRUE(alike(&Vertex::v, -infinity, 0));
  EXPECT_TRUE(alike(&Vertex::u, 1e30F, 0x1p24F));
  EXPECT_TRUE(alike(&Vertex::rhw, 1e30F, 1e13F));
  EXPECT_TRUE(alike(&Vertex::rhw, 1e-42F, 1e-13F));
}

TEST(WildVertices, OnlyTheRatiosOfRhwMatter) {
  for (const float scale : {1e-9F, 1e11F}) {
    int decided = 0;
    const Draw draw = with_vertices(textured_triangles(9), [&](Vertex& v) { v.rhw *= scale; });
    EXPECT_TRUE(follows_model(frame_of(size, {draw}), decided));
    EXPECT_GT(decided, 1000);
  }
}

TEST(WildVertices, CoverageAndDroppedCountsStayExact) {
  const TextureRef white = Texture::create(Image({7, 4}, opaque_white));
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Draw draw{.primitive = static_cast<Primitive>(seed % 5),
                    .state = {.texture = white,
                              .filter = presets<Filter>[seed % 3].value,
                              .address = {static_cast<Address>(seed / 3 % 3)},
                              .depth_write = true,
                              .blend = blend::add},
                    .vertices = RandomDraws(seed, size).wild_triangles(8)};
    const Frame frame = frame_of(size, {colored(draw, 0xFF010203)});
    const model::Picture expected = model::render(frame);
    const Rendering rendering = rendered(frame);
    ASSERT_TRUE(same_pixels(expected.image(), rendering.image));
    ASSERT_EQ(rendering.dropped, expected.dropped);
    ASSERT_TRUE(
        std::ranges::all_of(rendering.depth.pixels(), [](float z) { return z >= 0 && z <= 1; }));
  }
}

}  // namespace touchstone::exact_test
