// How close fragments are to exact arithmetic.
#include <array>

#include "software/drawing.hpp"
#include "touchstone/names.hpp"

namespace touchstone::accuracy_test {

int count_for(Shape shape, Size size) {
  const auto area = static_cast<int>(size.area());
  if (shape == Shape::large || shape == Shape::far) return 1;
  return 1 + area / (shape == Shape::tiny ? 8 : 100);
}

class Accuracy : public testing::TestWithParam<Shape> {
 protected:
  // `recipe_for` takes the texture's longer side.
  template <typename Recipe>
  void check_textured(Recipe recipe_for) {
    int decided = 0;
    for (int seed = 0; seed < 54; ++seed) {
      SCOPED_TRACE(seed);
      const Size size{31 + seed, 67 - seed / 2};
      RandomDraws random(seed, size);
      const State state{
          .texture = random.texture(),
          .filter = presets<Filter>[seed % 3].value,
          .address = {static_cast<Address>(seed / 3 % 4), static_cast<Address>(seed / 12 % 4)},
          .depth_write = true,
          .color_mask = seed % 2 == 0 ? all_channels : ColorMask{}};
      const Size texels = state.texture->size();
      TriangleRecipe recipe = recipe_for(std::max(texels.width, texels.height));
      recipe.shape = GetParam();
      recipe.count = count_for(recipe.shape, size);
      const Draw draw{.state = state, .vertices = random.triangles(recipe)};
      ASSERT_TRUE(follows_model(frame_of(size, {draw}), decided));
    }
    EXPECT_GT(decided, 5000);
  }
};

TEST_P(Accuracy, HoldsWithoutPerspective) {
  check_textured([](int) { return TriangleRecipe{.rhw_ratio = 1, .uv_span = 6}; });
}

TEST_P(Accuracy, HoldsInMildPerspective) {
  check_textured([](int) { return TriangleRecipe{.rhw_ratio = 3}; });
}

TEST_P(Accuracy, HoldsInSteepPerspective) {
  check_textured([](int) { return TriangleRecipe{.rhw_ratio = 999, .uv_span = 6}; });
}

TEST_P(Accuracy, HoldsOverLongSpansFarFromTheOrigin) {
  check_textured([](int side) {
    return TriangleRecipe{.rhw_ratio = 999, .uv_span = 16000.0 / side, .uv_reach = 1e6 / side};
  });
}

TEST_P(Accuracy, HoldsOnALargeTargetInTheCommonStates) {
  constexpr Size size{421, 277};
  RandomDraws random(3, size);
  const TextureRef texture = Texture::create(random.noise({256, 256}));
  int decided = 0;
  for (const State& state :
       {State{.depth_test = Compare::greater_equal, .depth_write = true},
        State{.texture = texture, .depth_test = Compare::greater_equal, .depth_write = true},
        State{.texture = texture, .address = {Address::clamp}, .blend = blend::alpha},
        State{.texture = texture, .blend = blend::add_alpha},
        State{.texture = texture,
        .depth_test = Compare::greater_equal,
        .depth_write = true,
        .alpha_test = AlphaTest{.reference = 60}}}) {
    const int count = count_for(GetParam(), size) / 4 + 1;
    const Draw draw{.state = state,
                    .vertices = random.triangles({.shape = GetParam(), .count = count})};
    ASSERT_TRUE(follows_model(frame_of(size, {draw}), decided));
  }
  EXPECT_GT(decided, 5000);
}

INSTANTIATE_TEST_SUITE_P(Shapes, Accuracy,
                         testing::Values(Shape::tiny, Shape::small, Shape::large, Shape::sliver,
                                         Shape::far, Shape::grid));

TEST(Sampling, HoldsAlongTheLongestTextures) {
  constexpr Size size{90, 60};
  int decided = 0;
  for (int seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    RandomDraws random(seed, size);
    const int side = max_side - seed / 9;
    const State state{
        .texture = Texture::create(random.noise(seed % 2 == 0 ? Size{side, 2} : Size{3, side}),
                                   seed % 4 < 2 ? Mips::none : Mips::box),
        .filter = presets<Filter>[seed % 3].value,
        .address = {static_cast<Address>(seed / 3 % 4)}};
    const Draw draw{.state = state,
                    .vertices = random.triangles({.shape = Shape::large, .uv_span = 0.99})};
    ASSERT_TRUE(follows_model(frame_of(size, {draw}), decided));
  }
  EXPECT_GT(decided, 5000);
}

// A texture whose level n has the red 40 * n.
TextureRef numbered_levels(int count) {
  std::vector<Image> levels;
  levels.reserve(count);
  for (int n = 0; n < count; ++n) {
    levels.emplace_back(Size{32 >> n, 32 >> n},
                        Rgba8{static_cast<std::uint8_t>(40 * n), 0, 0, 255});
  }
  return Texture::from_levels(std::move(levels));
}

int red_at_rho(float rho, Filter filter, int levels = 6) {
  const Draw draw =
      sheet({32, 32}, 0xFFFFFFFF, {.texture = numbered_levels(levels), .filter = filter});
  return drawn({32, 32}, {with_vertices(draw, [&](Vertex& vertex) { vertex.v *= rho; })})
      .at(9, 5)
      .r;
}

TEST(Sampling, TheLevelIsTheNearestToLog2OfRho) {
  EXPECT_EQ(red_at_rho(1.40F, Filter::bilinear), 0);
  EXPECT_EQ(red_at_rho(1.42F, Filter::bilinear), 40);
  EXPECT_EQ(red_at_rho(2.82F, Filter::bilinear), 40);
  EXPECT_EQ(red_at_rho(2.84F, Filter::bilinear), 80);
}

TEST(Sampling, TheLevelStaysInTheChain) {
  EXPECT_EQ(red_at_rho(500, Filter::bilinear), 200);
  EXPECT_EQ(red_at_rho(500, Filter::bilinear, 3), 80);
  EXPECT_EQ(red_at_rho(500, Filter::trilinear, 3), 80);
}

TEST(Sampling, PointReadsLevelZeroAndTrilinearMixesTwo) {
  EXPECT_EQ(red_at_rho(8, Filter::point), 0);
  EXPECT_NEAR(red_at_rho(2.8284F, Filter::trilinear), 60, 1);
}

TEST(Sampling, PointIsSteadyOnTexelBoundaries) {
  constexpr Size size{100, 60};
  const Image picture = RandomDraws(2, size).noise(size);
  const State state{
      .texture = Texture::create(picture), .filter = Filter::point, .color_mask = all_channels};
  EXPECT_TRUE(same_pixels(picture, drawn(size, {quad(0, 0, 100, 60, 0xFFFFFFFF, state)})));
}

class AllStates : public testing::TestWithParam<int> {};

TEST_P(AllStates, RandomCombinationsFollowTheModel) {
  int decided = 0;
  for (int seed = GetParam() * 100; seed < (GetParam() + 1) * 100; ++seed) {
    SCOPED_TRACE(seed);
    RandomDraws random(seed, {33 + seed % 50, 21 + seed % 31});
    ASSERT_TRUE(follows_model(random.frame(2 + seed % 8), decided));
  }
  EXPECT_GT(decided, 30000);
}

INSTANTIATE_TEST_SUITE_P(Seeds, AllStates, testing::Range(0, 4));

TEST(Blending, EveryEquationAndPairOfFactorsFollowsTheModel) {
  constexpr Size size{12, 10};
  RandomDraws random(4, size);
  int decided = 0;
  constexpr int factors = static_cast<int>(enum_names(BlendFactor{}).size());
  constexpr int equations = static_cast<int>(enum_names(BlendEquation{}).size());
  constexpr int count = factors * factors * equations;
  for (int i = 0; i < count; ++i) {
    SCOPED_TRACE(i);
    const Blend mode{static_cast<BlendFactor>(i % factors),
                     static_cast<BlendFactor>(i / factors % factors),
                     static_cast<BlendEquation>(i / factors / factors)};
    const auto share = [&] { return static_cast<float>(random.bits() % 1000) / 999; };
    const State state{.texture = Texture::create(random.noise(size)),
                      .blend = mode,
                      .color_mask = all_channels,
                      .blend_constant = {share(), share(), share(), share()}};
    const Clear clear{.color = from_argb(random.bits())};
    ASSERT_TRUE(follows_model(frame_of(size, {clear, sheet(size, random.bits(), state)}), decided));
  }
  EXPECT_EQ(decided, count * size.area());
}

constexpr Size bias_target{160, 120};

void expect_no_bias(const std::vector<Command>& commands, double most) {
  const Frame frame = frame_of(bias_target, commands);
  const model::Picture picture = model::render(frame);
  ASSERT_GT(picture.decided(), 8000);
  for (const double mean : model::bias(picture, rendered(frame).image)) EXPECT_NEAR(mean, 0, most);
}

TEST(Bias, ShadingHasNone) {
  RandomDraws random(6, bias_target);
  const TextureRef texture = Texture::create(random.noise({64, 64}));
  for (const Shape shape : {Shape::small, Shape::large}) {
    const auto vertices =
        random.triangles({.shape = shape, .count = shape == Shape::small ? 900 : 9});
    for (const State& state :
         {State{.color_mask = all_channels}, State{.texture = texture},
          State{.texture = texture, .filter = Filter::trilinear, .color_mask = all_channels},
          State{.texture = texture,
          .specular = true,
          .fog = Rgba8{200, 90, 30, 0},
          .stage2 = Stage2{.texture = texture, .combine = Combine::modulate2x}}}) {
      expect_no_bias({Draw{.state = state, .vertices = vertices}}, 0.05);
    }
  }
}

TEST(Bias, CoordinatesHaveNone) {
  // Each channel climbs 255 levels in one texel, where a 1/1000 of a texel is a quarter level.
  Image ramps({2, 2}, opaque_black);
  ramps.at(1, 0).r = ramps.at(1, 1).r = ramps.at(0, 1).g = ramps.at(1, 1).g = 255;
  RandomDraws random(7, bias_target);
  const Draw draw{.state = {.texture = Texture::create(ramps, Mips::none)},
                  .vertices = random.triangles({.shape = Shape::small, .count = 900})};
  expect_no_bias({with_vertices(draw,
                                [&](Vertex& vertex) {
                                  vertex.color = 0xFFFFFFFF;
                                  vertex.u = static_cast<float>(random.between(0.25, 0.75));
                                  vertex.v = static_cast<float>(random.between(0.25, 0.75));
                                })},
                 0.1);
}

TEST(Bias, BlendingHasNone) {
  RandomDraws random(8, bias_target);
  for (const Blend mode : {blend::alpha, blend::premultiplied, blend::add_alpha,
                           Blend{BlendFactor::destination_color, BlendFactor::zero}}) {
    const State state{.texture = Texture::create(random.noise(bias_target)),
                      .blend = mode,
                      .color_mask = all_channels};
    expect_no_bias({backdrop(random.noise(bias_target)), sheet(bias_target, 0xF1E3D5C7, state)},
                   0.05);
  }
}

}  // namespace touchstone::accuracy_test
