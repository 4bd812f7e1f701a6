// Passes, copies and held targets on the GPU, against the software device.
#include <gmock/gmock.h>

#include "like_software.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone::passes_test {

using testing::HasSubstr;
using Passes = LikeSoftware;

constexpr Size size{24, 16};
constexpr Rgba8 red{200, 0, 0, 255};
constexpr Rgba8 green{0, 160, 0, 255};

Draw showing(const TextureRef& texture, Size on = size, Filter filter = Filter::point) {
  return whole(on, opaque_white, {.texture = texture, .filter = filter, .color_mask = rgba});
}

Draw left_half(Rgba8 color, const State& state = {}, float z = 0) {
  return quad(-0.5F, -0.5F, 11.5F, 15.5F, to_argb(color), state, z);
}

const State marks{.depth_write = true,
                  .stencil = Stencil{.reference = 7, .pass = StencilOp::replace}};
const State where_marked{.stencil = Stencil{.compare = Compare::equal, .reference = 7}};

TEST_F(Passes, ATargetIsDrawnReadAndDrawnAgain) {
  const TextureRef screen = Texture::color_target(size);
  FrameBuilder builder(size);
  builder.draw(left_half(opaque_white, {.texture = screen}));
  builder.begin_pass({.color = screen}).draw(whole(size, red));
  builder.begin_pass(builder.main_pass())
      .draw(quad(3.5F, 3.5F, 20.5F, 9.5F, ~0U, {.texture = screen}));
  builder.begin_pass({.color = screen}).draw(left_half(green, {.blend = blend::add}));
  builder.begin_pass(builder.main_pass())
      .draw(quad(1.5F, 11.5F, 21.5F, 14.5F, ~0U, {screen, Filter::point}));
  const Frame frame = builder.finish();
  EXPECT_TRUE(agrees(frame));
  EXPECT_TRUE(agrees(frame)) << "a second render starts afresh";
}

TEST_F(Passes, EveryMipOfAResultHasTheReferencesBytes) {
  for (const Size odd : {Size{37, 21}, Size{1, 9}}) {
    const TextureRef target = Texture::color_target(odd, Mips::box);
    const TextureRef noise = Texture::create(RandomDraws(1, odd).noise(odd));
    for (int level = 0; level < target->level_count(); ++level) {
      const Size shown = noise->levels()[level].size();
      const Filter one_level{TexelFilter::nearest,      TexelFilter::nearest,
                             MipFilter::nearest,        0,
                             static_cast<float>(level), static_cast<float>(level)};
      FrameBuilder builder(shown);
      builder.draw(showing(target, shown)).begin_pass({.color = target}).copy({noise});
      builder.begin_pass(builder.main_pass()).draw(showing(target, shown, one_level));
      EXPECT_TRUE(same_pixels(noise->levels()[level], gpu->render(builder.finish()).image))
          << level;
    }
  }
}

TEST_F(Passes, CopiesKeepTheirOrderAndLeaveOutWhatLiesOutside) {
  RandomDraws random(2, size);
  const TextureRef side = Texture::color_target({13, 29});
  FrameBuilder builder(size);
  const RenderPass main = builder.main_pass();
  const auto copy = [&](const TextureRef& source) {
    const Rect to = random.rect();
    builder.copy({source, random.rect(), {to.x, to.y}});
  };
  for (int i = 0; i < 12; ++i) {
    copy(random.texture());
    builder.draw(left_half(gray(3), {.blend = blend::add})).begin_pass({.color = side});
    copy(main.color);
    builder.begin_pass(main);
    copy(side);
  }
  builder.begin_overlay();
  copy(random.texture());
  EXPECT_TRUE(agrees(builder.finish()));
}

// The levels disagree with the blocks, which are all zero.
TEST_F(Passes, ACompressedPictureIsCopiedFromItsDecodedTexels) {
  const BlockChain zeros{BlockFormat::bc1, {4, 4}, {std::vector<std::uint8_t>(8)}};
  const TextureRef picture =
      Texture::from_levels({Image({4, 4}, red)}, std::make_shared<BlockChain>(zeros));
  EXPECT_EQ(pixel({Copy{picture}}), red);
}

TEST_F(Passes, DepthAndStencilAreDrawnAloneAndCopied) {
  const TextureRef spare = Texture::depth_target(size);
  State cut_out = marks;
  cut_out.alpha_test = AlphaTest{};
  FrameBuilder builder(size);
  builder.begin_pass({.depth = spare}).draw(left_half(red, cut_out, 0.5F));
  builder.draw(whole(size, {0, 0, 0, 0}, cut_out, 0.9F));
  builder.begin_pass(builder.main_pass()).copy({spare, Rect{4, 2, 12, 9}, {7, 5}});
  builder.draw(whole(size, red, where_marked));
  builder.draw(whole(size, green, {.depth_test = Compare::less, .blend = blend::add}, 0.25F));
  const Frame frame = builder.finish();
  EXPECT_TRUE(agrees(frame));
  const Rendering drawn = gpu->render(frame);
  EXPECT_EQ(drawn.image.at(8, 6), (Rgba8{200, 160, 0, 255}));
  EXPECT_EQ(drawn.depth, software->render(frame).depth);
}

TEST_F(Passes, APassWithoutADepthTargetHasItsOwnEachTime) {
  const State nearer{.depth_test = Compare::greater, .depth_write = true};
  FrameBuilder builder(size);
  const RenderPass color_only{.color = builder.main_pass().color};
  builder.begin_pass(color_only).draw(whole(size, red, nearer, 0.9F));
  builder.begin_pass(color_only).draw(left_half(green, nearer, 0.5F));
  builder.copy({solid(red)}).draw(whole(size, gray(9), nearer, 0.25F));
  const Image image = gpu->render(builder.finish()).image;
  EXPECT_EQ(image.at(3, 3), green);
  EXPECT_EQ(image.at(20, 3), gray(9));
}

TEST_F(Passes, GoingOnSurvivesRendersAndErrorsInBetween) {
  const RenderPass window{.color = Texture::color_target(size, Mips::box),
                          .depth = Texture::depth_target(size)};
  EXPECT_EQ(gpu->read(window.color, Rect{1, 2, 3, 4}).color, Image({3, 4}, opaque_black));
  EXPECT_EQ(gpu->read(window.depth).stencil, StencilImage(size, 0));
  gpu->go_on(FrameBuilder::onto(window).draw(left_half(red, marks, 0.5F)).finish());

  const Frame second = FrameBuilder::onto(window).draw(whole(size, green, where_marked)).finish();
  EXPECT_EQ(gpu->render(second).image, Image(size, opaque_black));
  EXPECT_THAT(error_of([&] { gpu->go_on(with_look(second, {.bloom = true})); }),
              HasSubstr("reference look"));
  EXPECT_THAT(error_of([&] {
                (void)gpu->read(window.color, Rect{20, 0, 5, 1});
              }),
              HasSubstr("read: expected"));
  const Rect edge{11, 3, 2, 1};
  EXPECT_THAT(gpu->read(window.color, edge).color.pixels(),
              testing::ElementsAre(red, opaque_black));

  gpu->go_on(second);
  EXPECT_THAT(gpu->read(window.color, edge).color.pixels(),
              testing::ElementsAre(green, opaque_black));
  const TargetContents depth = gpu->read(window.depth, edge);
  EXPECT_THAT(depth.depth.pixels(), testing::ElementsAre(0.5F, 0));
  EXPECT_THAT(depth.stencil.pixels(), testing::ElementsAre(7, 0));

  const RenderPass dot{.color = Texture::color_target({1, 1})};
  const Draw smallest = showing(window.color, {1, 1}, {.min_level = 3, .max_level = 3});
  for (const Frame& frame : {FrameBuilder::onto(window).clear({.color = red}).finish(),
                             FrameBuilder::onto(window).clear({.color = green}).finish()}) {
    gpu->go_on(frame);
    gpu->go_on(FrameBuilder::onto(dot).draw(smallest).finish());
    EXPECT_EQ(gpu->read(dot.color).color.at(0, 0), std::get<Clear>(frame.commands()[0]).color);
  }
}

TEST_F(Passes, ANewTargetNeverInheritsFromADestroyedOne) {
  for (int i = 0; i < 20; ++i) {
    const RenderPass pass{.color = Texture::color_target({2, 2})};
    gpu->go_on(
        FrameBuilder::onto(pass).draw(whole({2, 2}, gray(5), {.blend = blend::add})).finish());
    ASSERT_EQ(gpu->read(pass.color).color, Image({2, 2}, gray(5)));
  }
}

}  // namespace touchstone::passes_test
