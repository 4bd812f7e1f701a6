// Primitives to snapped triangles, and their edge functions.
#include "core/triangles.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/edges.hpp"
#include "core/line_pixels.hpp"
#include "support/model.hpp"
#include "support/random_draws.hpp"

namespace touchstone::triangles_test {

Draw triangle_from(const Vertex& first) { return {.vertices = {first, {.x = 9}, {.y = 9}}}; }

Corner first_corner(const Vertex& vertex, int subpixel_bits = reference_subpixel_bits) {
  return assemble(triangle_from(vertex), 0, subpixel_bits).triangles[0][0];
}

TEST(Assemble, SnapsWithTiesToEvenAtAnyPrecision) {
  EXPECT_EQ(first_corner({.x = 0.5F / 16}).x, 0);
  EXPECT_EQ(first_corner({.x = 1.5F / 16}).x, 2);
  EXPECT_EQ(first_corner({.y = -2.5F / 16}).y, -2);
  EXPECT_EQ(first_corner({.x = 1.5F / 16}, 8).x, 24);
  EXPECT_EQ(first_corner({.x = -0x1p24F}, 8).x, -(std::int64_t{1} << 32));
}

TEST(Assemble, CleansAttributes) {
  const Corner corner = first_corner({.z = -0.0F, .rhw = 1e30F, .u = NAN, .v = -1e30F});
  EXPECT_FALSE(std::signbit(corner.z));
  EXPECT_EQ(corner.rhw, 1e13F);
  EXPECT_EQ(corner.uv.u, 0);
  EXPECT_EQ(corner.uv.v, -0x1p24F);
  EXPECT_EQ(first_corner({.rhw = -3}).rhw, 1);
}

TEST(Assemble, DropsWhatIsTooFarOrNotFinite) {
  for (const Vertex& vertex : {Vertex{.x = 2e7F}, Vertex{.y = NAN}, Vertex{.z = INFINITY}}) {
    const Assembled assembled = assemble(triangle_from(vertex), 0);
    EXPECT_TRUE(assembled.dropped);
    EXPECT_EQ(assembled.count, 0);
  }
  EXPECT_FALSE(assemble(triangle_from({.x = 9}), 0).dropped);
}

int times_covered(const Draw& draw, int x, int y) {
  int count = 0;
  for (std::size_t i = 0; i < primitive_count(draw); ++i) {
    if (draw.primitive == Primitive::lines) {
      LinePixels line = line_pixels(draw, i);
      line.trim({x, y, x + 1, y + 1});
      if (!line.empty()) ++count;
      continue;
    }
    for (const Triangle& triangle : assemble(draw, i)) {
      const Box box = pixel_bounds(triangle, reference_subpixel_bits, clip_box({99, 99}));
      if (box.contains(x, y) && Edges(triangle, reference_subpixel_bits).covers(x, y)) ++count;
    }
  }
  return count;
}

TEST(Edges, CoverWhatTheModelCovers) {
  constexpr Size size{13, 11};
  for (int seed = 0; seed < 90; ++seed) {
    const Draw draw{
        .primitive = static_cast<Primitive>(seed % 5),
        .state = {.cull = static_cast<Cull>(seed / 30)},
        .vertices = RandomDraws(seed, size).triangles({static_cast<Shape>(seed % 6), 2})};
    const model::Picture picture = model::render(frame_of(size, {draw}));
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        ASSERT_EQ(times_covered(draw, x, y), picture.at(x, y).writes) << "seed " << seed;
      }
    }
  }
}

}  // namespace touchstone::triangles_test
