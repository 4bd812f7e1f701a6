// The clipper's own promises, which are finer than a pixel.
#include "scene/meshes/clipper.hpp"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "support/random_draws.hpp"

namespace touchstone::pipeline::clipper_test {

using Position = std::array<double, 3>;

TEST(Clipper, AnEdgeIsCutToTheSameBitsWhicheverWayItRuns) {
  RandomDraws random(1, {});
  Clipper clipper;
  clipper.add({{0.6, 0, 0.8}, -1});
  const auto cuts = [&](const std::array<Vec3, 3>& corners) {
    std::set<Position> points;
    for (const ClippedCorner& vertex : clipper.clip(corners)) {
      if (vertex.corner == ClippedCorner::made_by_cut) points.insert(vertex.position);
    }
    return points;
  };
  const auto corner = [&](double least_z, double greatest_z) {
    return Vec3{static_cast<float>(random.between(-1, 1)),
                static_cast<float>(random.between(-9, 9)),
                static_cast<float>(random.between(least_z, greatest_z))};
  };
  for (int i = 0; i < 100; ++i) {
    const std::array corners{corner(3, 9), corner(3, 9), corner(-9, 0)};
    ASSERT_EQ(cuts(corners).size(), 2U);
    ASSERT_EQ(cuts(corners), cuts({corners[2], corners[1], corners[0]}));
  }
}

// The order decides which corner of what is left comes first, and so how it is fanned.
TEST(Clipper, CutsByTheNearPlaneAndThenTheSides) {
  const Projection view(Camera{.near = 1}, {100, 100});
  const auto& bounds = view.bounds();
  Clipper in_order;
  in_order.add({{0, 0, 1}, -1});
  in_order.add({{1, 0, -bounds.left}});
  in_order.add({{-1, 0, bounds.right}});
  in_order.add({{0, 1, -bounds.top}});
  in_order.add({{0, -1, bounds.bottom}});
  Clipper clipper(view);
  const auto positions = [](std::span<const ClippedCorner> outline) {
    std::vector<Position> all;
    for (const ClippedCorner& vertex : outline) all.push_back(vertex.position);
    return all;
  };
  RandomDraws random(2, {});
  const auto any = [&] { return static_cast<float>(random.between(-4, 4)); };
  int drawn = 0;
  for (int i = 0; i < 300; ++i) {
    const std::array<Vec3, 3> corners{
        {{any(), any(), any()}, {any(), any(), any()}, {any(), any(), any()}}};
    drawn += clipper.clip(corners).empty() ? 0 : 1;
    ASSERT_EQ(positions(clipper.clip(corners)), positions(in_order.clip(corners)));
  }
  EXPECT_GT(drawn, 50);
}

}  // namespace touchstone::pipeline::clipper_test
