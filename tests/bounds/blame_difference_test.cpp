// Which draw is named when a picture differs from its golden.
#include <gmock/gmock.h>

#include "bounds/shots.hpp"
#include "support/files.hpp"
#include "touchstone/explain.hpp"
#include "touchstone/input.hpp"

namespace touchstone::blame_difference_test {

constexpr Size size{32, 32};

BlamedSample blamed(const std::vector<Command>& before, const std::vector<Command>& after,
                    int supersample, int x, int y) {
  const auto picture = [&](const auto& commands) {
    return finish_image(drawn(size, commands), {supersample});
  };
  return blame_difference(frame_of(size, after), picture(before), picture(after), x, y);
}

TEST(BlameDifference, FindsAThinDrawInAnySampleWhetherItIsFirstOrLast) {
  const State tested{.depth_test = Compare::greater_equal, .depth_write = true};
  const Draw sky = sheet(size, 0xFF203040, tested);
  for (int column = 8; column < 12; ++column) {
    const auto wire = [&](std::uint32_t color) {
      const auto x = static_cast<float>(column);
      return quad(x - 0.4F, -1, x + 0.4F, 33, color, tested, 0.5F);
    };
    const BlamedSample last = blamed({sky, wire(0xFFFF0000)}, {sky, wire(0xFF00FF00)}, 4, 2, 3);
    EXPECT_EQ(last.command, 1);
    EXPECT_EQ(last.x, column);
    EXPECT_EQ(blamed({wire(0xFFFF0000), sky}, {wire(0xFF00FF00), sky}, 4, 2, 3).command, 0);
  }
}

TEST(BlameDifference, PassesOverADrawThatWritesOtherChannels) {
  const Draw alpha_only = sheet(size, 0, {.color_mask = {false, false, false, true}});
  EXPECT_EQ(
      blamed({sheet(size, 0xFFC80000), alpha_only}, {sheet(size, 0xFFFF0000), alpha_only}, 1, 5, 5)
          .command,
      0);
  EXPECT_EQ(blamed({sheet(size, 0xFFC80000)}, {}, 2, 5, 5).command, std::nullopt);
}

TEST(BlameDifference, RefusesPicturesOfAnotherFrame) {
  const Image picture({10, 10});
  EXPECT_THAT(error_of([&] { blame_difference(frame_of(size, {}), picture, picture, 0, 0); }),
              testing::HasSubstr("32x32"));
}

}  // namespace touchstone::blame_difference_test
