// Lines and points: the diamond-exit rule, widths and sizes.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/line_pixels.hpp"
#include "software/drawing.hpp"

namespace touchstone::lines_test {

using Pixels = std::set<std::pair<int, int>>;

Draw lines(std::vector<Vertex> ends, State state = {}) {
  return {.primitive = Primitive::lines, .state = std::move(state), .vertices = std::move(ends)};
}

Pixels lit(const Image& image) {
  Pixels pixels;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.at(x, y) != opaque_black) pixels.emplace(x, y);
    }
  }
  return pixels;
}

// The rule as it is worded: nudge the line, and see which diamonds it meets and does not end in.
Pixels by_definition(const Vertex& from, const Vertex& to, Size size) {
  const long double x0 = from.x - 1e-5L;
  const long double y0 = from.y - 1e-10L;
  const long double dx = to.x - from.x;
  const long double dy = to.y - from.y;
  Pixels pixels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto distance = [&](long double t) {
        t = std::clamp(t, 0.0L, 1.0L);
        return std::abs(x0 + t * dx - x) + std::abs(y0 + t * dy - y);
      };
      // It is least at an end, or where the line is level with the center in x or y.
      const long double least = std::min({distance(0), distance(dx != 0 ? (x - x0) / dx : 0),
                                          distance(dy != 0 ? (y - y0) / dy : 0)});
      if (least < 0.5L && distance(1) >= 0.5L) pixels.emplace(x, y);
    }
  }
  return pixels;
}

TEST(Lines, LightThePixelsWhoseDiamondsTheyLeave) {
  const Size size{12, 12};
  RandomDraws random(5, size);
  const auto device = make_software_device({.threads = 1});
  std::size_t total = 0;
  for (int i = 0; i < 3000; ++i) {
    // Coarse grids put ends on the diamonds' sides and corners.
    const int steps = 1 << random.below(5);
    const auto place = [&] {
      return static_cast<float>(random.below(16 * steps)) / static_cast<float>(steps) - 2;
    };
    const Vertex from{.x = place(), .y = place()};
    const Vertex to{.x = place(), .y = place()};
    const Pixels expected = by_definition(from, to, size);
    total += expected.size();
    ASSERT_EQ(lit(device->render(frame_of(size, {lines({from, to})})).image), expected)
        << from.x << ", " << from.y << " to " << to.x << ", " << to.y;
  }
  EXPECT_GT(total, 10'000);
}

TEST(Lines, AClosedBoxLightsEachCornerOnce) {
  std::vector<Vertex> ends;
  for (const auto& [x, y] :
       {std::pair(1.F, 1.F), {4, 1}, {4, 1}, {4, 4}, {4, 4}, {1, 4}, {1, 4}, {1, 1}}) {
    ends.push_back({.x = x, .y = y, .color = 0xFF404040});
  }
  const Image image = drawn({6, 6}, {lines(ends, {.blend = blend::add})});
  EXPECT_EQ(lit(image).size(), 12);
  for (const auto& [x, y] : lit(image)) EXPECT_EQ(image.at(x, y).r, 64) << x << ", " << y;
}

TEST(Lines, CrossTilesAndComeFromFarAwayWithoutAGap) {
  const Size size{700, 300};
  RandomDraws random(9, size);
  for (int i = 0; i < 60; ++i) {
    std::vector<Vertex> ends = random.triangles({.shape = i % 2 == 0 ? Shape::far : Shape::large});
    ends = {{.x = ends[0].x, .y = ends[0].y}, {.x = ends[1].x, .y = ends[1].y}};
    const int width = 1 + i % 3 * (1 + random.below(90));
    const Draw draw = lines(ends, {.line_width = static_cast<float>(width)});
    const LinePixels line = line_pixels(draw, 0);
    const Box own = line.turned(clip_box(size));
    Image expected(size, opaque_black);
    for (int column = std::max(line.first(), 0); column < std::min(line.end(), own.right);
         ++column) {
      const int first = line.row(column);
      for (int row = std::max(first, 0); row < std::min(first + width, own.bottom); ++row) {
        (line.steep() ? expected.at(row, column) : expected.at(column, row)) = opaque_white;
      }
    }
    EXPECT_TRUE(same_pixels(expected, drawn(size, {draw}))) << i;
  }
}

TEST(Lines, AWideOneHasThatManyPixelsInEachColumn) {
  const Image image =
      drawn({8, 8}, {lines({{.x = 1, .y = 3}, {.x = 4, .y = 3}}, {.line_width = 2.6F})});
  EXPECT_EQ(lit(image),
            (Pixels{{1, 2}, {1, 3}, {1, 4}, {2, 2}, {2, 3}, {2, 4}, {3, 2}, {3, 3}, {3, 4}}));
}

TEST(Lines, ValuesFollowTheMajorAxisAndStopAtTheEnds) {
  const Vertex from{.x = 0.25F, .y = 1, .z = 0.25F, .color = 0xFF000000};
  const Vertex to{.x = 4.25F, .y = 2, .z = 0.75F, .color = 0xFFA00000};
  const Rendering result =
      rendered(frame_of({6, 5}, {lines({from, to}, {.depth_write = true, .line_width = 3})}));
  for (const int y : {0, 1, 2}) {
    EXPECT_EQ(result.depth.at(0, y), 0.25F);
    EXPECT_EQ(result.image.at(1, y).r, 30);
    EXPECT_EQ(result.depth.at(1, y), 0.34375F);
  }
}

TEST(Lines, TieInDepthWithThemselvesReversed) {
  const Vertex a{.x = 1.3F, .y = 40.6F, .z = 0.123F, .color = 0xFF010000};
  const Vertex b{.x = 58.8F, .y = 3.1F, .z = 0.877F, .color = 0xFF010000};
  const Image image =
      drawn({64, 48}, {lines({a, b}, {.depth_write = true}),
                       lines({b, a}, {.depth_test = Compare::equal, .blend = blend::add})});
  EXPECT_GE(std::ranges::count(image.pixels(), Rgba8{2, 0, 0, 255}), 56);
}

TEST(Points, AreSquaresOfTheirSize) {
  for (const int side : {1, 2, 5, 150}) {
    const Draw point{.primitive = Primitive::points,
                     .state = {.blend = blend::add, .point_size = static_cast<float>(side)},
                     .vertices = {{.x = 100.25F, .y = 90, .color = 0xFF010101}}};
    const Image image = drawn({200, 200}, {point});
    EXPECT_EQ(std::ranges::count(image.pixels(), Rgba8{1, 1, 1, 255}), side * side);
    EXPECT_EQ(*lit(image).begin(), std::pair(100 - (side - 1) / 2, 90 - side / 2));
  }
}

}  // namespace touchstone::lines_test
