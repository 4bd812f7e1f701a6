// Which pixels each primitive covers.
#include <gmock/gmock.h>

#include <climits>
#include <cmath>
#include <limits>

#include "software/drawing.hpp"

namespace touchstone::coverage_test {

using Rows = std::vector<std::string>;

constexpr std::uint32_t one_level = 0xFF010101;

Draw counting(Primitive primitive, const std::vector<std::pair<float, float>>& positions,
              Cull cull = Cull::none) {
  std::vector<Vertex> vertices;
  vertices.reserve(positions.size());
  for (const auto& [x, y] : positions) vertices.push_back({.x = x, .y = y, .color = one_level});
  return {
      .primitive = primitive, .state = {.blend = blend::add, .cull = cull}, .vertices = vertices};
}

// How many times each pixel is covered, as a digit.
Rows counts(Size size, const std::vector<Command>& commands) {
  const Image image = drawn(size, commands);
  Rows rows(size.height);
  for (int y = 0; y < size.height; ++y) {
    for (const Rgba8 pixel : image.row(y)) {
      rows[y] += pixel.r == 0 ? '.' : static_cast<char>('0' + pixel.r);
    }
  }
  return rows;
}

TEST(Coverage, TopAndLeftEdgesAreInside) {
  EXPECT_EQ(counts({6, 6}, {counting(Primitive::triangles, {{0, 0}, {5, 0}, {5, 5}})}),
            (Rows{"11111.", ".1111.", "..111.", "...11.", "....1.", "......"}));
  EXPECT_EQ(counts({6, 6}, {counting(Primitive::triangles, {{0, 5}, {0, 0}, {5, 5}})}),
            (Rows{"......", "1.....", "11....", "111...", "1111..", "......"}));
}

TEST(Coverage, AQuadCoversEachPixelOnce) {
  EXPECT_EQ(counts({7, 7}, {quad(1.5F, 1.5F, 5.5F, 5.5F, one_level, {.blend = blend::add})}),
            (Rows{".......", ".......", "..1111.", "..1111.", "..1111.", "..1111.", "......."}));
}

TEST(Coverage, APointIsAUnitSquare) {
  EXPECT_EQ(counts({4, 5}, {counting(Primitive::points, {{2.4F, 3.6F}, {2.5F, 2.5F}})}),
            (Rows{"....", "....", "..1.", "....", "..1."}));
}

TEST(Coverage, ALineLightsItsFirstEndAndNotItsLast) {
  Rows expected(9, ".........");
  expected[7] = "1111111..";
  EXPECT_EQ(counts({9, 9}, {counting(Primitive::lines, {{0, 7}, {7, 7}})}), expected);
  expected[7] = ".1111111.";
  EXPECT_EQ(counts({9, 9}, {counting(Primitive::lines, {{7, 7}, {0, 7}})}), expected);
}

TEST(Coverage, SnappingTiesGoToEven) {
  // Half a sixteenth right of a center snaps back onto it, and a little more does not.
  const auto from = [](float left) {
    return counts({4, 1}, {quad(left, -1, 3.5F, 1, one_level, {.blend = blend::add})});
  };
  EXPECT_EQ(from(1.03125F), Rows{".111"});
  EXPECT_EQ(from(std::nextafter(1.03125F, 2.0F)), Rows{"..11"});
}

TEST(Coverage, ZeroAreaAndLeftoverVerticesDrawNothing) {
  EXPECT_EQ(
      counts({3, 2}, {counting(Primitive::triangles, {{0, 0}, {1, 1}, {2, 2}, {0, 0}, {9, 0}}),
                      counting(Primitive::lines, {{1, 1}, {1, 1}, {0, 0}}),
                      counting(Primitive::strip, {{0, 0}, {2, 1}}), counting(Primitive::fan, {})}),
      (Rows{"...", "..."}));
}

TEST(Coverage, AStripHasOneWindingThroughout) {
  const auto strip = [](Cull cull) {
    return counts({5, 2}, {counting(Primitive::strip,
                                    {{0, 2}, {0, 0}, {2, 2}, {2, 0}, {4, 2}, {4, 0}}, cull)});
  };
  EXPECT_EQ(strip(Cull::counter_clockwise), (Rows{"1111.", "1111."}));
  EXPECT_EQ(strip(Cull::clockwise), (Rows{".....", "....."}));
}

TEST(Coverage, AScissorMayReachAnywhere) {
  const auto within = [](Rect scissor) {
    return counts({4, 2}, {sheet({4, 2}, one_level, {.scissor = scissor})});
  };
  EXPECT_EQ(within({1, 1, INT_MAX, INT_MAX}), (Rows{"....", ".111"}));
  EXPECT_EQ(within({-5, -5, 7, 6}), (Rows{"11..", "...."}));
  EXPECT_EQ(within({1, 0, 0, 2}), (Rows{"....", "...."}));
  EXPECT_EQ(within({INT_MIN, 0, INT_MAX, 2}), (Rows{"....", "...."}));
}

TEST(Coverage, CornersCountUpToTheLimitAndNoFurther) {
  constexpr float limit = 0x1p24F;
  const auto reaching = [&](float x) {
    return counting(Primitive::triangles, {{-limit, -limit}, {x, -limit}, {limit, limit}});
  };
  EXPECT_EQ(counts({3, 3}, {reaching(limit)}), (Rows{"111", ".11", "..1"}));
  EXPECT_EQ(counts({3, 3}, {reaching(limit + 2)}), (Rows{"...", "...", "..."}));
}

TEST(Coverage, EachDroppedPrimitiveIsCountedOnce) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Frame frame = frame_of(
      {300, 300}, {counting(Primitive::points, {{nan, 0}, {1, 1}, {0, 1e30F}}),
                   counting(Primitive::lines, {{0, 0}, {infinity, 0}}),
                   counting(Primitive::fan, {{0, 0}, {299, 0}, {0, -2e7F}, {0, 299}, {9, 9}}),
                   quad(0, 0, 299, 299, one_level, {.scissor = Rect{}}, nan)});
  for (const int threads : {1, 3}) {
    EXPECT_EQ(make_software_device({.threads = threads})->render(frame).dropped, 7);
  }
}

TEST(Coverage, AJitteredMeshCoversEveryPixelOnce) {
  constexpr Size size{203, 131};
  RandomDraws random(1, size);
  for (const double cell : {0.9, 2.0, 7.0, 40.0, 500.0}) {
    SCOPED_TRACE(cell);
    EXPECT_TRUE(same_pixels(Image(size, from_argb(one_level)),
                            drawn(size, {random.jittered_mesh(cell, one_level)})));
  }
}

class RandomCoverage : public testing::TestWithParam<Shape> {};

TEST_P(RandomCoverage, EqualsTheModel) {
  const bool big = GetParam() == Shape::large || GetParam() == Shape::far;
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Size size = seed == 0 ? Size{391, 263} : Size{1 + seed * 37 % 140, 1 + seed * 23 % 70};
    RandomDraws random(seed, size);
    const auto primitive = static_cast<Primitive>(seed % 5);
    const bool joined = primitive == Primitive::strip || primitive == Primitive::fan;
    const int count = big || joined ? 5 : 150;
    Draw draw{.primitive = primitive,
              .state = {.blend = blend::add, .cull = static_cast<Cull>(seed % 3)},
              .vertices = random.triangles({.shape = GetParam(), .count = count})};
    if (seed % 2 == 1)
      draw.state.line_width = draw.state.point_size = 0.25F * static_cast<float>(seed);
    if (seed % 4 == 3) draw.state.scissor = random.rect();
    const Frame frame =
        frame_of(size, {with_vertices(draw, [](Vertex& vertex) { vertex.color = 0xFF010307; })});
    ASSERT_TRUE(same_pixels(model::render(frame).image(), rendered(frame).image));
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, RandomCoverage,
                         testing::Values(Shape::tiny, Shape::small, Shape::large, Shape::sliver,
                                         Shape::far, Shape::grid));

TEST(Coverage, HoldsAlongTheLongestTargets) {
  for (const Size size : {Size{max_side, 3}, Size{3, max_side}}) {
    RandomDraws random(5, size);
    for (const Shape shape : {Shape::small, Shape::sliver, Shape::far}) {
      int decided = 0;
      const Draw draw{.vertices = random.triangles({.shape = shape, .count = 4})};
      EXPECT_TRUE(follows_model(frame_of(size, {draw}), decided));
      EXPECT_GT(decided, 0);
    }
  }
}

TEST(Clear, TheTargetStartsOpaqueBlackAtDepthZero) {
  const Rendering rendering = rendered(frame_of({5, 3}, {}));
  EXPECT_TRUE(same_pixels(Image({5, 3}, opaque_black), rendering.image));
  EXPECT_EQ(rendering.depth, DepthImage({5, 3}, 0));
}

TEST(Clear, SetsOnlyWhatItNames) {
  constexpr Size size{150, 70};
  constexpr Rgba8 gray{9, 9, 9, 9};
  const Frame frame = frame_of(
      size, {sheet(size, 0xFFFFFFFF, {.depth_write = true}, 0.25F),
             Clear{.color = gray, .rect = Rect{-3, 5, 134, 61}},
             Clear{.depth = 0.75F, .rect = Rect{63, 1, INT_MAX, 2}}, Clear{}, OverlayMark{}});
  const Rendering rendering = rendered(frame);
  EXPECT_TRUE(same_pixels(model::render(frame).image(), rendering.image));
  EXPECT_TRUE(model::allows(model::render(frame), rendering));
  EXPECT_EQ(rendering.image.at(130, 65), gray);
  EXPECT_EQ(rendering.depth.at(63, 2), 0.75F);
}

TEST(Warnings, AFrameThatWritesNothingNamesTheTest) {
  const auto warnings = [](const State& state) {
    return rendered(frame_of({8, 8}, {sheet({8, 8}, 0x80FFFFFF, state, 0.5F)})).warnings;
  };
  using testing::ElementsAre;
  using testing::HasSubstr;
  EXPECT_THAT(warnings({}), testing::IsEmpty());
  EXPECT_THAT(warnings({.depth_test = Compare::less}), ElementsAre(HasSubstr("depth")));
  EXPECT_THAT(warnings({.alpha_test = AlphaTest{Compare::greater, 200}}),
              ElementsAre(HasSubstr("alpha")));
  EXPECT_THAT(warnings({.cull = Cull::clockwise}), ElementsAre(HasSubstr("cull")));
  EXPECT_THAT(warnings({.scissor = Rect{9, 9, 1, 1}}), ElementsAre(HasSubstr("scissor")));
}

TEST(Warnings, WritingBlackOnBlackEarnsNone) {
  EXPECT_THAT(rendered(frame_of({8, 8}, {sheet({8, 8}, 0xFF000000)})).warnings, testing::IsEmpty());
}

}  // namespace touchstone::coverage_test
