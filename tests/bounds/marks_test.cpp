// The marks that say where a driver has a choice, each against worked values.
#include <gmock/gmock.h>

#include "bounds/shaded.hpp"
#include "support/files.hpp"
#include "touchstone/error.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::marks_test {

constexpr Size size{8, 8};
constexpr std::uint32_t white = 0xFFFFFFFF;

constexpr std::uint32_t gray(std::uint32_t level) { return 0xFF000000 | level * 0x010101; }

// The marks must come through a file.
Frame reloaded(const Frame& frame) {
  const TemporaryFolder folder;
  save_frame(frame, folder.path() / "marked.frame.json");
  return load_frame(folder.path() / "marked.frame.json");
}

bool allows(const Frame& frame, std::uint8_t level) {
  return judged(reloaded(frame), Image(size, {level, level, level, 255})).outside == 0;
}

Draw either(Draw own, Liberty liberty, Draw other) {
  own.other_way = std::make_shared<const OtherWay>(OtherWay{liberty, std::move(other)});
  return own;
}

// Draws to `target`, and copies that to the picture.
Frame through(const TextureRef& target, const std::vector<Draw>& draws) {
  FrameBuilder builder(size);
  builder.begin_pass({.color = target});
  for (const Draw& draw : draws) builder.draw(draw);
  return builder.begin_pass(builder.main_pass()).copy({target}).finish();
}

TEST(OtherWays, APixelIsOneWayOrTheOtherAndNothingBetween) {
  const Frame frame =
      frame_of(size, {either(sheet(size, gray(40)), Liberty::quads, sheet(size, gray(200)))});
  EXPECT_EQ(rendered(frame).image.at(3, 3).r, 40);
  EXPECT_TRUE(allows(frame, 40));
  EXPECT_TRUE(allows(frame, 200));
  EXPECT_FALSE(allows(frame, 120));
}

TEST(OtherWays, ALibertyIsTakenInAllDrawsOrInNone) {
  const auto added = [](Liberty liberty, std::uint32_t level) {
    const State state{.blend = blend::add};
    return either(sheet(size, gray(0), state), liberty, sheet(size, gray(level), state));
  };
  const Frame one = frame_of(size, {added(Liberty::quads, 50), added(Liberty::quads, 100)});
  EXPECT_TRUE(allows(one, 150));
  EXPECT_FALSE(allows(one, 100));
  EXPECT_TRUE(allows(frame_of(size, {added(Liberty::quads, 50), added(Liberty::lines, 100)}), 100));
}

TEST(OtherWays, CarryThroughAnEarlierPass) {
  const Frame frame =
      through(Texture::color_target(size),
              {either(sheet(size, gray(40)), Liberty::quads, sheet(size, gray(60)))});
  EXPECT_TRUE(allows(frame, 60));
  EXPECT_FALSE(allows(frame, 70));
}

TEST(OtherWays, MayReadNoOtherTexture) {
  const State textured{.texture = Texture::create(Image({1, 1}))};
  EXPECT_THROW(FrameBuilder(size).draw(
                   either(sheet(size, white), Liberty::quads, sheet(size, white, textured))),
               Error);
}

TEST(TextureMarks, ATexelMayBeOffByItsError) {
  const TextureRef picture = Texture::marked(*Texture::create(Image({1, 1}, {100, 100, 100, 255})),
                                             {.errors = {Image({1, 1}, {20, 20, 20, 0})}});
  const Frame frame = frame_of(size, {sheet(size, white, {.texture = picture})});
  EXPECT_TRUE(allows(frame, 80));
  EXPECT_TRUE(allows(frame, 120));
  EXPECT_FALSE(allows(frame, 124));
  EXPECT_THROW(Texture::marked(*picture, {.errors = {Image({2, 1})}}), Error);
}

TEST(TextureMarks, ACoarseTargetHoldsTheStepOnEitherSide) {
  const Frame frame = through(Texture::marked(*Texture::color_target(size), {.bits = {4, 4, 4, 4}}),
                              {sheet(size, gray(110))});
  EXPECT_TRUE(allows(frame, 6 * 17));
  EXPECT_TRUE(allows(frame, 7 * 17));
  EXPECT_FALSE(allows(frame, 7 * 17 + 1));
}

TEST(TextureMarks, SamplesMayBeMixedAsTheirResolveSays) {
  const auto half_white = [](Resolve resolve) {
    const TextureRef target = Texture::target(size, TexelFormat::rgba8, 4);
    return through(Texture::marked(*target, {.resolve = resolve}),
                   {sheet(size, white, {.sample_mask = 3})});
  };
  constexpr int half_the_light = 188;
  EXPECT_FALSE(allows(half_white(Resolve::mean), half_the_light));
  EXPECT_TRUE(allows(half_white(Resolve::mean_in_any_light), half_the_light));
  EXPECT_FALSE(allows(half_white(Resolve::mean_in_any_light), 200));
  EXPECT_TRUE(allows(half_white(Resolve::any_mix), 255));
}

TEST(VertexMarks, AColorMayBeOffByItsError) {
  Draw draw = sheet(size, gray(100));
  constexpr std::uint16_t ten_steps = 2560;
  draw.marks = std::vector(4, VertexMark{.color_errors = {ten_steps, ten_steps, ten_steps, 0}});
  EXPECT_TRUE(allows(frame_of(size, {draw}), 110));
  EXPECT_FALSE(allows(frame_of(size, {draw}), 113));
}

TEST(TieGroups, DepthsTieOnlyWithinOne) {
  const auto twice = [](std::uint32_t group) {
    const auto slanted = [](std::uint32_t color) {
      const State state{.depth_test = Compare::greater_equal, .depth_write = true};
      return with_vertices(sheet(size, color, state),
                           [](Vertex& vertex) { vertex.z = 0.3F + vertex.x / 40 + vertex.y / 90; });
    };
    Draw second = slanted(gray(200));
    second.tie_group = group;
    return frame_of(size, {slanted(gray(40)), second});
  };
  EXPECT_FALSE(allows(twice(0), 40));
  EXPECT_TRUE(allows(twice(1), 40));
}

using GeometryPrograms = WithCompiler;

TEST_F(GeometryPrograms, WhatTheyEmitHasTheErrorsOfBothStages) {
  const auto compiled = [](const char* name, ShaderStage stage, const std::string& text) {
    return BoundProgram(program_from_glsl({name, "#version 450\n" + text}, stage, ""));
  };
  ProgramDraw draw{.primitive = Primitive::points, .vertex_count = 1};
  draw.attributes = {float_attribute(0, 1, {0.3F})};
  draw.vertex = compiled("a.vert", ShaderStage::vertex, R"(
      layout(location = 0) in float x; layout(location = 0) out float wave;
      void main() { gl_Position = vec4(0, 0, 0, 1); wave = sin(x); })");
  draw.geometry = compiled("a.geom", ShaderStage::geometry, R"(
      layout(points) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) in float wave[]; layout(location = 0) out vec4 color;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
          color = vec4(vec3(0.5 + 100.0 * (wave[0] - 0.29552)), 1);
          EmitVertex();
        }
      })");
  // A sine may be off by 2^-11, which comes to 12 steps here.
  const Frame frame = FrameBuilder(size).draw(draw, {}).finish();
  EXPECT_TRUE(allows(frame, 138));
  EXPECT_FALSE(allows(frame, 150));
}

}  // namespace touchstone::marks_test
