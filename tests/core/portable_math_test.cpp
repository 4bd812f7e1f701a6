// The portable functions against the C library's.
#include "core/portable_math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace touchstone::portable_math_test {

TEST(PortableMath, TrigonometryMatchesLibm) {
  for (int i = -2000; i <= 2000; ++i) {
    const double x = i * std::abs(i) * 0.00137;
    ASSERT_NEAR(portable::sin_cos(x).sin, std::sin(x), 1e-15) << x;
    ASSERT_NEAR(portable::cos(x), std::cos(x), 1e-15) << x;
  }
}

TEST(PortableMath, RightAnglesAreExact) {
  EXPECT_EQ(portable::sin_cos_degrees(90).sin, 1);
  EXPECT_EQ(portable::sin_cos_degrees(90).cos, 0);
  EXPECT_EQ(portable::sin_cos_degrees(-540).cos, -1);
  EXPECT_NEAR(portable::sin_cos_degrees(-150).sin, -0.5, 1e-15);
}

TEST(PortableMath, PowersMatchLibm) {
  for (int i = 1; i <= 2000; ++i) {
    const double x = i * 0.0137;
    ASSERT_NEAR(portable::exp2(x - 9), std::exp2(x - 9), 1e-15 * std::exp2(x - 9)) << x;
    ASSERT_NEAR(portable::log2(x), std::log2(x), 2e-15) << x;
    ASSERT_NEAR(portable::pow(x, 2.4), std::pow(x, 2.4), 1e-14 * std::pow(x, 2.4)) << x;
  }
  EXPECT_EQ(portable::log2(0.125), -3);
  EXPECT_EQ(portable::exp2(10), 1024);
  EXPECT_EQ(portable::pow(0, 1.01), 0);
  EXPECT_EQ(portable::pow(0, 0), 1);
  EXPECT_TRUE(std::isnan(portable::pow(-1, 0.5)));
}

TEST(PortableMath, SrgbCurvesUndoEachOther) {
  EXPECT_NEAR(portable::srgb_decode(0.5), 0.21404, 1e-5);
  EXPECT_NEAR(portable::srgb_encode(0.5), 0.73536, 1e-5);
  for (int level = 0; level < 256; ++level) {
    ASSERT_NEAR(portable::srgb_encode(portable::srgb_decode(level / 255.0)) * 255, level, 1e-9);
  }
}

}  // namespace touchstone::portable_math_test
