// Images, textures, and what FrameBuilder accepts.
#include "touchstone/frame.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <utility>

#include "support/pixels.hpp"
#include "support/random_draws.hpp"

namespace touchstone::frame_test {

using testing::HasSubstr;

std::string error_drawing(const Draw& draw, const Limits& limits = {}) {
  return error_of([&] { FrameBuilder({4, 4}, limits).draw(draw); });
}

TEST(Image, CopiesAreDeepAndMovesLeaveItEmpty) {
  Image original({3, 2}, opaque_white);
  Image copy = original;
  EXPECT_EQ(copy, original);
  copy.at(2, 1).a = 0;
  EXPECT_NE(copy, original);
  EXPECT_EQ(copy.pixels().back().a, 0);
  EXPECT_NE(Image({2, 3}, opaque_white), original);
  const Image taken = std::move(original);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(original.empty() && original.pixels().empty());
  EXPECT_EQ(taken.size(), (Size{3, 2}));
}

TEST(Image, SidesRunFromOneToTheLimit) {
  EXPECT_EQ(Image({max_side, 1}).width(), max_side);
  EXPECT_THAT(error_of([] { Image({0, 4}); }), HasSubstr("found 0x4"));
  EXPECT_THAT(error_of([] { Image({4, max_side + 1}); }), HasSubstr("`side`"));
}

TEST(Buffer, ASliceSharesItsElementsAndStaysInside) {
  const Buffer<int> whole{1, 2, 3};
  EXPECT_EQ(whole.slice(1, 2).data(), whole.data() + 1);
  EXPECT_THROW((void)whole.slice(2, 2), Error);
  EXPECT_THROW((void)whole.slice(1, SIZE_MAX), Error);
}

Image box_level(const Image& above) {
  Image level({std::max(above.width() / 2, 1), std::max(above.height() / 2, 1)});
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a}) {
        int sum = 2;
        for (int i = 0; i < 4; ++i) {
          sum += above.at(std::min(2 * x + i % 2, above.width() - 1),
                          std::min(2 * y + i / 2, above.height() - 1)).*
                 channel;
        }
        level.at(x, y).*channel = static_cast<std::uint8_t>(sum / 4);
      }
    }
  }
  return level;
}

TEST(Texture, BoxMipsAverageFourTexelsDownToOne) {
  for (const Size size : {Size{1, 1}, Size{16, 16}, Size{37, 5}, Size{1, 23}, Size{3, 3}}) {
    Image expected = RandomDraws(1, size).noise(size);
    const TextureRef texture = Texture::create(expected);
    EXPECT_EQ(texture->levels().size(), std::ilogb(std::max(size.width, size.height)) + 1);
    for (const Image& level : texture->levels()) {
      EXPECT_TRUE(same_pixels(expected, level));
      expected = box_level(expected);
    }
  }
}

TEST(Texture, ASuppliedChainMayStopShortButMustHalve) {
  EXPECT_EQ(Texture::from_levels({Image({8, 5}), Image({4, 2})})->texel_bytes(), 4 * 48);
  EXPECT_EQ(Texture::create(Image({8, 5}), Mips::none)->levels().size(), 1);
  EXPECT_THAT(error_of([] {
                Texture::from_levels({Image({8, 5}), Image({4, 3})});
              }),
              HasSubstr("level 1: expected 4x2, found 4x3"));
  EXPECT_THROW(Texture::from_levels({Image({1, 1}), Image({1, 1})}), Error);
  EXPECT_THROW(Texture::from_levels({}), Error);
  EXPECT_THROW(Texture::create(Image()), Error);
}

TEST(FrameBuilder, KeepsCommandsInOrderAndSharesTheirVertices) {
  const Draw draw = quad(0, 0, 1, 1);
  FrameBuilder builder({4, 4});
  const Frame frame = builder.clear({}).draw(draw).begin_overlay().finish();
  ASSERT_EQ(frame.commands().size(), 3);
  EXPECT_EQ(std::get<Draw>(frame.commands()[1]).vertices.data(), draw.vertices.data());
  EXPECT_EQ(builder.begin_overlay().finish().commands().size(), 1);
}

TEST(FrameBuilder, RefusesAnIndexPastTheVertices) {
  Draw draw = quad(0, 0, 1, 1);
  draw.indices = {0, 3, 4};
  EXPECT_THAT(error_drawing(draw), HasSubstr("indices[2]"));
}

TEST(FrameBuilder, RefusesAnIncompleteSecondStage) {
  const TextureRef texture = Texture::create(Image({1, 1}));
  EXPECT_THAT(error_drawing({.state = {.stage2 = Stage2{}}}), HasSubstr("stage2.texture"));
  EXPECT_THAT(error_drawing({.state = {.stage2 = Stage2{.texture = texture, .opacity = 2}}}),
              HasSubstr("stage2.opacity"));
  EXPECT_THAT(error_drawing({.state = {.stage2 = Stage2{.texture = texture, .tiling = NAN}}}),
              HasSubstr("stage2.tiling"));
  EXPECT_THAT(error_drawing({.vertices = {Vertex{}, Vertex{}}, .uv2 = {Uv{}}}),
              HasSubstr("stage2.uv"));
}

TEST(FrameBuilder, TheOverlayHasNoDepthAndOneMark) {
  FrameBuilder builder({4, 4});
  EXPECT_THROW(builder.clear({.depth = 1.5F}), Error);
  builder.begin_overlay();
  EXPECT_THROW(builder.draw({.state = {.depth_write = true}}), Error);
  EXPECT_THROW(builder.draw({.state = {.depth_test = Compare::less}}), Error);
  EXPECT_THROW(builder.clear({.depth = 0.0F}), Error);
  EXPECT_THROW(builder.begin_overlay(), Error);
  EXPECT_EQ(builder.finish().commands().size(), 1);
}

TEST(FrameBuilder, NamesTheLimitThatIsPassed) {
  EXPECT_THAT(error_drawing({}, {.side = 3}), HasSubstr("`side`"));
  EXPECT_THAT(error_drawing({}, {.draws = 0}), HasSubstr("`draws`"));
  EXPECT_THAT(
      error_drawing({.primitive = Primitive::points, .vertices = {Vertex{}}}, {.triangles = 1}),
      HasSubstr("`triangles`"));
}

TEST(FrameBuilder, CountsASharedTextureOnce) {
  const TextureRef texture = Texture::create(Image({2, 2}), Mips::none);
  const Draw draw{.state = {.texture = texture, .stage2 = Stage2{.texture = texture}}};
  FrameBuilder builder({4, 4}, {.texel_bytes = 16});
  builder.draw(draw).draw(draw);
  EXPECT_THAT(error_of([&] {
                builder.picture(Texture::create(Image({1, 1})), {0, 0, 1, 1});
              }),
              HasSubstr("`texel_bytes`"));
}

}  // namespace touchstone::frame_test
