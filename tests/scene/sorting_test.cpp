// The sort of blended geometry, at each size at which it changes its method.
#include "scene/layers/sorting.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "scene/staging.hpp"

namespace touchstone::staging::sorting_test {

using pipeline::SortItem;

TEST(Sorting, IsStableAtEverySizeAndSpreadOfRanks) {
  ThreadPool pool(2);
  pipeline::Sorter sorter;
  std::mt19937 generator(1);
  for (const std::uint32_t count : {30'000U, 0U, 63U, 64U, 5000U}) {
    for (const int bits : {0, 1, 8, 9, 16, 17, 25, 32}) {
      std::vector<SortItem> expected;
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto spread = static_cast<std::uint32_t>(generator() % (std::uint64_t{1} << bits));
        expected.push_back({0x3FFFFF80 + spread, i, 0, 0});
      }
      std::ranges::copy(expected, sorter.start(count).begin());
      std::ranges::stable_sort(expected, {}, &SortItem::rank);
      EXPECT_TRUE(
          std::ranges::equal(expected, sorter.sort(pool), {}, &SortItem::source, &SortItem::source))
          << count << " items of " << bits << " bits";
    }
  }
}

TEST(Sorting, ManySpritesOfTwoSetsAreDrawnFromFarToNear) {
  constexpr int count = 30'000;
  Scene scene = classic_scene();
  std::array sets{SpriteSet{.name = "far"}, SpriteSet{.name = "near"}};
  for (int i = 0; i < count; ++i) {
    const int place = i * 7919 % count;
    sets.at(place < count / 3 ? 1 : 0)
        .sprites.push_back({.offset = {0, 0, static_cast<float>(200 + place)},
                            .half_size = {100, 100},
                            .top_left = {static_cast<float>(place), 0}});
  }
  for (const SpriteSet& set : sets) scene.add(set);
  const Drawn drawn = draw(scene, classic_size, 2);
  EXPECT_EQ(drawn.names(), "far near");
  const std::vector<Vertex> corners = drawn.corners();
  ASSERT_EQ(corners.size(), 6 * count);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(corners[6 * i].u, count - 1 - i);
}

}  // namespace touchstone::staging::sorting_test
