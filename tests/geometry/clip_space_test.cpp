// Clip-space draws: conventions, the viewport, and clipping, against rays cast in double precision.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "software/drawing.hpp"

namespace touchstone::clip_space_test {

using testing::HasSubstr;

constexpr Size size{64, 48};

Draw placed(const ClipDraw& draw, const ClipSpace& space = {}) {
  return std::get<Draw>(FrameBuilder(size).draw(draw, space).finish().commands()[0]);
}

Vertex placed(const ClipVertex& vertex, const ClipSpace& space) {
  return placed({.primitive = Primitive::points, .vertices = {vertex}}, space).vertices[0];
}

TEST(ClipSpace, EachConventionHasItsOwnAxes) {
  const auto at = [](Convention convention, Viewport viewport = {10, 4, 40, 20}) {
    const Vertex vertex = placed({1, 1, 1, 2}, {convention, viewport, {0.25F, 0.75F}});
    return std::array{vertex.x, vertex.y, vertex.z, vertex.rhw};
  };
  EXPECT_EQ(at(Convention::opengl), (std::array{39.5F, 28.5F, 0.625F, 0.5F}));
  EXPECT_EQ(at(Convention::direct3d), (std::array{39.5F, 8.5F, 0.5F, 0.5F}));
  EXPECT_EQ(at(Convention::vulkan), (std::array{39.5F, 18.5F, 0.5F, 0.5F}));
  EXPECT_EQ(at(Convention::vulkan, {10, 24, 40, -20}), at(Convention::direct3d));
}

TEST(ClipSpace, NothingIsDrawnOutsideTheViewport) {
  const ClipDraw draw{.vertices = {{-9, -9}, {900, -9}, {-9, 900}}};
  const Image image = drawn(size, {placed(draw, {.viewport = Viewport{10, 4, 40, 20}})});
  EXPECT_EQ(std::ranges::count(image.pixels(), opaque_white), 800);
  EXPECT_EQ(image.at(10, 24), opaque_white);
  EXPECT_EQ(image.at(49, 43), opaque_white);
}

// What the ray through a pixel meets of a triangle, by Cramer's rule.
struct Hit {
  std::array<double, 3> weights;
  double margin;  // The least by which it is inside any edge or plane; negative if it misses.
  double depth;
};

Hit cast(const ClipDraw& draw, const ClipPlane& plane, double x, double y) {
  const std::array<double, 2> ray{(x + 0.5) * 2 / size.width - 1, 1 - (y + 0.5) * 2 / size.height};
  Hit hit{};
  for (std::size_t i = 0; i < 3; ++i) {
    const ClipVertex& a = draw.vertices[(i + 1) % 3];
    const ClipVertex& b = draw.vertices[(i + 2) % 3];
    hit.weights[i] =
        (a.x - ray[0] * a.w) * (b.y - ray[1] * b.w) - (a.y - ray[1] * a.w) * (b.x - ray[0] * b.w);
  }
  const double sum = hit.weights[0] + hit.weights[1] + hit.weights[2];
  std::array<double, 4> at{};
  for (std::size_t i = 0; i < 3; ++i) {
    const ClipVertex& vertex = draw.vertices[i];
    const double weight = hit.weights[i] /= sum;
    at = {at[0] + weight * vertex.x, at[1] + weight * vertex.y, at[2] + weight * vertex.z,
          at[3] + weight * vertex.w};
  }
  hit.margin =
      std::min({hit.weights[0], hit.weights[1], hit.weights[2], at[3] - std::abs(at[2]),
                plane[0] * at[0] + plane[1] * at[1] + plane[2] * at[2] + plane[3] * at[3]});
  hit.depth = (at[2] / at[3] + 1) / 2;
  return hit;
}

TEST(Clipping, LeavesWhatARayThroughEachPixelMeets) {
  RandomDraws random(2, size);
  const auto any = [&](double low, double high) {
    return static_cast<float>(random.between(low, high));
  };
  int judged = 0;
  for (int i = 0; i < 150; ++i) {
    const auto corner = [&](std::uint32_t color) {
      return ClipVertex{any(-4, 4), any(-4, 4), any(-3, 3), any(-1.5, 4), color};
    };
    const ClipDraw draw{.state = {.depth_write = true},
                        .vertices = {corner(0xFF0000FF), corner(0xFFFF00FF), corner(0xFF00FFFF)}};
    const ClipPlane plane{any(-1, 1), any(-1, 1), any(-1, 1), any(0, 1)};
    const Rendering result = rendered(frame_of(size, {placed(draw, {.clip_planes = {plane}})}));
    for (int pixel = 0; pixel < size.width * size.height; pixel += 7) {
      const int x = pixel % size.width;
      const int y = pixel / size.width;
      // Snapping moves the picture by up to a sixteenth of a pixel.
      const std::array hits{
          cast(draw, plane, x - 0.07, y - 0.07), cast(draw, plane, x + 0.07, y - 0.07),
          cast(draw, plane, x - 0.07, y + 0.07), cast(draw, plane, x + 0.07, y + 0.07)};
      const auto inside =
          std::ranges::count_if(hits, [](const Hit& hit) { return hit.margin > 0; });
      const Rgba8 color = result.image.at(x, y);
      ASSERT_TRUE(inside > 0 || color.b == 0) << i << " at " << x << ", " << y;
      if (inside < 4) continue;
      ++judged;
      const auto expect_among = [&](double value, double slack, auto of) {
        const auto [low, high] = std::minmax({of(hits[0]), of(hits[1]), of(hits[2]), of(hits[3])});
        EXPECT_TRUE(value >= low - slack && value <= high + slack) << i << " at " << x << ", " << y;
      };
      ASSERT_EQ(color.b, 255) << i << " at " << x << ", " << y;
      expect_among(color.r, 1.5, [](const Hit& hit) { return 255 * hit.weights[1]; });
      expect_among(result.depth.at(x, y), 1e-5, [](const Hit& hit) { return hit.depth; });
    }
  }
  EXPECT_GT(judged, 3000);
}

TEST(Clipping, AFloorThroughTheNearPlaneHasNoCrackOrOverlap) {
  std::vector<ClipVertex> fan{{0.1F, -1, 1.8F, 2, 0xFF010101}};
  for (int i = 0; i <= 40; ++i) {
    const auto across = static_cast<float>(500 * std::cos(i % 40 * std::numbers::pi / 20));
    const auto ahead = static_cast<float>(500 * std::sin(i % 40 * std::numbers::pi / 20));
    fan.push_back({across, -1, ahead - 0.2F, ahead, 0xFF010101});
  }
  const Image image = drawn(
      size,
      {placed({.primitive = Primitive::fan, .state = {.blend = blend::add}, .vertices = fan})});
  for (int y = 25; y < size.height; ++y) {
    EXPECT_EQ(std::ranges::count(image.row(y), Rgba8{1, 1, 1, 255}), size.width) << y;
  }
}

TEST(Clipping, ShortensLinesAndDropsPointsWhoseCentersAreOutside) {
  const Draw line = placed({.primitive = Primitive::lines,
                            .vertices = {{-1, 0, -3, 1, 0xFF000000}, {1, 0, 1, 1, 0xFF0000C8}}});
  const Vertex& cut = line.vertices[(*line.indices)[0]];
  EXPECT_EQ(cut.x, 31.5F);
  EXPECT_EQ(cut.color, 0xFF000064);
  EXPECT_EQ(line.marks[(*line.indices)[0]].clipped, 1);
  EXPECT_EQ(line.marks[(*line.indices)[1]].clipped, 0);
  const Draw points =
      placed({.primitive = Primitive::points, .vertices = {{1.01F}, {0, 0, 2}, {0, 0, 0, 0}, {}}});
  EXPECT_EQ(points.indices->size(), 1);
}

TEST(Clipping, APrimitiveThatIsNotFiniteIsDroppedAndCounted) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Draw draw = placed(
      {.primitive = Primitive::strip, .vertices = {{0, 0, 0, nan}, {-1, 1}, {1, 1}, {0, -1}}});
  const Rendering result = rendered(frame_of(size, {draw}));
  EXPECT_EQ(result.dropped, 1);
  EXPECT_EQ(result.image.at(32, 20), opaque_white);
}

TEST(ClipSpace, BadSettingsAreRefusedByName) {
  const auto error = [](const ClipSpace& space) {
    return error_of([&] { placed(ClipDraw{}, space); });
  };
  EXPECT_THAT(error({.viewport = Viewport{0, 0, -4, 4}}), HasSubstr("viewport"));
  EXPECT_THAT(error({.depth_range = {0, 2}}), HasSubstr("depth_range"));
  EXPECT_THAT(error({.clip_planes = std::vector<ClipPlane>(9)}), HasSubstr("at most 8"));
  EXPECT_THAT(error({.clip_planes = {{}, {INFINITY}}}), HasSubstr("clip_planes[1]"));
}

}  // namespace touchstone::clip_space_test
