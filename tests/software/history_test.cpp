// What a pixel's history says, and what it keeps of very many fragments.
#include <gmock/gmock.h>

#include "software/drawing.hpp"
#include "touchstone/history.hpp"

namespace touchstone::history_test {

constexpr Size size{2, 2};

std::vector<std::size_t> commands_of(const PixelHistory& history) {
  std::vector<std::size_t> commands;
  commands.reserve(history.steps.size());
  for (const PixelStep& step : history.steps) commands.push_back(step.command);
  return commands;
}

TEST(PixelHistory, SaysWhichTestRejectedEachFragment) {
  constexpr Size target{8, 8};
  constexpr Rgba8 texel{10, 20, 30, 40};
  const State textured{.texture = Texture::create(Image({16, 16}, texel)), .depth_write = true};
  const State both_fail{.depth_test = Compare::never, .alpha_test = AlphaTest{}};
  const Frame frame =
      frame_of(target, {Clear{.depth = 0.25F}, sheet(target, 0xFFFFFFFF, textured, 0.5F),
                        sheet(target, 0x00FFFFFF, both_fail), quad(0, 0, 1, 1),
                        sheet(target, 0xFFFFFFFF, both_fail)});
  const std::vector<PixelStep> steps = pixel_history(frame, 1, 6).steps;
  ASSERT_EQ(steps.size(), 4);
  EXPECT_EQ(steps[0].outcome, Outcome::cleared);
  EXPECT_EQ(steps[1].outcome, Outcome::written);
  EXPECT_EQ(steps[1].primitive, 1);
  EXPECT_EQ(steps[1].depth, 0.5F);
  EXPECT_EQ(steps[1].stored_depth, 0.25F);
  const TexelRead read = steps[1].texture.value_or(TexelRead{});
  EXPECT_NEAR(read.u, 1.5 / 8, 1e-4);
  EXPECT_NEAR(read.v, 6.5 / 8, 1e-4);
  EXPECT_EQ(read.level, 1);
  EXPECT_EQ(read.texel, texel);
  EXPECT_EQ(steps[2].outcome, Outcome::failed_alpha_test);
  EXPECT_EQ(steps[3].outcome, Outcome::failed_depth_test);
  EXPECT_EQ(steps[3].command, 4);
  EXPECT_THROW(pixel_history(frame, 8, 0), Error);
}

TEST(PixelHistory, IsWholeUpToItsCap) {
  std::vector<Command> commands(max_history_steps, sheet(size, 0xFFFFFFFF));
  EXPECT_EQ(pixel_history(frame_of(size, commands), 0, 0).steps.size(), max_history_steps);
  commands.push_back(commands.back());
  EXPECT_GT(pixel_history(frame_of(size, commands), 0, 0).left_out, 0);
}

TEST(PixelHistory, KeepsWhatMadeThePixelAndCountsTheRest) {
  std::vector<Command> commands(6000, sheet(size, 0xFFFFFFFF, {.depth_test = Compare::never}));
  commands[500] = sheet(size, 0xFF102030);
  commands[700] = sheet(size, 0xFF102030, {.depth_write = true}, 0.5F);
  for (std::uint32_t i = 1000; i < 4000; ++i) {
    commands[i] = sheet(size, i << 24U,
                        {.depth_test = Compare::always, .color_mask = {false, false, false, true}});
  }
  const Frame frame = frame_of(size, commands);
  const PixelHistory history = pixel_history(frame, 0, 0);
  EXPECT_LE(history.steps.size(), max_history_steps);
  EXPECT_EQ(history.steps.size() + history.left_out, commands.size());
  EXPECT_THAT(commands_of(history), testing::IsSupersetOf({0U, 500U, 700U, 3999U, 5999U}));
  std::size_t next = 0;
  for (const PixelStep& step : history.steps) {
    ASSERT_EQ(next + step.left_out_before, step.command);
    next = step.command + 1;
  }
  EXPECT_EQ(history.color, rendered(frame).image.at(0, 0));
  EXPECT_EQ(history.depth, 0.5F);
}

}  // namespace touchstone::history_test
