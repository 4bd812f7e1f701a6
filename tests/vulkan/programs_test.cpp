// Fragment programs on the GPU, against worked values.
#include <gmock/gmock.h>

#include <bit>

#include "on_gpu.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::programs_test {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Programs = WithPrograms;
using Floats = std::vector<float>;

auto are_near(const Floats& values, float error = 1e-4F) {
  return Pointwise(FloatNear(error), values);
}

// Pixel (2, 1) lies a quarter of the way to the second corner, and an eighth to the third.
Draw leaning(const BoundProgram& program, Buffer<float> varyings, float reach = 1) {
  // Further along the same planes, 1 / w and value / w go on as they were.
  return {.state = {.color_mask = {.a = true}},
          .vertices = {{.x = 0, .y = 0, .z = 0.25F, .rhw = 1},
                       {.x = 8 * reach, .y = 0, .z = 0.25F, .rhw = 1 + 2 * reach},
                       {.x = 0, .y = 8, .z = 0.75F, .rhw = 1}},
          .program = program,
          .varyings = std::move(varyings)};
}

TEST_F(Programs, VaryingsAreInPerspectiveUnlessTheySayOtherwise) {
  const BoundProgram program = fragment(R"(
      layout(location = 3) in float leaning;
      layout(location = 0, component = 1) noperspective in float even;
      layout(location = 7) flat in int number;
      layout(location = 2) centroid in float inside;
      void main() { result = vec4(leaning, even, number, inside); })");
  const float minus_nine = std::bit_cast<float>(-9);
  for (const float reach : {1.F, 8192.F}) {  // The second is cut to the viewport.
    const float far = 3 * reach / (1 + 2 * reach);
    const Draw draw =
        leaning(program,
                {0, 0, 0, minus_nine, reach, 2 * far, far, minus_nine, 0, 0, 0, minus_nine}, reach);
    EXPECT_THAT(channels({draw}, {2, 1}), are_near({0.5F, 0.25F, -9, 1}, 2e-3F)) << reach;
  }
}

TEST_F(Programs, FragCoordHasTheCenterDepthAndRhw) {
  const BoundProgram program = fragment("void main() { result = gl_FragCoord; }");
  EXPECT_THAT(channels({leaning(program, {})}, {2, 1}), are_near({2.5F, 1.5F, 0.3125F, 1.5F}));
}

TEST_F(Programs, APrimitivesIdIsAVaryingAfterTheOthers) {
  const BoundProgram program = fragment(R"(layout(location = 5) in float given;
      void main() { result = vec4(gl_PrimitiveID, given, 0, 0); })");
  const float id = std::bit_cast<float>(7);
  EXPECT_THAT(channels({leaning(program, {2, id, 2, id, 2, id})}, {2, 1}), are_near({7, 2, 0, 0}));
}

TEST_F(Programs, FacingFollowsTheStatesFrontFace) {
  Draw clockwise = leaning(fragment("void main() { result = vec4(gl_FrontFacing); }"), {});
  EXPECT_EQ(channels({clockwise})[0], 0);
  clockwise.state.front_face = Winding::clockwise;
  EXPECT_EQ(channels({clockwise})[0], 1);
}

TEST_F(Programs, PointCoordRunsAcrossAPoint) {
  const Draw point{.primitive = Primitive::points,
                   .state = {.point_size = 4},
                   .vertices = {{.x = 1.5F, .y = 1.5F}},
                   .program = fragment("void main() { result = gl_PointCoord.xyxy; }")};
  EXPECT_THAT(channels({point}, {3, 1}), are_near({0.875F, 0.375F, 0.875F, 1}));
}

TEST_F(Programs, ALinesVaryingsChangeAlongIt) {
  const Draw line{
      .primitive = Primitive::lines,
      .vertices = {{.x = 0, .y = 1}, {.x = 4, .y = 1.25F}},
      .program = fragment("layout(location = 0) in float t; void main() { result.r = t; }"),
      .varyings = {2, 6}};
  for (const int x : {0, 1, 3}) EXPECT_NEAR(channels({line}, {x, 1})[0], 2 + x, 1e-3);
}

TEST_F(Programs, ALinesDerivativesSeeItsValuesHeldAtItsEnds) {
  const Draw line{
      .primitive = Primitive::lines,
      .vertices = {{.x = 0.375F, .y = 1}, {.x = 2.75F, .y = 1}},
      .program = fragment("layout(location = 0) in float t; void main() { result.r = dFdx(t); }"),
      .varyings = {0.375F, 2.75F}};
  EXPECT_NEAR(channels({line}, {1, 1})[0], 0.625, 1e-3);
  EXPECT_NEAR(channels({line}, {2, 1})[0], 0.75, 1e-3);
}

TEST_F(Programs, BlocksInAnySetAndPushConstantsOfAnySizeArrive) {
  BoundProgram program = fragment(R"(
      layout(set = 5, binding = 9) uniform A { vec3 a; float b; };
      layout(push_constant) uniform P { float many[100]; };
      layout(set = 0, binding = 9, row_major) uniform B { mat2 m; };
      void main() { result = vec4(a.z, b, many[99], m[1].x); })");
  program.set("a", {1, 2, 3}).set("b", {4}).set("many[99]", {5}).set("m", {6, 7, 8, 9});
  EXPECT_THAT(channels(program), ElementsAre(3, 4, 5, 8));
}

TEST_F(Programs, WhatGlslLeavesOpenAndCouldHarmAGpuHasTheReferencesMeaning) {
  BoundProgram program = fragment(R"(
      layout(binding = 0) uniform A { int far; vec4 table[3]; };
      void main() {
        float local[2] = float[](10, 20), unset;
        local[-far] += 1;
        result.rgb = vec3(table[far].x, local[1], unset);
      })");
  EXPECT_THAT(channels(program.set("far", {1 << 28}).set("table[2]", {7, 0, 0, 0})),
              ElementsAre(7, 21, 0, 0));
}

TEST_F(Programs, TheAlphaTestTakesTheFirstOutput) {
  BoundProgram program = fragment(R"(
      layout(binding = 0) uniform A { float alpha; };
      void main() { result = vec4(1, 1, 1, alpha); })");
  const auto passes = [&](Compare compare, double level) {
    const State state{.alpha_test = AlphaTest{compare, 100}};
    return channels({shaded(program.set("alpha", {level / 255}), state)})[0] == 1;
  };
  EXPECT_TRUE(passes(Compare::equal, 100.3));
  EXPECT_FALSE(passes(Compare::equal, 100.7));
  EXPECT_TRUE(passes(Compare::greater, 900));
  EXPECT_FALSE(passes(Compare::greater, 99));
  EXPECT_TRUE(passes(Compare::less, -5));
}

TEST_F(Programs, DepthComesFromTheProgramAndTiesWithTheFixedStages) {
  const State writes{.depth_write = true};
  const BoundProgram deep = fragment("void main() { gl_FragDepth = gl_FragCoord.x - 1.25; }");
  EXPECT_THAT(gpu->render(frame_of({4, 1}, {shaded(deep, writes)})).depth.pixels(),
              ElementsAre(0, 0.25F, 1, 1));

  const Size size{40, 40};
  Draw first{.state = writes, .vertices = RandomDraws(3, size).triangles({Shape::large, 1, 50})};
  first = changed(first, [](Vertex& vertex) { vertex.color = 0xFFFFFFFF; });
  Draw second = first;
  second.state = {.depth_test = Compare::equal};
  second.program = fragment("void main() { result = vec4(0); }");
  EXPECT_NE(draw(size, {first}), Image(size, opaque_black));
  EXPECT_EQ(draw(size, {first, second}), Image(size, opaque_black));
}

TEST_F(Programs, ALoopThatDoesNotEndIsAnErrorThatNamesTheShader) {
  BoundProgram program = fragment(R"(
      layout(binding = 0) uniform A { int turns; };
      void main() { for (int i = 0; i != turns; i += 2) result.r += 1; })");
  const Size size{256, 256};
  const Draw endless = [&] {
    Draw all = whole(size);
    all.program = program.set("turns", {1});
    return all;
  }();
  EXPECT_THAT(error_of([&] { draw(size, {endless}); }),
              HasSubstr("test.frag: expected at most 65536 turns"));
  EXPECT_EQ(channels(program.set("turns", {120000}))[0], 60000);
}

TEST_F(Programs, NeighborsWithEqualValuesAreJoinedAndPipelinesGoWithTheirProgram) {
  pixel({whole({4, 4})});
  const std::size_t before = gpu->statistics().pipelines;
  {
    BoundProgram program =
        fragment("layout(binding = 0) uniform A { vec4 add; }; void main() { result = add; }");
    const auto adding = [&](double level) {
      return shaded(program.set("add", {level / 255, 0, 0, 0}), {.blend = blend::add});
    };
    EXPECT_EQ(pixel({adding(1), adding(1), adding(10), adding(1)}).r, 13);
    EXPECT_EQ(gpu->statistics().batches, 3);
    EXPECT_GT(gpu->statistics().pipelines, before);
  }
  pixel({whole({4, 4})});
  EXPECT_EQ(gpu->statistics().pipelines, before);
}

TEST_F(Programs, TheNewestSpirvRuns) {
  const std::vector<std::uint32_t> words{
#include "newest.inc"
  };
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size());
  BoundProgram program(program_from_spirv(bytes, {"newest.frag"}, ""));
  const Draw three_times = shaded(program.set("turns", {3}));
  EXPECT_THAT(channels({three_times}), are_near({3, 3, 3, 1}));
  EXPECT_EQ(channels({three_times}, {0, 1})[0], 0);
  EXPECT_EQ(channels({three_times}, {1, 0})[0], 0);
}

TextureRef texel(TexelFormat format, const Floats& values) {
  return Texture::from_texels({make_texels(format, {1, 1}, values)});
}

BoundProgram reading(const std::string& type, const std::string& look_up) {
  return WithPrograms::fragment("layout(binding = 0) uniform " + type +
                                " t; void main() { result = vec4(" + look_up + "); }");
}

TEST_F(Programs, PicturesOfEveryFormatAreRead) {
  using enum TexelFormat;
  for (const TexelFormat format : {rgba8, srgba8, rgb565, rg11b10f, rgba16, rgba16f, rgba32f,
                                   rgba32i, rgba32u, depth32f, depth16}) {
    const Floats given =
        is_integer(format) ? Floats{3, 70000, 5, 6} : Floats{0.2F, 0.4F, 0.6F, 0.8F};
    const std::string prefix = format == rgba32i ? "i" : format == rgba32u ? "u" : "";
    BoundProgram program = reading(prefix + "sampler2D", "texture(t, vec2(0.5))");
    EXPECT_THAT(channels(program.set_texture("t", texel(format, given))),
                are_near(channels_of(make_texels(format, {1, 1}, given)), 2e-3F))
        << static_cast<int>(format);
  }
}

TEST_F(Programs, ASamplingSwizzlesDecodesBordersAndCompares) {
  const TextureRef color = texel(TexelFormat::rgba8, {0.2F, 0.4F, 0.6F, 0.8F});
  BoundProgram inside = reading("sampler2D", "texture(t, vec2(0.5))");
  const Sampling mixed{.swizzle = {Swizzle::a, Swizzle::r, Swizzle::one, Swizzle::zero}};
  EXPECT_THAT(channels(inside.set_texture("t", color, mixed)), are_near({0.8F, 0.2F, 1, 0}));
  EXPECT_THAT(channels(inside.set_texture("t", color, {.srgb = true})),
              are_near({0.0331F, 0.1329F, 0.3185F, 0.8F}, 2e-3F));

  const Sampling bordered{.address = {Address::border}, .border = {1, 0, 0.2F, 0.4F}};
  EXPECT_THAT(
      channels(reading("sampler2D", "texture(t, vec2(1, 0.5))").set_texture("t", color, bordered)),
      are_near({0.6F, 0.2F, 0.4F, 0.6F}, 5e-3F));

  BoundProgram shadow = reading("sampler2DShadow", "texture(t, vec3(0.25))");
  const TextureRef depth = texel(TexelFormat::depth32f, {0.5F, 0, 0, 1});
  EXPECT_EQ(channels(shadow.set_texture("t", depth, {.compare = Compare::less}))[0], 1);
  EXPECT_EQ(channels(shadow.set_texture("t", depth, {.compare = Compare::greater}))[0], 0);
  EXPECT_THAT(error_of([&] { channels(shadow.set_texture("t", color)); }),
              HasSubstr("`t`: Vulkan compares only depths"));
}

TEST_F(Programs, SeparateSamplersArraysOfThemAndUnreadOnesAreBound) {
  BoundProgram program = fragment(R"(
      layout(binding = 3) uniform samplerCube unread;
      layout(binding = 4) uniform sampler2DShadow unread_depths;
      layout(binding = 5) uniform sampler3D unread_volume;
      layout(binding = 2) uniform texture2D plain;
      layout(binding = 1) uniform sampler how;
      layout(binding = 0) uniform sampler2D pair[2];
      layout(constant_id = 0) const bool reads = false;
      void main() {
        if (reads) gl_FragDepth = texture(unread, vec3(1)).r;
        if (reads) gl_FragDepth = texture(unread_depths, vec3(1)) + texture(unread_volume, vec3(1)).r;
        result = vec4(texture(sampler2D(plain, how), vec2(0)).r, texture(pair[1], vec2(0)).r, 0, 0);
      })");
  program.set_texture("plain", solid({51, 102, 0, 0})).set_texture("pair[1]", solid(gray(153)));
  program.set_texture("how", nullptr, {.swizzle = {Swizzle::g}});
  EXPECT_THAT(channels(program), are_near({0.4F, 0.6F, 0, 0}));
}

TEST_F(Programs, AStackFollowsTheTargetsAmongItsParts) {
  const TextureRef face = Texture::color_target({1, 1});
  const TextureRef other = solid(gray(9));
  const auto stack = [&](TextureShape shape, const TextureRef& fourth) {
    return Texture::stack(shape, {{other, other, other, fourth, other, other}});
  };
  for (const auto& [shape, type, place] :
       {std::tuple{TextureShape::cube, "samplerCube", "vec3(0, -1, 0)"},
        {TextureShape::array, "sampler2DArray", "vec3(3)"},
        {TextureShape::volume, "sampler3D", "vec3(3.5 / 6)"}}) {
    BoundProgram program = reading(type, std::string("texture(t, ") + place + ")");
    const Sampling nearest{Filter::point};
    EXPECT_EQ(pixel({shaded(program.set_texture("t", stack(shape, solid(gray(70))), nearest))}),
              gray(70));
    const Draw adding =
        shaded(program.set_texture("t", stack(shape, face), nearest), {.blend = blend::add});
    FrameBuilder builder({4, 4});
    builder.draw(adding);
    for (const int level : {20, 100}) {
      builder.begin_pass({.color = face}).clear({.color = gray(level)});
      builder.begin_pass(builder.main_pass()).draw(adding);
    }
    EXPECT_EQ(gpu->render(builder.finish()).image.at(1, 1), gray(120)) << type;
  }
}

}  // namespace touchstone::programs_test
