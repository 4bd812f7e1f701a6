// A pass must mean something: separate alternatives, narrow bounds, and limits on the unproven.
#include <gmock/gmock.h>

#include "bounds/alternatives.hpp"
#include "bounds/shots.hpp"
#include "support/files.hpp"
#include "touchstone/input.hpp"

namespace touchstone::proof_test {

using testing::HasSubstr;

constexpr Size size{100, 100};
constexpr Rgba8 magenta{255, 0, 255, 255};

Rgba8 gray(int level) {
  const auto byte = static_cast<std::uint8_t>(level);
  return {byte, byte, byte, 255};
}

bool allows(const Frame& frame, Rgba8 color) { return verify(frame, Image(size, color)).passed; }

TEST(Alternatives, NeverLoseAColor) {
  RandomDraws random(1, size);
  for (int round = 0; round < 300; ++round) {
    bounds::Alternatives set;
    std::vector<Rgba8> added;
    for (int i = 0; i <= round % 12; ++i) {
      added.push_back(round % 2 == 0 ? from_argb(random.bits()) : gray(random.below(40)));
      set.add({added.back(), added.back()});
    }
    for (const Rgba8 color : added)
      ASSERT_EQ(bounds::excess_of(color, set.nearest(color)), Rgba8{});
  }
}

TEST(Alternatives, JoinTheClosestTwoWhenTheyAreTooMany) {
  bounds::Alternatives set;
  for (const int level : {0, 100, 110, 200, 255}) set.add({gray(level), gray(level)});
  EXPECT_EQ(set.nearest(gray(105)), (PixelBounds{gray(100), gray(110)}));
  EXPECT_EQ(set.nearest(gray(240)), (PixelBounds{gray(255), gray(255)}));
  EXPECT_EQ(set.width(true), 10);
}

std::vector<Command> fighting_sheets() {
  const State state{.depth_test = Compare::greater, .depth_write = true};
  return {sheet(size, 0xFF000000, state, 0.5F), sheet(size, 0xFFFFFFFF, state, 0.500001F)};
}

TEST(Alternatives, EitherOfTwoFightingColorsPassesButNoneBetween) {
  const Frame frame = frame_of(size, fighting_sheets());
  EXPECT_TRUE(allows(frame, gray(0)));
  EXPECT_TRUE(allows(frame, gray(255)));
  EXPECT_FALSE(allows(frame, gray(128)));
  EXPECT_FALSE(allows(frame, magenta));
  EXPECT_EQ(nearest_bounds(frame, Image(size, gray(200))).low.at(5, 5).r, 254);
}

TEST(Alternatives, StayApartThroughLaterBlends) {
  std::vector<Command> commands = fighting_sheets();
  commands.emplace_back(sheet(size, 0x80646464, {.blend = blend::alpha}));
  const Frame frame = frame_of(size, commands);
  EXPECT_TRUE(allows(frame, gray(50)));
  EXPECT_TRUE(allows(frame, gray(177)));
  EXPECT_FALSE(allows(frame, gray(110)));
}

TEST(Alternatives, APointSampleOnABorderIsOneTexelOrTheOther) {
  Image texels({2, 1}, opaque_black);
  texels.at(1, 0) = opaque_white;
  const Draw draw = sheet(size, ~0U, {.texture = Texture::create(texels), .filter = Filter::point});
  const Frame frame = frame_of(size, {with_vertices(draw, [](Vertex& v) { v.u = 0.5F; })});
  EXPECT_TRUE(allows(frame, gray(0)));
  EXPECT_TRUE(allows(frame, gray(255)));
  EXPECT_FALSE(allows(frame, gray(128)));
}

// Its two levels are black and white, and a GPU may read either, or any mix if it is trilinear.
Draw between_levels(Rect place, Filter filter) {
  const TextureRef texture =
      Texture::from_levels({Image({2, 2}, opaque_black), Image({1, 1}, opaque_white)});
  const auto edge = [](int pixel) { return static_cast<float>(pixel) - 0.5F; };
  Draw draw = quad(edge(place.x), edge(place.y), edge(place.x + place.width),
                   edge(place.y + place.height), ~0U, {texture, filter});
  draw.name = "haze";
  return with_vertices(draw, [](Vertex& v) {
    v.u = 0.7F * v.x;
    v.v = 0;
  });
}

TEST(Alternatives, ABilinearSampleIsOfOneLevelOrTheOther) {
  const Frame frame = frame_of(size, {between_levels({0, 0, 100, 100}, Filter::bilinear)});
  EXPECT_TRUE(allows(frame, gray(0)));
  EXPECT_TRUE(allows(frame, gray(255)));
  EXPECT_FALSE(allows(frame, gray(128)));
}

Draw vague(Rect place) { return between_levels(place, Filter::trilinear); }

Verdict own_verdict(const std::vector<Command>& commands, const VerifyOptions& options = {}) {
  return verify(frame_of(size, commands), drawn(size, commands), options);
}

TEST(Unproven, OverATenthOfThePictureFails) {
  // Each is too small to fail by itself.
  std::vector<Command> rows;
  for (int y = 0; y < 20; ++y) rows.emplace_back(vague({0, y, 50, 1}));
  EXPECT_TRUE(own_verdict(rows).passed);
  rows.emplace_back(vague({0, 20, 50, 1}));
  const Verdict verdict = own_verdict(rows);
  EXPECT_FALSE(verdict.passed);
  EXPECT_EQ(verdict.outside, 0);
  EXPECT_DOUBLE_EQ(verdict.unproven, 0.105);
  EXPECT_THAT(describe(verdict), HasSubstr("too much of the picture is unproven"));
  EXPECT_TRUE(own_verdict(rows, {.max_unproven = 0.11}).passed);
}

TEST(Unproven, MostOfASizeableDrawFails) {
  const Verdict verdict = own_verdict({sheet(size, 0xFF203040), vague({60, 60, 20, 10})});
  EXPECT_FALSE(verdict.passed);
  EXPECT_THAT(describe(verdict),
              HasSubstr("unproven: draw 1 \"haze\", 200 of 200 pixels, which is"));
  EXPECT_THAT(to_json(verdict), HasSubstr("\"unproven\": 200, \"fails\": true"));
  EXPECT_FALSE(own_verdict({vague({60, 60, 20, 10})}, {.max_unproven = 0.05}).passed);
  EXPECT_TRUE(own_verdict({vague({60, 60, 20, 10})}, {.max_unproven = 0.2}).passed);
  EXPECT_TRUE(own_verdict({vague({60, 60, 9, 10})}).passed);
}

TEST(Unproven, ADrawCountsWhereItMayShow) {
  const Draw draw = vague({60, 60, 20, 10});
  EXPECT_TRUE(own_verdict({draw, quad(0, 0, 75.5F, 99)}).passed);
  const Verdict veiled = own_verdict({draw, sheet(size, 0x20FFFFFF, {.blend = blend::alpha})});
  EXPECT_FALSE(veiled.passed);
  EXPECT_EQ(veiled.unproven_draws.at(0).command, 0);
  EXPECT_EQ(veiled.unproven_draws.at(1).pixels, size.area());
}

TEST(Unproven, IgnoredPixelsCountInNoShare) {
  const std::vector<Command> commands{vague({0, 0, 100, 10})};
  EXPECT_TRUE(own_verdict(commands, {.ignore = {.rects = {{0, 0, 100, 10}}}}).passed);
  EXPECT_DOUBLE_EQ(own_verdict(commands, {.ignore = {.rects = {{0, 50, 100, 50}}}}).unproven, 0.2);
}

TEST(Unproven, AFileMaySayThatItIsOnPurpose) {
  const TemporaryFolder folder;
  capture({.frame = frame_of(size, {vague({0, 0, 100, 100})}), .unprovable = true},
          folder / "a.frame.json");
  const Input input = load_input(folder / "a.frame.json");
  EXPECT_FALSE(verify(input.frame, rendered(input.frame).image).passed);
  EXPECT_TRUE(verify(input.frame, rendered(input.frame).image, options_for(input)).passed);
  EXPECT_FALSE(verify(input.frame, Image(size, {255, 0, 0, 255}), options_for(input)).passed);
}

TEST(Proof, OpenGlMayUse16BitsUnlessAProfileIsChosen) {
  Input input{.frame = frame_of(size, {})};
  EXPECT_EQ(options_for(input).profile.mediump_bits, 32);
  input.from_opengl = true;
  EXPECT_EQ(options_for(input).profile.mediump_bits, 16);
  EXPECT_EQ(options_for(input, {.profile = {.name = "own"}}).profile.mediump_bits, 32);
}

// A checkered floor 200 wide, seen from 2 above it and cut only by a near plane 0.1 away. Two of
// its corners lie 100,000 pixels from the target.
Frame far_floor(Mips mips) {
  Image texels({64, 64});
  for (int i = 0; i < 64 * 64; ++i) texels.pixels()[i] = gray(i / 32 % 2 == i / 2048 ? 60 : 210);
  const auto corner = [](float x, float z) {
    return Vertex{
        .x = 50 + 100 * x / z, .y = 20 + 200 / z, .rhw = 1 / z, .u = x / 2 + z / 8, .v = z / 2};
  };
  return frame_of(size, {Draw{.primitive = Primitive::fan,
                              .state = {Texture::create(texels, mips), Filter::trilinear},
                              .vertices = {corner(-100, 0.1F), corner(100, 0.1F), corner(100, 100),
                                           corner(-100, 100)}}});
}

TEST(FarCorners, LeaveAFloorProvable) {
  const VerifyOptions options{{.subpixel_bits = 4}};
  const Frame frame = far_floor(Mips::box);
  const Verdict correct = verify(frame, rendered(frame).image, options);
  EXPECT_TRUE(correct.passed) << describe(correct);
  EXPECT_GT(verify(frame, rendered(far_floor(Mips::none)).image, options).outside, 300);
}

}  // namespace touchstone::proof_test
