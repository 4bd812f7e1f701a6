// Which fill rules pass, and which one the verdict names.
#include <gmock/gmock.h>

#include <cmath>

#include "bounds/shots.hpp"

#include "touchstone/explain.hpp"

namespace touchstone::fill_rule_test {

// Its height is odd, so that mirrored 2x2 blocks are not ours.
constexpr Size size{150, 91};

// Their level edges run through pixel centers, in different tiles.
const Draw first = quad(3.5F, 3, 30.5F, 30);
const Draw second = quad(90.5F, 64, 120.5F, 80);

TEST(FillRule, EitherPassesByDefaultAndIsNamed) {
  const Frame frame = frame_of(size, {first, second});
  const Verdict downward = verify(frame, rendered(frame).image);
  EXPECT_TRUE(downward.passed);
  EXPECT_EQ(downward.fill_rule, FillRule::top_left);
  const Verdict upward = verify(frame, drawn_upward(frame));
  EXPECT_TRUE(upward.passed);
  EXPECT_EQ(upward.fill_rule, FillRule::bottom_left);
  EXPECT_THAT(describe(upward), testing::HasSubstr("fill rule: bottom-left"));
  const Frame between_centers = frame_of(size, {quad(3, 3.5F, 30, 30.5F)});
  EXPECT_EQ(verify(between_centers, drawn_upward(between_centers)).fill_rule, FillRule::either);
}

TEST(FillRule, APictureMustKeepOneThroughout) {
  const Verdict verdict = verify(frame_of(size, {first, second}),
                                 drawn(size, {first, quad(90.5F, 64.5F, 120.5F, 80.5F)}));
  EXPECT_FALSE(verdict.passed);
  EXPECT_EQ(verdict.outside, 2 * 27);
}

TEST(FillRule, Direct3dTakesOnlyTopLeft) {
  const Frame frame = frame_of(size, {first, second});
  const Profile direct3d = load_profile("direct3d");
  EXPECT_TRUE(within_bounds(frame, rendered(frame).image, direct3d));
  const Verdict verdict = judged(frame, drawn_upward(frame), direct3d);
  EXPECT_EQ(verdict.outside, 2 * (27 + 30));
  EXPECT_EQ(verdict.cause, Cause::fill_rule);
}

TEST(FillRule, RightEdgesAreNeverInside) {
  const Frame frame = frame_of(size, {Draw{.vertices = {{3, 3}, {40, 20}, {3, 77}}}});
  Image shot =
      rendered(with_all_vertices(frame, [](Vertex& v) { v.x = size.width - 1 - v.x; })).image;
  for (int y = 0; y < size.height; ++y) std::ranges::reverse(shot.row(y));
  EXPECT_EQ(judged(frame, shot).cause, Cause::fill_rule);
}

TEST(FillRule, RandomFramesPassWhenTheirRowsRunUpward) {
  Profile exact = snapped_profile();
  exact.fill_rule = FillRule::bottom_left;
  exact.line_error = Profile{}.line_error;  // The ties of the line rule do not mirror.
  for (int seed = 0; seed < 100; ++seed) {
    const Frame frame = changed(RandomDraws(seed, size).frame(1), size, [](Draw& draw) {
      draw.state.scissor.reset();
      draw.state.cull = Cull::none;
      draw.state.stencil_back.reset();
      // Half of these are ties of snapping, and all mirror exactly.
      draw = with_vertices(draw, [](Vertex& vertex) { vertex.y = std::round(vertex.y * 32) / 32; });
    });
    if (std::holds_alternative<Clear>(frame.commands()[0])) continue;
    const Image shot = drawn_upward(frame);
    ASSERT_TRUE(within_bounds(frame, shot, {.subpixel_bits = 4})) << "seed " << seed;
    ASSERT_TRUE(within_bounds(frame, shot, exact)) << "seed " << seed;
  }
}

TEST(FillRule, BoundsAndExplanationsHoldBoth) {
  const Frame frame = frame_of(size, {first});
  const Bounds bounds = compute_bounds(frame);
  EXPECT_EQ(bounds.low.at(9, 30).r, 0);
  EXPECT_EQ(bounds.high.at(9, 30).r, 255);
  EXPECT_EQ(explain(frame, 9, 30).alternatives.size(), 2);
  EXPECT_EQ(explain(frame, 9, 30, load_profile("direct3d")).bounds.high.r, 0);
}

}  // namespace touchstone::fill_rule_test
