// Each state on the GPU, against the software device.
#include <gmock/gmock.h>

#include "like_software.hpp"

namespace touchstone::raster_state_test {

using testing::HasSubstr;
using RasterState = LikeSoftware;

constexpr Size size{48, 32};

// A draw that sets every pixel to that of `picture`.
Draw showing(const Image& picture, State state = {}) {
  state.texture = Texture::create(picture, Mips::none);
  state.filter = Filter::point;
  state.color_mask = rgba;
  return whole(picture.size(), opaque_white, state);
}

std::vector<Vertex> faint(std::vector<Vertex> vertices) {
  for (Vertex& vertex : vertices) vertex.color = 0xFF010203;
  return vertices;
}

TEST_F(RasterState, LinesAndPointsOfAnyWidthCoverTheReferencesPixels) {
  const Size large{301, 203};
  RandomDraws random(1, large);
  for (const Primitive primitive : {Primitive::lines, Primitive::points}) {
    for (const float width : {0.125F, 1.F, 2.F, 3.3F, 8.F, 1024.F}) {
      for (const Shape shape : {Shape::tiny, Shape::small, Shape::large, Shape::far, Shape::grid}) {
        const Draw draw{
            .primitive = primitive,
            .state = {.blend = blend::add, .point_size = width, .line_width = width},
            .vertices = faint(random.triangles({.shape = shape, .count = width > 8 ? 1 : 60}))};
        EXPECT_TRUE(agrees(frame_of(large, {draw}))) << width << ' ' << static_cast<int>(shape);
      }
    }
  }
}

TEST_F(RasterState, LinesThroughPixelCentersAndCornersSettleTiesAsTheReferenceDoes) {
  for (const float start : {0.F, 0.5F}) {
    std::vector<Vertex> ends;
    for (int dy = -6; dy <= 6; ++dy) {
      for (int dx = -6; dx <= 6; ++dx) {
        const Vertex from{.x = 60, .y = 60 + start};
        const Vertex to{.x = from.x + 9.5F * static_cast<float>(dx),
                        .y = from.y + 9.5F * static_cast<float>(dy)};
        ends.insert(ends.end(), {from, to, to, from});
      }
    }
    const Draw star{
        .primitive = Primitive::lines, .state = {.blend = blend::add}, .vertices = faint(ends)};
    EXPECT_TRUE(agrees(frame_of({120, 120}, {star}))) << start;
  }
}

TEST_F(RasterState, LinesCoverExactlyUpToTheViewportsEdge) {
  const int side = std::min(gpu->profile().viewport_side, max_side);
  const auto last = static_cast<float>(side - 1);
  const Draw lines{.primitive = Primitive::lines,
                   .state = {.blend = blend::add, .line_width = 5},
                   .vertices = faint({{.x = -900, .y = 0.3F},
                                      {.x = last + 900, .y = 14.6F},
                                      {.x = last - 2, .y = -3},
                                      {.x = last + 1, .y = 19}})};
  EXPECT_TRUE(agrees(frame_of({side, 16}, {lines})));
}

TEST_F(RasterState, ALinesValuesFollowItsMajorAxisAndStopAtItsEnds) {
  RandomDraws random(2, size);
  for (const Shape shape : {Shape::tiny, Shape::small, Shape::large}) {
    const Frame frame =
        frame_of(size, {Draw{.primitive = Primitive::lines,
                             .state = {.depth_write = true, .color_mask = rgba, .line_width = 3},
                             .vertices = random.triangles({.shape = shape, .count = 40})}});
    EXPECT_TRUE(agrees(frame, 1));
    const DepthImage expected = software->render(frame).depth;
    const DepthImage found = gpu->render(frame).depth;
    for (std::size_t i = 0; i < expected.pixels().size(); ++i) {
      ASSERT_NEAR(expected.pixels()[i], found.pixels()[i], 1e-4) << i;
    }
  }
}

// Each level has its own gray, and the first pixel lies before the line's start.
TEST_F(RasterState, ALineKeepsItsMipLevelPastItsEnds) {
  const TextureRef levels = Texture::from_levels(
      {Image({8, 8}, gray(10)), Image({4, 4}, gray(100)), Image({2, 2}, gray(200))});
  const Draw line{.primitive = Primitive::lines,
                  .state = {.texture = levels},
                  .vertices = {{.x = 0.25F}, {.x = 4.25F, .u = 1}}};
  EXPECT_THAT(draw({5, 1}, {line}).pixels(),
              testing::ElementsAre(gray(100), gray(100), gray(100), gray(100), opaque_black));
}

TEST_F(RasterState, StencilTestsOfBothFacesLeaveTheReferencesValues) {
  RandomDraws random(3, size);
  const auto any_stencil = [&] {
    const auto byte = [&] { return static_cast<std::uint8_t>(random.bits()); };
    const auto operation = [&] { return static_cast<StencilOp>(random.below(8)); };
    return Stencil{static_cast<Compare>(random.below(8)),
                   byte(),
                   operation(),
                   operation(),
                   operation(),
                   byte(),
                   byte()};
  };
  const RenderPass pass{.color = Texture::color_target(size), .depth = Texture::depth_target(size)};
  for (int i = 0; i < 16; ++i) {
    const float z = static_cast<float>(random.below(4)) / 4;
    Draw draw{.state = {.depth_test = Compare::greater_equal,
                        .depth_write = true,
                        .blend = blend::add,
                        .stencil = any_stencil(),
                        .front_face = static_cast<Winding>(i % 2),
                        .polygon_mode = static_cast<PolygonMode>(i % 3)},
              .vertices = faint(random.triangles({.shape = Shape::large, .count = 8}))};
    if (i % 4 != 0) draw.state.stencil_back = any_stencil();
    const Frame frame = FrameBuilder::onto(pass)
                            .clear({.depth = 0.5F, .rect = random.rect(), .stencil = i})
                            .draw(changed(draw, [&](Vertex& vertex) { vertex.z = z; }))
                            .finish();
    software->go_on(frame);
    gpu->go_on(frame);
    ASSERT_EQ(software->read(pass.depth).stencil, gpu->read(pass.depth).stencil) << i;
    ASSERT_TRUE(same_pixels(software->read(pass.color).color, gpu->read(pass.color).color)) << i;
  }
}

TEST_F(RasterState, ABackFaceWithItsOwnStencilTestStillTiesInDepth) {
  std::vector<Vertex> corners =
      RandomDraws(4, size).triangles({.shape = Shape::large, .count = 30});
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Draw first{.state = {.depth_write = true},
                     .vertices = {corners[i], corners[i + 1], corners[i + 2]}};
    Draw second = changed(first, [](Vertex& vertex) { vertex.color = 0xFF000000; });
    second.state = {.depth_test = Compare::equal,
                    .stencil_back = Stencil{.pass = StencilOp::invert}};
    EXPECT_TRUE(same_pixels(Image(size, opaque_black), draw(size, {first, second})));
  }
}

TEST_F(RasterState, EveryBlendFactorAndEquation) {
  RandomDraws random(5, size);
  const Draw behind = showing(random.noise(size));
  const Image front = random.noise(size);
  constexpr int factors = static_cast<int>(BlendFactor::source_alpha_saturate) + 1;
  const auto blend = [](int source, int destination, int equation) {
    return Blend{static_cast<BlendFactor>(source % factors),
                 static_cast<BlendFactor>(destination % factors),
                 static_cast<BlendEquation>(equation)};
  };
  for (int i = 0; i < factors + 2; ++i) {
    const int equation = i < factors ? i % 3 : 3 + i - factors;
    const State state{.blend = blend(i, i + 4, equation),
                      .blend_alpha = blend(i + 7, i + 2, (equation + 1) % 5),
                      .blend_constant = {0.78F, 0.12F, 0.35F, 0.55F}};
    EXPECT_TRUE(agrees(frame_of(size, {behind, showing(front, state)}), 2)) << i;
  }
}

TEST_F(RasterState, EveryLogicOperationOrElseAnErrorThatNamesTheFeature) {
  RandomDraws random(6, size);
  const Draw behind = showing(random.noise(size));
  const Image front = random.noise(size);
  const auto frame = [&](int operation) {
    return frame_of(size, {behind, showing(front, {.blend = blend::add,
                                                   .logic_op = static_cast<LogicOp>(operation)})});
  };
  if (const std::string error = error_of([&] { gpu->render(frame(0)); }); error != "(no error)") {
    ASSERT_THAT(error, HasSubstr("draw 1: logic_op needs Vulkan's feature logicOp"));
    GTEST_SKIP() << error;
  }
  for (int operation = 0; operation < 16; ++operation)
    EXPECT_TRUE(agrees(frame(operation))) << operation;
}

// Coordinates are exact in floats and stay off texel borders, and no detail is near a threshold.
TEST_F(RasterState, EveryFilterWithBiasRangeAndBorders) {
  RandomDraws random(7, size);
  const TextureRef texture = Texture::create(random.noise({16, 8}));
  for (int i = 0; i < 96; ++i) {
    Filter filter{static_cast<TexelFilter>(i % 2), static_cast<TexelFilter>(i / 2 % 2),
                  static_cast<MipFilter>(i / 4 % 3), static_cast<float>(random.below(5)) - 2.25F};
    if (random.chance(0.3)) filter.min_level = 0.75F;
    if (random.chance(0.3)) filter.max_level = 1.25F;
    const Addressing address{static_cast<Address>(random.below(4)), static_cast<Address>(i / 24)};
    const Rgba8 border = from_argb(random.bits());
    State state{.texture = texture,
                .filter = filter,
                .address = address,
                .color_mask = rgba,
                .border = border};
    if (i % 5 == 0) {
      state = {.color_mask = rgba,
               .stage2 = Stage2{texture, filter, address, Combine::modulate, 1, 1, border}};
    }
    const float texels = std::array{0.5F, 1.F, 4.F}.at(random.below(3));  // In a pixel.
    const Draw quad = changed(whole(size, opaque_white, state), [&](Vertex& vertex) {
      vertex.u = (vertex.x * texels - 9.125F) / 16;
      vertex.v = (vertex.y * texels - 5.375F) / 8;
    });
    EXPECT_TRUE(agrees(frame_of(size, {quad}), 3)) << i;
  }
}

}  // namespace touchstone::raster_state_test
