// Bounds through programs, and through targets of every format and number of samples.
#include <gmock/gmock.h>

#include <set>

#include "bounds/plan.hpp"
#include "bounds/same_bounds.hpp"
#include "bounds/shaded.hpp"
#include "support/random_program_frames.hpp"
#include "touchstone/explain.hpp"

namespace touchstone::programs_test {

using enum TexelFormat;
using testing::ElementsAre;

constexpr Size size{40, 24};
constexpr std::uint32_t white = 0xFFFFFFFF;

// What the device has left in a target: the words of each texel.
std::vector<std::uint32_t> words_in(Device& device, const TextureRef& target) {
  const TargetContents held = device.read(target);
  std::vector<std::uint32_t> words(held.texels.words.begin(), held.texels.words.end());
  for (const Rgba8 pixel : held.color.pixels())
    words.push_back(std::bit_cast<std::uint32_t>(pixel));
  for (const float depth : held.depth.pixels())
    words.push_back(std::bit_cast<std::uint32_t>(depth));
  return words;
}

// The target fits one tile. Adds the share of its texels that are narrow to `narrow`.
testing::AssertionResult holds_target(const Frame& frame, const TextureRef& target, Device& device,
                                      const Profile& profile, double& narrow) {
  ThreadPool pool(1);
  const bounds::Plan plan(frame, profile, pool, {.shown = target});
  const auto tile = std::make_unique<bounds::Tile>();
  tile->place(plan.tile_box(0));
  plan.work_out(*tile, FillRule::top_left);
  const std::vector<std::uint32_t> words = words_in(device, target);
  const TexelFormat format = target->format();
  const int width = target->size().width;
  for (int i = 0; i < static_cast<int>(target->size().area()); ++i) {
    const bounds::ValueRange range(
        format, plan.passes().back().texel_at(plan.gpu(), *tile, *target,
                                              bounds::slot_of(i % width, i / width)));
    bounds::FourWords texel{};
    std::copy_n(&words[i * texel_words(format)], texel_words(format), texel.begin());
    const std::array found = bounds::ValueRange(format, {texel, texel}).low;
    for (int c = 0; c < 4; ++c) {
      const bool may_be_nan = range.low[c] <= 0 && std::isinf(range.high[c]);
      if (std::isnan(found[c]) ? may_be_nan : range.low[c] <= found[c] && found[c] <= range.high[c])
        continue;
      return testing::AssertionFailure()
             << name_of(format) << " x" << target->samples() << " at (" << i % width << ", "
             << i / width << "), channel " << c << ": " << found[c] << " is outside "
             << range.low[c] << ".." << range.high[c];
    }
    narrow +=
        range.width() <= (is_integer(format) ? 100 : 0.1) ? 1.0 / width / target->size().height : 0;
  }
  return testing::AssertionSuccess();
}

using BoundsOfPrograms = WithCompiler;

TEST_F(BoundsOfPrograms, HoldWhatTheReferenceLeavesInEveryTarget) {
  double narrow = 0;
  int targets = 0;
  for (int seed = 800; seed < 1100; ++seed) {
    const Frame frame = random_program_frame(seed, {17 + seed % 48, 11 + seed % 29});
    const Profile profile = seed % 2 == 0 ? snapped_profile() : Profile{.subpixel_bits = 4};
    const auto device = make_software_device({.threads = 1});
    device->go_on(frame);
    std::set<TextureRef> seen;
    for (const FramePass& each : frame.passes()) {
      for_each_target(each.pass, [&](const TextureRef& target) {
        if (!seen.insert(target).second) return;
        EXPECT_TRUE(holds_target(frame, target, *device, profile, narrow)) << "seed " << seed;
        ++targets;
      });
    }
  }
  EXPECT_GT(narrow / targets, 0.85);
}

TEST_F(BoundsOfPrograms, HoldTheReferencesOwnPicture) {
  for (int seed = 1000; seed < 1040; ++seed) {
    const Frame frame = random_program_frame(seed, {130 + seed % 7, 65 + seed % 5});
    const Profile profile = seed % 2 == 0 ? snapped_profile() : Profile{.subpixel_bits = 4};
    EXPECT_TRUE(within_bounds(frame, rendered(frame).image, profile)) << "seed " << seed;
  }
}

TEST_F(BoundsOfPrograms, AreTheSameOnEverySimdTargetAndThreadCountAndInAnExplanation) {
  for (int seed = 0; seed < 24; ++seed) {
    const Frame frame = random_program_frame(seed, {80, 24});
    const Profile profile{.fill_rule = FillRule::top_left};
    const Bounds expected = compute_bounds(frame, profile, 3);
    EXPECT_EQ(explain(frame, seed, 9, profile).bounds,
              (PixelBounds{expected.low.at(seed, 9), expected.high.at(seed, 9)}))
        << "seed " << seed;
    ASSERT_TRUE(same_bounds_on_one_thread(expected, frame)) << "seed " << seed;
  }
}

using Reds = std::pair<double, double>;

// Of the red that the commands leave at a pixel of a target.
Reds reds(TexelFormat format, const std::vector<Command>& commands, int samples = 1, int x = 9) {
  const TextureRef target = Texture::target(size, format, samples);
  FrameBuilder builder(size);
  builder.begin_pass({.color = target});
  for (const Command& command : commands) builder.add(command);
  const Explanation explanation = explain(builder.finish(), x, 5, snapped_profile(), target);
  if (format == rgba8) return {explanation.bounds.low.r, explanation.bounds.high.r};
  const OutputBounds& values = explanation.steps.back().value_bounds.value();
  return {values.low[0], values.high[0]};
}

Draw constant(const std::string& value, const State& state = {}) {
  return shaded(sheet(size, white, state), program_of("result = vec4(" + value + ");"));
}

TEST_F(BoundsOfPrograms, AllowEachFormatsRoundingAndNoMore) {
  EXPECT_EQ(reds(rgba8, {constant("100.3 / 255")}), Reds(100, 100));
  EXPECT_EQ(reds(rgba8, {constant("100.45 / 255")}), Reds(100, 101));
  EXPECT_EQ(reds(rgba8, {constant("7")}), Reds(255, 255));
  EXPECT_EQ(reds(rgb565, {constant("10.0 / 31")}), Reds(10.F / 31, 10.F / 31));
  // To the nearest, or toward zero.
  EXPECT_EQ(reds(rg11b10f, {constant("3.03")}), Reds(3, 3 + 1.0 / 32));
  EXPECT_EQ(reds(rg11b10f, {constant("3.01")}), Reds(3, 3));
  EXPECT_EQ(reds(rgba16f, {constant("-3.0019")}), Reds(-3 - 1.0 / 512, -3));
  EXPECT_EQ(reds(rgba32f, {constant("1234.5")}), Reds(1234.5, 1234.5));
  const auto [low, high] = reds(srgba8, {constant("0.5")});  // The byte is 187.5.
  EXPECT_TRUE(low > 0.49 && low < 0.5 && high > 0.5 && high < 0.51) << low << ".." << high;
}

TEST_F(BoundsOfPrograms, FloatsBlendPastWhiteAndBlackAddsNothing) {
  std::vector<Command> commands(3, constant("0.75", {.blend = blend::add}));
  const Reds sum = reds(rgba16f, commands);
  EXPECT_TRUE(sum.first <= 2.25 && sum.first > 2.24 && sum.second >= 2.25 && sum.second < 2.26);
  commands.insert(commands.end(), 20, constant("0", {.blend = blend::add}));
  EXPECT_EQ(reds(rgba16f, commands), sum);
}

TEST_F(BoundsOfPrograms, AResolveCountsTheSamplesThatAreCovered) {
  // It ends just right of pixel 9's center, and so holds half of its samples.
  const Draw left = quad(-0.5F, -0.5F, 9, 23.5F, 0xFFC80000);
  for (const int samples : {2, 4, 8}) {
    const auto [low, high] = reds(rgba8, {left}, samples);
    EXPECT_TRUE(low >= 98 && low <= 100 && high >= 100 && high <= 102) << low << ".." << high;
    EXPECT_EQ(reds(rgba8, {left}, samples, 8), Reds(200, 200));
  }
  EXPECT_THAT(reds(rgba16f, {constant("1", {.sample_mask = 0b0100})}, 4).first,
              testing::DoubleNear(0.25, 0.002));
  EXPECT_EQ(reds(rgba8, {constant("1, 0, 0, 0.5", {.alpha_to_coverage = true})}, 4), Reds(0, 255));
  EXPECT_EQ(reds(rgba8, {constant("1, 0, 0, 0", {.alpha_to_coverage = true})}, 4), Reds(0, 0));
}

TEST_F(BoundsOfPrograms, ASecondOutputWeighsTheBlend) {
  const State state{.blend = {BlendFactor::source_color, BlendFactor::inverse_source_alpha,
                              BlendEquation::add, true, true}};
  const Draw draw = shaded(sheet(size, white, state),
                           program_of("result = vec4(0.8); weight = vec4(0.25, 0, 0, 0.5);",
                                      "layout(location = 0, index = 1) out vec4 weight;"));
  const std::vector<Command> commands{Clear{.color = Rgba8{102, 0, 0, 255}}, draw};
  const auto [low, high] = reds(rgba8, commands);  // 0.8 * 0.25 + 0.4 * 0.5.
  EXPECT_TRUE(low >= 100 && low <= 102 && high >= 102 && high <= 104) << low << ".." << high;
  EXPECT_NEAR(reds(rgba32f, commands).second, 0.4, 1e-6);
}

TEST_F(BoundsOfPrograms, EachTargetHasItsOwnMaskAndBlending) {
  const RenderPass pass{.color = Texture::target(size, rgba8),
                        .more_colors = {Texture::target(size, rgba8)}};
  const Draw draw =
      shaded(sheet(size, white, {.blend = blend::add, .targets = {.g = 1, .blend = 1}}),
             program_of("result = other = vec4(0.2);", "layout(location = 1) out vec4 other;"));
  FrameBuilder builder(size);
  const Frame frame =
      builder.begin_pass(pass).clear({.color = Rgba8{10, 20, 30, 255}}).draw(draw).finish();
  const Rgba8 first = explain(frame, 9, 5, {}, pass.color).bounds.low;
  EXPECT_TRUE(first.r >= 60 && first.g >= 70);
  EXPECT_EQ(explain(frame, 9, 5, {}, pass.more_colors[0]).bounds.high, (Rgba8{51, 20, 51, 255}));
}

TEST(UndefinedContents, MayBeAnythingUntilTheyAreDrawnOver) {
  const Clear fresh{.color = opaque_black, .depth = 0.F, .undefined = true};
  const Frame frame = frame_of(size, {fresh, quad(-0.5F, -0.5F, 19.5F, 23.5F, 0xFFC80000)});
  Image shot = rendered(frame).image;
  shot.at(30, 5) = {1, 200, 77, 9};
  const Verdict verdict = verify(frame, shot);
  EXPECT_EQ(verdict.outside, 0);
  EXPECT_EQ(verdict.unproven, 0.5);
  EXPECT_EQ(verdict.unproven_causes.at(0).doubt, Doubt::undefined_contents);
  const Draw tested = sheet(size, white, {.depth_test = Compare::greater}, 0.5F);
  EXPECT_EQ(explain(frame_of(size, {fresh, Clear{.color = opaque_black}, tested}), 9, 5)
                .alternatives.size(),
            2);
}

std::vector<int> alternatives_of_red(const Frame& frame, int x) {
  std::vector<int> lows;
  for (const PixelBounds& range : explain(frame, x, 5, snapped_profile()).alternatives) {
    lows.push_back(range.low.r);
  }
  return lows;
}

// Pixel 9 is at u = 9.5 / 40.
TEST_F(BoundsOfPrograms, ADiscardInDoubtLeavesBothColorsAndNothingBetween) {
  const Frame frame = frame_of(
      size,
      {shaded(sheet(size, white), program_of("if (uv.x < 0.2375) discard; result = color;"))});
  EXPECT_THAT(alternatives_of_red(frame, 8), ElementsAre(0));
  EXPECT_THAT(alternatives_of_red(frame, 9), ElementsAre(0, 255));
  EXPECT_THAT(alternatives_of_red(frame, 10), ElementsAre(255));
}

TEST_F(BoundsOfPrograms, AProgramsOwnDepthIsTested) {
  const Frame frame = frame_of(
      size,
      {Clear{.depth = 0.2375F}, shaded(sheet(size, white, {.depth_test = Compare::greater}, 1),
                                       program_of("gl_FragDepth = uv.x; result = color;"))});
  EXPECT_THAT(alternatives_of_red(frame, 8), ElementsAre(0));
  EXPECT_THAT(alternatives_of_red(frame, 9), ElementsAre(0, 255));
  EXPECT_THAT(alternatives_of_red(frame, 10), ElementsAre(255));
}

TEST_F(BoundsOfPrograms, AVertexStagesErrorCountsUnlessTheGpuIsGivenItsResults) {
  Draw draw = shaded(sheet(size, white), program_of("result = color;"));
  const std::size_t count = draw.vertices.size() * varying_count(*draw.program.program());
  draw.varyings = std::vector<float>(count, 0.4F);
  draw.varying_errors = std::vector<float>(count, 0.04F);
  const Frame frame = frame_of(size, {draw});
  EXPECT_EQ(explain(frame, 9, 5).bounds.low.r, 92);
  EXPECT_EQ(explain(frame, 9, 5).bounds.high.r, 112);
  EXPECT_EQ(explain(frame, 9, 5, snapped_profile()).bounds.low.r, 102);
}

TEST_F(BoundsOfPrograms, ADerivativeIsNarrowThoughTheCornersMayMove) {
  const Frame frame =
      frame_of(size, {shaded(sheet(size, white), program_of("result = vec4(16 * dFdx(uv.x));"))});
  const PixelBounds bounds = explain(frame, 9, 5).bounds;
  EXPECT_TRUE(bounds.low.r >= 101 && bounds.high.r <= 103) << describe(explain(frame, 9, 5));
}

// OpenGL counts rows from the bottom, so at an odd height its quads start in our odd rows.
TEST_F(BoundsOfPrograms, QuadsMayStartAtTheBottom) {
  const Draw draw =
      shaded(sheet({8, 7}, white),
             program_of("result = vec4(dFdy(gl_FragCoord.y * gl_FragCoord.y) / 255);"));
  const auto red_by = [&](FillRule rule) {
    return explain(frame_of({8, 7}, {draw}), 3, 2, {.fill_rule = rule}).bounds.high.r;
  };
  EXPECT_EQ(red_by(FillRule::top_left), 6);     // 3.5^2 - 2.5^2.
  EXPECT_EQ(red_by(FillRule::bottom_left), 4);  // 2.5^2 - 1.5^2.
}

}  // namespace touchstone::programs_test
