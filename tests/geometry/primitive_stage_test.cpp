// Flat shading, depth bias and polygon modes, and what the builder refuses.
#include <gmock/gmock.h>

#include "software/drawing.hpp"

namespace touchstone::primitive_stage_test {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size size{32, 32};

Draw built(const Draw& draw) { return std::get<Draw>(frame_of(size, {draw}).commands()[0]); }

// The blue of each corner, where the draw's vertex i has a blue of i.
std::vector<int> provoking(Primitive primitive, Shading shading) {
  std::vector<Vertex> vertices;
  for (std::uint32_t i = 0; i < 4; ++i) vertices.push_back({.color = i, .specular = i << 24 | i});
  const Draw draw =
      built({.primitive = primitive, .state = {.shading = shading}, .vertices = vertices});
  std::vector<int> blues;
  for (const std::uint32_t index : *draw.indices) {
    blues.push_back(static_cast<int>(draw.vertices[index].color));
    EXPECT_EQ(draw.vertices[index].specular & 255, draw.vertices[index].color);
  }
  EXPECT_EQ(draw.vertices[(*draw.indices)[1]].specular >> 24, 1);  // Fog stays smooth.
  return blues;
}

TEST(FlatShading, TakesTheVertexThatEachApiTakes) {
  EXPECT_THAT(provoking(Primitive::triangles, Shading::flat_first), ElementsAre(0, 0, 0));
  EXPECT_THAT(provoking(Primitive::strip, Shading::flat_first), ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_THAT(provoking(Primitive::fan, Shading::flat_first), ElementsAre(1, 1, 1, 2, 2, 2));
  EXPECT_THAT(provoking(Primitive::strip, Shading::flat_last), ElementsAre(2, 2, 2, 3, 3, 3));
  EXPECT_THAT(provoking(Primitive::lines, Shading::flat_last), ElementsAre(1, 1, 3, 3));
}

TEST(FlatShading, SurvivesTheClippingOfItsVertex) {
  FrameBuilder builder(size);
  builder.draw({.state = {.shading = Shading::flat_last},
                .vertices = {{-1, -1}, {1, -1}, {0, 3, -4, 1, 0xFF336699}}},
               {});
  EXPECT_EQ(rendered(builder.finish()).image.at(16, 28), (Rgba8{0x33, 0x66, 0x99, 255}));
}

// Its depth changes by 1/64 over a pixel in x, and by 1/128 in y.
Draw ramp(const State& state) {
  return {.state = state, .vertices = {{0, 0, 0.25F}, {16, 0, 0.5F}, {0, 16, 0.375F}}};
}

TEST(DepthBias, AddsTheGreaterSlopeAndTheConstant) {
  const auto offset = [](DepthBias bias) {
    return built(ramp({.depth_bias = bias})).vertices[0].z - 0.25F;
  };
  EXPECT_EQ(offset({.slope = 2}), 0x1p-5F);
  EXPECT_EQ(offset({.constant = -4, .slope = -1}), -0x1p-6F - 0x1p-21F);
  EXPECT_EQ(offset({.slope = 2, .clamp = 0x1p-7F}), 0x1p-7F);
  EXPECT_EQ(offset({.slope = 2, .clamp = -0x1p-7F}), 0x1p-5F);
  EXPECT_EQ(offset({.slope = -2, .clamp = -0x1p-7F}), -0x1p-7F);
}

TEST(DepthBias, InClipSpaceTheSlopeIsThatOnTheScreen) {
  const auto depth = [](float slope) {
    FrameBuilder builder(size);
    builder.draw({.state = {.depth_write = true, .depth_bias = {.slope = slope}},
                  .vertices = {{-9, -1, -3, -2}, {9, -1, -3, -2}, {0, -1, 19, 20}}},
                 {});
    return rendered(builder.finish()).depth;
  };
  const DepthImage plain = depth(0);
  EXPECT_NEAR(depth(1).at(16, 26) - plain.at(16, 26), std::abs(plain.at(16, 27) - plain.at(16, 26)),
              2e-4);
}

TEST(DepthBias, OneStepSettlesATie) {
  const std::vector<Vertex> triangle{
      {1.3F, 0.2F, 0.11F}, {30.6F, 7.7F, 0.93F}, {9.1F, 29.4F, 0.58F}};
  const auto colored = [&](std::uint32_t color, const State& state) {
    return with_vertices({.state = state, .vertices = triangle},
                         [&](Vertex& vertex) { vertex.color = color; });
  };
  const Draw decal =
      colored(0xFFFFFFFF, {.depth_test = Compare::greater, .depth_bias = {.constant = 1}});
  const Image expected = drawn(size, {decal});
  EXPECT_GT(std::ranges::count(expected.pixels(), opaque_white), 20);
  EXPECT_TRUE(
      same_pixels(expected, drawn(size, {colored(0xFFFF0000, {.depth_write = true}), decal})));
}

TEST(PolygonModes, DrawTheEdgesOrCornersOfWhatIsNotCulled) {
  const auto count = [](const State& state) {
    const Image image = drawn(size, {ramp(state)});
    return std::ranges::count(image.pixels(), opaque_white);
  };
  EXPECT_EQ(count({.polygon_mode = PolygonMode::lines}), 48);
  EXPECT_EQ(count({.polygon_mode = PolygonMode::points}), 3);
  EXPECT_EQ(count({.cull = Cull::counter_clockwise, .polygon_mode = PolygonMode::lines}), 48);
  EXPECT_EQ(count({.cull = Cull::clockwise, .polygon_mode = PolygonMode::lines}), 0);
  State sided{.stencil_back = Stencil{Compare::never}, .polygon_mode = PolygonMode::lines};
  EXPECT_EQ(count(sided), 0);
  sided.front_face = Winding::clockwise;
  EXPECT_EQ(count(sided), 48);
}

TEST(Builder, NamesAStateThatIsOutOfRange) {
  const auto error = [](const State& state) { return error_of([&] { built({.state = state}); }); };
  EXPECT_EQ(error({.line_width = 0}), "line_width: expected 0.125 to 1024, found 0");
  EXPECT_EQ(error({.depth_bias = {.slope = INFINITY}}),
            "depth_bias.slope: expected a finite number, found inf");
  EXPECT_THAT(error({.filter = {.min_level = 3, .max_level = 2}}), HasSubstr("filter.max_level"));
  EXPECT_THAT(error({.stencil = Stencil{.pass = static_cast<StencilOp>(8)}}),
              HasSubstr("stencil.pass"));
  EXPECT_THAT(error({.texture = Texture::depth_target(size)}), HasSubstr("found a depth target"));
}

TEST(Builder, RefusesPassesThatNoDeviceCouldDraw) {
  const TextureRef color = Texture::color_target({8, 8});
  const TextureRef depth = Texture::depth_target({8, 8});
  const auto error = [](const std::vector<Command>& commands) {
    return error_of([&] { frame_of(size, commands); });
  };
  EXPECT_THAT(error({RenderPass{}}), HasSubstr("found none"));
  EXPECT_THAT(error({RenderPass{.color = depth}}), HasSubstr("expected a color target"));
  EXPECT_THAT(error({RenderPass{"", color, Texture::depth_target(size)}}),
              HasSubstr("8x8, found 32x32"));
  EXPECT_THAT(error({RenderPass{.color = color}, Draw{.state = {.texture = color}}}),
              HasSubstr("does not draw to"));
  EXPECT_THAT(error({RenderPass{.color = color}, Copy{color}}), HasSubstr("does not draw to"));
  EXPECT_THAT(error({RenderPass{.depth = depth}, Copy{color}}), HasSubstr("no color target"));
  EXPECT_THAT(error({RenderPass{.depth = depth}, Clear{opaque_black}}),
              HasSubstr("no color target"));
  EXPECT_THAT(error({RenderPass{.color = color}, OverlayMark{}}), HasSubstr("to the picture"));
  EXPECT_THAT(error({OverlayMark{}, RenderPass{.color = color}}), HasSubstr("no pass after"));
}

TEST(Builder, TargetsCountTowardTheLimitOnTexels) {
  FrameBuilder builder({4096, 4096}, {.texel_bytes = 1000});
  builder.begin_pass(builder.main_pass()).begin_pass({.color = Texture::color_target({10, 10})});
  EXPECT_THAT(error_of([&] {
                builder.begin_pass({.depth = Texture::depth_target({11, 11})});
              }),
              HasSubstr("`texel_bytes`"));
}

}  // namespace touchstone::primitive_stage_test
