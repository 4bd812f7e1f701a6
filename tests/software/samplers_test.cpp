// Separate filters, level bias and range, and borders, against worked values.
#include <vector>

#include "software/drawing.hpp"
#include "touchstone/history.hpp"

namespace touchstone::samplers_test {

constexpr Size size{16, 16};

// Level i has a red of 40 * i, and a green that is 0 and 200 in turn along its rows.
TextureRef striped_levels() {
  std::vector<Image> levels;
  for (int side = 32; side >= 1; side /= 2) {
    Image& level = levels.emplace_back(Size{side, side});
    for (int i = 0; Rgba8 & texel : level.pixels()) {
      texel = {static_cast<std::uint8_t>(40 * (levels.size() - 1)),
               static_cast<std::uint8_t>(i++ % 2 * 200), 0, 255};
    }
  }
  return Texture::from_levels(std::move(levels));
}

// A pixel spans `rho` texels, and pixel 0 lies `start` texels into level 0.
Frame stretched(float rho, float start, const Filter& filter) {
  const Draw draw = sheet(size, 0xFFFFFFFF, {.texture = striped_levels(), .filter = filter});
  return frame_of(size, {with_vertices(draw, [&](Vertex& vertex) {
                    vertex.u = (start + vertex.x * rho) / 32;
                    vertex.v = vertex.y * rho / 32;
                  })});
}

Rgba8 first_pixel(float rho, float start, const Filter& filter) {
  return rendered(stretched(rho, start, filter)).image.at(0, 0);
}

TEST(Samplers, MinifyAndMagnifyByTheirOwnFilters) {
  const Filter crisp{.magnify = TexelFilter::nearest, .mip = MipFilter::none};
  const Filter rough{.minify = TexelFilter::nearest, .mip = MipFilter::none};
  EXPECT_EQ(first_pixel(0.5F, 0.75F, crisp).g, 0);
  EXPECT_EQ(first_pixel(1, 0.75F, crisp).g, 0);
  EXPECT_EQ(first_pixel(1.25F, 0.75F, crisp).g, 50);
  EXPECT_EQ(first_pixel(0.5F, 0.75F, rough).g, 50);
  EXPECT_EQ(first_pixel(8, 0.75F, rough), (Rgba8{0, 0, 0, 255}));
}

TEST(Samplers, NearestTexelsMayComeFromAnyLevel) {
  Filter filter{TexelFilter::nearest, TexelFilter::nearest, MipFilter::nearest};
  EXPECT_EQ(first_pixel(4, 5, filter), (Rgba8{80, 200, 0, 255}));
  filter.mip = MipFilter::linear;
  filter.level_bias = 0.25F;  // Texel 1 of level 2, and a quarter of texel 0 of level 3.
  EXPECT_EQ(first_pixel(4, 5, filter), (Rgba8{90, 150, 0, 255}));
}

TEST(Samplers, BiasComesBeforeTheRange) {
  const auto level = [](float rho, const Filter& filter) {
    return first_pixel(rho, 0, filter).r / 40.0;
  };
  EXPECT_EQ(level(2, {.level_bias = 2}), 3);
  EXPECT_EQ(level(8, {.level_bias = -2}), 1);
  EXPECT_EQ(level(0.25F, {.level_bias = 3}), 1);
  EXPECT_EQ(level(1, {.level_bias = -2, .min_level = 2}), 2);
  EXPECT_EQ(level(8, {.mip = MipFilter::linear, .level_bias = 1, .max_level = 1.5F}), 1.5);
  EXPECT_EQ(level(8, {.level_bias = 16}), 5);
}

TEST(Samplers, ABorderSurroundsTheAxesThatAskForIt) {
  const auto row = [](Filter filter, Addressing address, float v) {
    const State state{.texture = Texture::create(Image({2, 2}, {200, 0, 0, 255})),
                      .filter = filter,
                      .address = address,
                      .border = {0, 100, 0, 255}};
    return drawn({8, 1}, {with_vertices(sheet({8, 1}, 0xFFFFFFFF, state), [&](Vertex& vertex) {
                   vertex.u = vertex.x / 4 - 0.5F;
                   vertex.v = v;
                 })});
  };
  const Image linear = row(Filter::bilinear, {Address::border, Address::wrap}, 3);
  EXPECT_EQ(linear.at(0, 0), (Rgba8{0, 100, 0, 255}));
  EXPECT_EQ(linear.at(2, 0), (Rgba8{100, 50, 0, 255}));
  EXPECT_EQ(linear.at(4, 0), (Rgba8{200, 0, 0, 255}));
  EXPECT_EQ(linear.at(7, 0), (Rgba8{0, 100, 0, 255}));
  const Image nearest = row(Filter::point, {Address::border}, 0.5F);
  EXPECT_EQ(nearest.at(1, 0).r, 0);
  EXPECT_EQ(nearest.at(2, 0).r, 200);
  EXPECT_EQ(nearest.at(6, 0).r, 0);
  EXPECT_EQ(row(Filter::bilinear, {Address::border}, 0).at(2, 0), (Rgba8{50, 75, 0, 255}));
}

TEST(Samplers, AHistoryShowsWhereTheKernelRead) {
  const Frame frame = stretched(4, 70, {.mip = MipFilter::linear, .level_bias = 0.25F});
  const TexelRead read = pixel_history(frame, 1, 2).steps.at(0).texture.value();
  EXPECT_DOUBLE_EQ(read.u, 74.0 / 32);
  EXPECT_DOUBLE_EQ(read.v, 0.25);
  EXPECT_EQ(read.level, 2);
  EXPECT_EQ(read.coarser_share, 0.25);
  EXPECT_EQ(read.x, 2.5);
  EXPECT_EQ(read.y, 2);
}

}  // namespace touchstone::samplers_test
