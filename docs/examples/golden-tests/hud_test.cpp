// Golden tests of pictures that a program makes itself.
#include <touchstone/gtest.hpp>

namespace {

// Stands for your renderer: anything that fills an Image will do.
touchstone::Image draw_health_bar(int percent) {
  touchstone::Image bar({100, 8}, touchstone::opaque_black);
  for (int y = 1; y < bar.height() - 1; ++y) {
    for (int x = 0; x < percent; ++x) bar.at(x, y) = {64, 200, 64, 255};
  }
  return bar;
}

TEST(Hud, HealthBarAtThreeQuarters) {
  EXPECT_THAT(draw_health_bar(75), touchstone::MatchesGolden("hud/health"));
}

}  // namespace
