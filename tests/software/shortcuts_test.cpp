// The ways in which the device saves time and memory, none of which may change a pixel.
#include <gmock/gmock.h>

#include "software/drawing.hpp"
#include "software/prepared_texture.hpp"

namespace touchstone::shortcuts_test {

constexpr Size size{150, 70};

TEST(Passes, AFrameTooLargeToBinAtOnceKeepsItsColorsAndDepths) {
  const State solid{.depth_test = Compare::greater_equal, .depth_write = true};
  const Draw near = quad(10, 10, 140, 40, 0xFFFF0000, solid, 0.8F);
  const Draw far = sheet(size, 0xFF0000FF, solid, 0.2F);
  // Each point takes two entries of 16 bytes, so these pass the budget of 128 MiB.
  const Draw filler{.primitive = Primitive::points,
                    .state = solid,
                    .vertices = {Vertex{.x = 3, .y = 3, .z = 0.5F}},
                    .indices = std::vector<std::uint32_t>(4'500'000, 0)};
  Draw one_point = filler;
  one_point.indices.reset();
  const Rendering expected = rendered(frame_of(size, {near, one_point, far}));
  const Frame frame = frame_of(size, {near, filler, far});
  EXPECT_EQ(rendered(frame).depth, expected.depth);
  const Rendering without_depth = make_software_device({.threads = 3})->render(frame);
  EXPECT_TRUE(same_pixels(expected.image, without_depth.image));
  EXPECT_TRUE(without_depth.depth.empty());
}

// An empty clear between triangles keeps each in a batch of its own, and so in the order given.
TEST(NearerFirst, GivesThePictureOfTheOrderGiven) {
  RandomDraws random(1, size);
  for (int round = 0; round < 64; ++round) {
    SCOPED_TRACE(round);
    State state{.depth_test = static_cast<Compare>(round % 8), .depth_write = true};
    if (round % 16 >= 8) state.alpha_test = AlphaTest{};
    std::vector<Vertex> vertices = random.triangles({Shape::large, 30});
    std::vector<Command> apart{Clear{.depth = 0.5F}};
    for (auto corners = vertices.begin(); corners != vertices.end(); corners += 3) {
      const double depth = random.below(9) / 4.0 - 0.5;  // Some tie, and some clamp.
      const double tilt = random.chance(0.5) ? 0 : 0.2;
      for (int k = 0; k < 3; ++k)
        corners[k].z = static_cast<float>(depth + random.between(-tilt, tilt));
      apart.emplace_back(Draw{.state = state, .vertices = std::vector(corners, corners + 3)});
      apart.emplace_back(Clear{});
    }
    ASSERT_TRUE(same_pixels(drawn(size, apart),
                            drawn(size, {apart[0], Draw{.state = state, .vertices = vertices}})));
  }
}

// A tile that holds only a clear's texel is not written again, so each of these must be noticed.
TEST(ClearedTiles, ShowEveryLaterChange) {
  constexpr Size tiles{300, 150};
  RandomDraws random(3, tiles);
  const auto device = make_software_device({.threads = 2});
  FrameBuilder all(tiles);
  FrameBuilder part = FrameBuilder::onto(all.main_pass());
  const State solid{.depth_test = Compare::greater_equal, .depth_write = true};
  for (int round = 0; round < 60; ++round) {
    SCOPED_TRACE(round);
    Clear clear{.color = random.chance(0.8) ? opaque_black : Rgba8{9, 8, 7, 6}, .depth = 0.25F};
    if (random.chance(0.3)) clear.rect = random.rect();
    const Draw speck{.state = solid, .vertices = random.triangles({Shape::small, 2})};
    for (const Command& command : {Command(clear), Command(speck)}) {
      if (random.chance(0.3)) continue;
      all.add(command);
      part.add(command);
    }
    device->go_on(part.finish());
    const Frame so_far = all.finish();
    for (const Command& command : so_far.commands()) all.add(command);
    const Rendering expected = rendered(so_far);
    ASSERT_TRUE(same_pixels(expected.image, device->read(all.main_pass().color).color));
    ASSERT_EQ(expected.depth, device->read(all.main_pass().depth).depth);
  }
}

TEST(PackedFragments, OverlappingOnesBlendInOrder) {
  RandomDraws random(2, {6, 6});
  const Draw pile{.state = {.blend = blend::alpha},
                  .vertices = random.triangles({Shape::tiny, 600})};
  std::vector<Command> apart;
  for (std::size_t first = 0; first < pile.vertices.size(); first += 3) {
    apart.emplace_back(Draw{.state = pile.state, .vertices = pile.vertices.slice(first, 3)});
    apart.emplace_back(Clear{});
  }
  EXPECT_TRUE(same_pixels(drawn({6, 6}, apart), drawn({6, 6}, {pile})));
}

TEST(PreparedTexture, ALevelThatIsNotKeptReadsTheSame) {
  const TextureRef texture = Texture::create(RandomDraws(3, size).noise({13, 6}));
  std::vector<const Image*> levels;
  for (const Image& each : texture->levels()) levels.push_back(&each);
  const software::Border border{.across = true, .down = false, .color = {1, 2, 3, 4}};
  software::PreparedTexture whole(levels, border, 1 << 20);
  software::PreparedTexture small(levels, border, 600);
  EXPECT_LE(small.bytes(), 600U);
  EXPECT_EQ(small.pairs(0), nullptr);
  EXPECT_NE(small.pairs(1), nullptr);
  const software::TexelPair* level = whole.pairs(0) + whole.last_index(1) + 2;
  for (int y = 0; y <= 6; ++y) {
    for (int x = 0; x <= 13; ++x) {
      const int index = y * 15 + x;
      ASSERT_THAT(small.footprint(0, x, y), testing::ElementsAre(level[index], level[index + 1]));
    }
  }
}

TEST(TextureCache, ANewTextureAtAnOldAddressIsPreparedAfresh) {
  const auto device = make_software_device({.threads = 1});
  for (int level = 0; level < 20; ++level) {
    const Rgba8 color{static_cast<std::uint8_t>(level), 0, 0, 255};
    const Frame frame = frame_of({4, 4}, {backdrop(Image({4, 4}, color))});
    ASSERT_EQ(device->render(frame).image.at(1, 1), color);
  }
}

TEST(Exactly, TheWidestTextureIsReproduced) {
  for (const Size texels : {Size{max_side, 2}, Size{3, max_side}, Size{max_side - 1, 3}}) {
    const Image picture = RandomDraws(4, texels).noise(texels);
    EXPECT_TRUE(same_pixels(picture, drawn(texels, {backdrop(picture)})));
  }
}

}  // namespace touchstone::shortcuts_test
