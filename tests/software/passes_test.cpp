// Passes, copies, and going on from what a device holds.
#include <gmock/gmock.h>

#include "software/drawing.hpp"
#include "touchstone/history.hpp"

namespace touchstone::passes_test {

using testing::HasSubstr;

constexpr Size size{150, 90};

// Commands that use every test of one pass.
std::vector<Command> random_commands(int seed, Size target) {
  RandomDraws random(seed, target);
  std::vector<Command> commands{backdrop(random.noise(target))};
  for (int i = 0; i < 12; ++i) commands.emplace_back(random.draw());
  return commands;
}

FrameBuilder& add_all(FrameBuilder& builder, const std::vector<Command>& commands) {
  for (const Command& command : commands) builder.add(command);
  return builder;
}

Draw slanted_view(const TextureRef& texture) {
  const Draw draw = sheet(size, 0xFFFFFFFF, {.texture = texture, .filter = Filter::trilinear});
  return with_vertices(draw, [](Vertex& vertex) { vertex.rhw = vertex.v > 0 ? 12 : 1; });
}

TEST(Passes, ATargetIsSampledAsThePictureThatWasDrawnToIt) {
  const Size side{171, 133};
  const std::vector<Command> commands = random_commands(1, side);
  const TextureRef target = Texture::color_target(side, Mips::box);
  FrameBuilder builder(size);
  add_all(builder.begin_pass({.color = target}), commands);
  const Frame frame = builder.begin_pass(builder.main_pass()).draw(slanted_view(target)).finish();
  const Image expected = drawn(size, {slanted_view(Texture::create(drawn(side, commands)))});

  const auto device = make_software_device();
  for (int time = 0; time < 2; ++time)
    EXPECT_TRUE(same_pixels(expected, device->render(frame).image));
  EXPECT_EQ(pixel_history(frame, 70, 20).color, expected.at(70, 20));
  EXPECT_EQ(pixel_history(frame, 5, 6, target).color, drawn(side, commands).at(5, 6));
}

TEST(Passes, ATargetThatNothingDrewIsOpaqueBlack) {
  const TextureRef target = Texture::color_target({9, 9}, Mips::box);
  EXPECT_EQ(drawn(size, {Clear{opaque_white}, slanted_view(target)}), Image(size, opaque_black));
  EXPECT_EQ(drawn({9, 9}, {Clear{Rgba8{}}, Copy{target}}), Image({9, 9}, opaque_black));
}

TEST(Passes, AnInterruptedPassGoesOnWhereItStopped) {
  for (int seed = 0; seed < 10; ++seed) {
    const std::vector<Command> commands = random_commands(seed, size);
    FrameBuilder builder(size);
    for (const Command& command : commands) {
      builder.add(command).begin_pass({.color = Texture::color_target(size)});
      builder.draw(sheet(size, 0xFFFF0000, {.depth_write = true}, 1))
          .begin_pass(builder.main_pass());
    }
    const Rendering whole = rendered(frame_of(size, commands));
    const Rendering parted = rendered(builder.finish());
    EXPECT_TRUE(same_pixels(whole.image, parted.image));
    EXPECT_EQ(whole.depth, parted.depth);
  }
}

TEST(Passes, DepthDrawnAloneHidesLaterColor) {
  FrameBuilder builder(size);
  builder.begin_pass({.depth = builder.main_pass().depth});
  builder.draw(quad(-1, -1, 20.5F, 200, 0xFFFFFFFF, {.depth_write = true}, 0.75F));
  builder.begin_pass(builder.main_pass());
  builder.draw(sheet(size, 0xFF00FF00, {.depth_test = Compare::greater}, 0.5F));
  const Image image = make_software_device()->render(builder.finish()).image;
  EXPECT_EQ(image.at(20, 40), opaque_black);
  EXPECT_EQ(image.at(21, 40), (Rgba8{0, 255, 0, 255}));
}

TEST(Copies, MoveAllChannelsAndLeaveOutWhatIsOutside) {
  const Image source = RandomDraws(3, size).noise({140, 70});
  const Frame frame =
      frame_of(size, {Copy{Texture::create(source), Rect{-5, 10, 100, 500}, {60, -4}}});
  Image expected(size, opaque_black);
  for (int y = 0; y < 56; ++y) {
    for (int x = 65; x < size.width; ++x) expected.at(x, y) = source.at(x - 65, y + 14);
  }
  EXPECT_TRUE(same_pixels(expected, rendered(frame).image));
  EXPECT_EQ(pixel_history(frame, 65, 0).steps.at(0).outcome, Outcome::copied);
  EXPECT_TRUE(pixel_history(frame, 64, 0).steps.empty());
}

TEST(Copies, OfADepthTargetBringDepthAndStencil) {
  const TextureRef depth = Texture::depth_target({4, 4});
  FrameBuilder builder(size);
  builder.begin_pass({.depth = depth}).clear({.depth = 0.5F, .stencil = 3});
  builder.begin_pass(builder.main_pass()).copy({.source = depth, .to = {126, 62}});
  builder.draw(sheet(size, 0xFFFFFFFF,
                     {.depth_test = Compare::equal, .stencil = Stencil{Compare::equal, 3}}, 0.5F));
  const Image image = make_software_device()->render(builder.finish()).image;
  EXPECT_EQ(std::ranges::count(image.pixels(), opaque_white), 16);
  EXPECT_EQ(image.at(129, 65), opaque_white);
}

TEST(GoingOn, GivesTheBytesOfOneFrame) {
  const std::vector<Command> commands = random_commands(4, size);
  const RenderPass window{.color = Texture::color_target(size),
                          .depth = Texture::depth_target(size)};
  const auto device = make_software_device();
  for (const Command& command : commands) {
    device->go_on(FrameBuilder::onto(window).add(command).finish());
    // A frame that is rendered starts afresh, and leaves what is held alone.
    EXPECT_EQ(device->render(FrameBuilder::onto(window).finish()).image, Image(size, opaque_black));
  }
  const Rendering whole = rendered(frame_of(size, commands));
  EXPECT_TRUE(same_pixels(whole.image, device->read(window.color).color));
  EXPECT_EQ(whole.depth, device->read(window.depth).depth);
  EXPECT_EQ(device->read(window.color, Rect{130, 70, 3, 2}).color.at(2, 1),
            whole.image.at(132, 71));
}

TEST(GoingOn, AnUpdateReachesEveryLevelAndTheWrappedEdges) {
  RandomDraws random(8, size);
  Image texels = random.noise({301, 203});
  const TextureRef target = Texture::color_target(texels.size(), Mips::box);
  const RenderPass window{.color = Texture::color_target(size)};
  const auto device = make_software_device();
  device->go_on(FrameBuilder::onto({.color = target}).copy({Texture::create(texels)}).finish());
  const auto view = [](const TextureRef& texture) {
    return with_vertices(slanted_view(texture), [](Vertex& vertex) {
      vertex.u += 0.5F;
      vertex.v += 0.5F;
    });
  };
  for (const PixelPosition to : {PixelPosition{140, 70}, {0, 0}, {281, 183}, {127, 150}}) {
    const Image patch = random.noise({20, 20});
    for (int y = 0; y < 20; ++y) std::ranges::copy(patch.row(y), &texels.at(to.x, to.y + y));
    FrameBuilder builder = FrameBuilder::onto(window);
    builder.begin_pass({.color = target}).copy({.source = Texture::create(patch), .to = to});
    device->go_on(builder.begin_pass(window).draw(view(target)).finish());
    EXPECT_TRUE(same_pixels(drawn(size, {view(Texture::create(texels))}),
                            device->read(window.color).color));
  }
}

TEST(GoingOn, ReadsOnlyPixelsOfATarget) {
  const auto device = make_software_device();
  EXPECT_THAT(error_of([&] {
                (void)device->read(Texture::create(Image({1, 1})));
              }),
              HasSubstr("a target"));
  EXPECT_THAT(error_of([&] {
                (void)device->read(Texture::color_target({4, 4}), Rect{2, 2, 3, 1});
              }),
              HasSubstr("3x1 at (2, 2)"));
}

}  // namespace touchstone::passes_test
