// Bounds through passes, stencil and the rest of the raster state: they hold the right pictures,
// and are narrow enough to leave out wrong ones.
#include <gmock/gmock.h>

#include "bounds/shots.hpp"
#include "support/pixels.hpp"
#include "support/random_frames.hpp"
#include "touchstone/explain.hpp"

namespace touchstone::passes_test {

constexpr Size size{80, 72};
constexpr std::uint32_t red = 0xFFC80000;
constexpr std::uint32_t green = 0xFF00C800;

TEST(BoundsOfPasses, HoldTheReferencesOwnPicture) {
  for (const Profile& profile : {snapped_profile(), Profile{.subpixel_bits = 4}}) {
    double unproven = 0;
    for (int seed = 0; seed < 200; ++seed) {
      const Frame frame = random_frame(seed, {{30 + seed % 70, 20 + seed % 59}, 2 + seed % 12});
      const Verdict verdict = judged(frame, rendered(frame).image, profile);
      ASSERT_TRUE(verdict.passed) << "seed " << seed << ": " << describe(verdict);
      unproven += verdict.unproven / 200;
    }
    EXPECT_LT(unproven, 0.1);
  }
}

// Whether the frame's own picture passes under the defaults, and that of `faulty` fails.
testing::AssertionResult tells_apart(const Frame& frame, const Frame& faulty) {
  const Verdict right = verify(frame, rendered(frame).image, {{.subpixel_bits = 4}});
  if (!right.passed) return testing::AssertionFailure() << describe(right);
  const Verdict wrong = verify(frame, rendered(faulty).image);
  return testing::AssertionResult(wrong.outside > 0) << describe(wrong);
}

testing::AssertionResult tells_apart(const State& state, const State& faulty) {
  const auto frame = [](const State& each) {
    const Draw shown = with_vertices(sheet(size, 0xA0C86432, each, 0.5F), [](Vertex& vertex) {
      vertex.u = vertex.u * 3 - 1;
      vertex.v = vertex.v * 3 - 1;
    });
    return frame_of(size, {Clear{.color = Rgba8{40, 120, 250, 204}, .stencil = 6}, shown,
                           sheet(size, 0x80FFFFFF,
                                 {.blend = blend::alpha, .stencil = Stencil{Compare::equal, 7}})});
  };
  return tells_apart(frame(state), frame(faulty));
}

TEST(BoundsOfState, TellEachBlendAndStencilSettingFromItsNeighbor) {
  using enum BlendFactor;
  using enum BlendEquation;
  EXPECT_TRUE(
      tells_apart({.blend = {one, one, subtract}}, {.blend = {one, one, reverse_subtract}}));
  EXPECT_TRUE(tells_apart({.blend = {one, one, min}}, {.blend = {one, one, max}}));
  EXPECT_TRUE(
      tells_apart({.blend = {source_alpha_saturate, zero}}, {.blend = {source_alpha, zero}}));
  EXPECT_TRUE(
      tells_apart({.blend = {constant_color, zero}, .blend_constant = {0.39F, 0.39F, 0.39F}},
                  {.blend = {constant_color, zero}, .blend_constant = {0.415F, 0.39F, 0.39F}}));
  EXPECT_TRUE(tells_apart({.logic_op = LogicOp::bit_xor}, {.logic_op = LogicOp::bit_or}));
  const Stencil counting{.pass = StencilOp::increment};
  EXPECT_TRUE(tells_apart({.stencil = counting}, {}));
  EXPECT_TRUE(tells_apart({.stencil = counting}, {.stencil = counting, .stencil_back = Stencil{}}));
  EXPECT_TRUE(tells_apart(
      {.depth_test = Compare::less, .stencil = Stencil{.depth_fail = StencilOp::increment}},
      {.depth_test = Compare::less, .stencil = counting}));
}

TEST(BoundsOfState, TellEachSamplerFromItsNeighbor) {
  Image stripes({16, 16});
  for (int i = 0; Rgba8 & texel : stripes.pixels())
    texel = from_argb(i++ % 4 < 2 ? 0xFFC0C0C0 : 0xFF909090);
  const auto sampling = [texture = Texture::create(stripes)](Filter filter,
                                                             Rgba8 border = opaque_black) {
    return State{
        .texture = texture, .filter = filter, .address = {Address::border}, .border = border};
  };
  EXPECT_TRUE(tells_apart(sampling({}), sampling({}, {12, 0, 0, 255})));
  EXPECT_TRUE(tells_apart(sampling({.magnify = TexelFilter::nearest}), sampling({})));
  EXPECT_TRUE(tells_apart(sampling({.level_bias = 3}), sampling({})));
  EXPECT_TRUE(tells_apart(sampling({.min_level = 2}), sampling({})));
  EXPECT_TRUE(
      tells_apart(sampling({.level_bias = 4, .max_level = 1}), sampling({.level_bias = 4})));
}

TEST(BoundsOfState, TellWidthsAndSizesApart) {
  for (const Primitive primitive : {Primitive::lines, Primitive::points}) {
    const auto frame = [&](float width) {
      return frame_of(size, {Draw{.primitive = primitive,
                                  .state = {.point_size = width, .line_width = width},
                                  .vertices = {{10.3F, 20.4F}, {70.2F, 38.7F}}}});
    };
    EXPECT_TRUE(tells_apart(frame(5), frame(3)));
    EXPECT_TRUE(tells_apart(frame(3), frame(5)));
    // A driver may round to eighths of a pixel, and then to whole ones.
    EXPECT_TRUE(within_bounds(frame(3.47F), rendered(frame(4)).image));
    EXPECT_TRUE(within_bounds(frame(2.53F), rendered(frame(2)).image));
  }
}

TEST(BoundsOfStencil, ADoubtfulValueLeavesBothColorsAndNothingBetween) {
  // Between two rows, a driver's line may light either.
  const Draw line{.primitive = Primitive::lines,
                  .state = {.color_mask = {false, false, false},
                            .stencil = Stencil{.pass = StencilOp::decrement_wrap}},
                  .vertices = {{2, 5.5F}, {60, 5.5F}}};
  const Frame frame =
      frame_of(size, {line, sheet(size, red, {.stencil = Stencil{Compare::not_equal, 0}})});
  EXPECT_EQ(explain(frame, 20, 5).alternatives.size(), 2);
  EXPECT_EQ(explain(frame, 20, 8).bounds.high.r, 0);
}

Frame screen_showing(std::uint32_t color, float scale, int height = 64) {
  const TextureRef screen = Texture::color_target({64, height}, Mips::box);
  FrameBuilder builder(size);
  builder.begin_pass({.color = screen}).clear({.color = Rgba8{60, 60, 60, 255}});
  Draw square = quad(7.5F, 7.5F, 47.5F, 47.5F, color);
  square.name = "square";
  builder.draw(square).begin_pass(builder.main_pass());
  Draw shown =
      quad(-0.5F, -0.5F, 64 * scale - 0.5F, 64 * scale - 0.5F, 0xFFFFFFFF, {.texture = screen});
  shown.name = "screen";
  return builder.draw(shown).finish();
}

TEST(BoundsOfPasses, AFaultInATextureShowsThroughEveryLevel) {
  for (const float scale : {1.0F, 0.25F, 0.125F}) {
    EXPECT_TRUE(tells_apart(screen_showing(red, scale), screen_showing(0xFFBE0000, scale)));
  }
  const Frame frame = screen_showing(red, 1);
  EXPECT_EQ(verify(frame, rendered(screen_showing(green, 1)).image).blame.at(0).name, "square");
  const PixelBounds within = explain(frame, 20, 20, {}, frame.passes()[1].pass.color).bounds;
  const PixelBounds shown = explain(frame, 20, 20).bounds;
  EXPECT_TRUE(shown.low.r <= within.low.r && within.low.r <= 200 && within.low.r >= 198);
  EXPECT_TRUE(shown.high.r >= within.high.r && shown.high.r <= 203);
}

// The red square starts at column 4 of the first mip.
TEST(BoundsOfPasses, AnOddHeightLetsAMipBlurSidewaysToo) {
  EXPECT_LT(explain(screen_showing(red, 0.5F), 3, 12).bounds.high.r, 80);
  EXPECT_GT(explain(screen_showing(red, 0.5F, 63), 3, 12).bounds.high.r, 180);
}

TEST(BoundsOfPasses, TooManyVersionsOfATextureAreRefusedAtOnce) {
  const TextureRef screen = Texture::color_target({8192, 8192});
  FrameBuilder builder(size);
  for (int i = 0; i < 9; ++i) {
    builder.begin_pass({.color = screen}).clear({.color = opaque_black});
    builder.begin_pass(builder.main_pass()).draw(sheet(size, red, {.texture = screen}));
  }
  const Frame frame = builder.finish();
  EXPECT_THAT(error_of([&] { (void)compute_bounds(frame); }),
              testing::HasSubstr("`texel_bytes`: expected at most 4294967296, found 4831838208"));
}

TEST(BoundsOfPasses, DepthsTieWithThoseOfAnEarlierPassAndOfItsCopy) {
  const auto ramp = [](std::uint32_t color, const State& state) {
    return with_vertices(sheet(size, color, state),
                         [](Vertex& vertex) { vertex.z = 0.2F + vertex.u / 3; });
  };
  const TextureRef depth = Texture::depth_target(size);
  FrameBuilder builder(size);
  builder.begin_pass({.depth = depth}).draw(ramp(0, {.depth_write = true}));
  builder.begin_pass(builder.main_pass())
      .copy({depth})
      .draw(ramp(red, {.depth_test = Compare::equal}));
  const Explanation explanation = explain(builder.finish(), 70, 10);
  EXPECT_EQ(explanation.alternatives.size(), 1);
  EXPECT_GE(explanation.bounds.low.r, 198);
}

TEST(BoundsOfPasses, ThePictureSoFarMayBeCopiedAndDrawnOn) {
  const auto frame = [](int shift) {
    const TextureRef grabbed = Texture::color_target(size);
    FrameBuilder builder(size);
    builder.draw(quad(9.5F, 9.5F, 29.5F, 29.5F, red));
    builder.begin_pass({.color = grabbed}).copy({builder.main_pass().color});
    builder.begin_pass(builder.main_pass()).copy({grabbed, Rect{0, 0, 40, 40}, {shift, 30}});
    return builder.finish();
  };
  EXPECT_TRUE(tells_apart(frame(40), frame(39)));
}

TEST(BoundsOfGeometry, ADecalIsProvenOnlyWithItsBias) {
  const auto alternatives = [](DepthBias bias) {
    const auto patch = [](float reach, std::uint32_t color, const State& state) {
      const auto at = [&](float x, float z) {
        return ClipVertex{x * reach, -1, z * reach + 3.8F, z * reach + 4, color};
      };
      return ClipDraw{.primitive = Primitive::fan,
                      .state = state,
                      .vertices = {at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)}};
    };
    FrameBuilder builder(size);
    builder.clear({.depth = 1.0F}).draw(patch(50, green, {.depth_write = true}), {});
    builder.draw(patch(1.5F, red, {.depth_test = Compare::less, .depth_bias = bias}), {});
    return explain(builder.finish(), 45, 46).alternatives.size();
  };
  EXPECT_EQ(alternatives({}), 2);
  EXPECT_EQ(alternatives({.constant = -1, .slope = -1}), 1);
}

}  // namespace touchstone::passes_test
