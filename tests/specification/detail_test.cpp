// The device finds the nearest mip level without the logarithm that the pixel rules use. Random
// frames would never meet the few values of rho at which the two might differ.
#include <gtest/gtest.h>

#include <bit>

#include "software/kernels/mip_level-inl.hpp"
#include "specification/rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {
namespace {

// The floats from 4^level up to 4^(level + 1) at which the two differ.
std::vector<float> disagreements(int level) {
  constexpr int last_level = 14;
  std::vector<float> found;
  const int first = std::bit_cast<int>(1.0F) + level * (1 << 24);
  for (int bits = first; bits < first + (1 << 24); ++bits) {
    const auto rho2 = std::bit_cast<float>(bits);
    const int d = std::clamp(specification::detail(rho2, Filter::bilinear), 0, last_level * 32768);
    const int nearest = hn::GetLane(nearest_level(rough_log_rho(splat(rho2), last_level)));
    if (nearest != (d + 16384) >> 15) found.push_back(rho2);
  }
  return found;
}

}  // namespace
}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// The levels between have the same fractions as these.
TEST(Specification, TheNearestLevelIsTheDetailsForEveryRho) {
  for (const int level : {-1, 0, 13, 14}) {
    EXPECT_EQ(touchstone::software::HWY_NAMESPACE::disagreements(level), std::vector<float>())
        << "level " << level;
  }
}
