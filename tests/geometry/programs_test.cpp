// The vertex stage, and what the primitive stage makes of varyings, points and lines.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/primitives.hpp"
#include "support/pixels.hpp"
#include "touchstone/program_draw.hpp"
#include "touchstone/shader_compiler.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::programs_test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size size{64, 32};
const ClipSpace vulkan_space{.convention = Convention::vulkan};

BoundProgram vertex(const std::string& declarations, const std::string& statements) {
  return BoundProgram(
      program_from_glsl({"a.vert", "layout(location = 0) in vec4 position;" + declarations +
                                       "void main() { gl_Position = position;" + statements + "}"},
                        ShaderStage::vertex, ""));
}

BoundProgram fragment(const std::string& declarations, const std::string& value) {
  return BoundProgram(
      program_from_glsl({"a.frag", "layout(location = 0) out vec4 color;" + declarations +
                                       "void main() { color = vec4(" + value + "); }"},
                        ShaderStage::fragment, ""));
}

template <typename... Arguments>
Draw built(const Arguments&... draw) {
  return std::get<Draw>(FrameBuilder(size).draw(draw...).finish().commands()[0]);
}

// One varying of each corner of each primitive.
std::vector<float> by_corner(const Draw& draw, std::size_t varying) {
  std::vector<float> values;
  for (std::size_t i = 0; i < corner_count(draw); ++i) {
    const std::size_t index = draw.indices ? (*draw.indices)[i] : i;
    values.push_back(draw.varyings[index * varying_count(*draw.program.program()) + varying]);
  }
  return values;
}

template <typename T>
Buffer<std::uint8_t> bytes(std::vector<T> values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return std::vector(first, first + values.size() * sizeof(T));
}

const Attribute triangle = float_attribute(0, 2, {-1, -1, 1, -1, -1, 1});

class Programs : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  }
};

TEST_F(Programs, FeedTheFixedStagesAsClipVerticesDo) {
  std::mt19937 engine(3);
  const auto random = [&] { return static_cast<std::uint32_t>(engine()); };
  const auto number = [&](float most) {
    return std::uniform_real_distribution<float>(-most, most)(engine);
  };
  const BoundProgram program = vertex(
      "layout(location = 1) in vec4 bgra; layout(location = 2) in vec2 given;"
      "layout(location = 0) out vec4 color; layout(location = 2) out vec2 uv;",
      "color = bgra.bgra; uv = given;");
  Image pattern({4, 4});
  for (Rgba8& texel : pattern.pixels()) texel = from_argb(random());
  const auto device = make_software_device();
  for (int round = 0; round < 60; ++round) {
    std::vector<ClipVertex> vertices(300);
    const float reach = round % 2 == 0 ? 0.9F : 3;
    for (ClipVertex& each : vertices) {
      each = {number(reach), number(reach), number(reach), 1.5F + number(reach / 2),
              random(),      0xFF000000,    number(2),     number(2)};
    }
    std::vector<std::uint32_t> indices(round % 3 == 0 ? 9 : 400);
    for (std::uint32_t& index : indices) index = 20 + random() % 280;
    const auto primitive = static_cast<Primitive>(round % 5);
    const State state{.texture = Texture::create(pattern),
                      .blend = blend::alpha,
                      .shading = round % 7 == 0 ? Shading::flat_last : Shading::smooth};
    const Buffer<std::uint8_t> all = bytes(vertices);
    const auto from = [&](std::size_t offset) { return all.slice(offset, all.size() - offset); };
    const ProgramDraw shaded{.primitive = primitive,
                             .state = state,
                             .vertex = program,
                             .attributes = {{0, all, 32},
                                            {1, from(16), 32, 4, AttributeType::uint8, true},
                                            {2, from(24), 32, 2}},
                             .indices = indices};
    const ClipDraw plain{"", primitive, state, vertices, indices};
    ASSERT_TRUE(same_pixels(device->render(FrameBuilder(size).draw(plain, {}).finish()).image,
                            device->render(FrameBuilder(size).draw(shaded, {}).finish()).image))
        << round;
  }
}

TEST_F(Programs, ClipVaryingsAsTheyAreInterpolated) {
  const std::string ports =
      "layout(location = 0) @ float x; layout(location = 1) noperspective @ float on_screen;"
      "layout(location = 2) flat @ int number;";
  const auto declared = [&](const char* way) {
    std::string text = ports;
    while (text.find('@') != std::string::npos) text.replace(text.find('@'), 1, way);
    return text;
  };
  const Draw draw = built(
      ProgramDraw{
          .state = {.shading = Shading::flat_last},
          .vertex =
              vertex(declared("out") + "out float gl_ClipDistance[1];",
                     "x = position.x; on_screen = x / position.w; number = gl_VertexIndex - 9;"
                     "gl_ClipDistance[0] = 0.5 - position.y;"),
          .fragment = fragment(declared("in"), "x, on_screen, number, 1"),
          .attributes = {float_attribute(0, 4, {-1, -1, -1, 2, 3, -1, 2, 4, -0.5, 1, 0.5, 1})},
          .vertex_count = 3},
      vulkan_space);
  ASSERT_EQ(draw.vertices.size(), 5U);
  for (std::size_t i = 0; i < draw.vertices.size(); ++i) {
    const Vertex& corner = draw.vertices[i];
    const float on_screen = (corner.x + 0.5F) / 32 - 1;
    EXPECT_NEAR(draw.varyings[3 * i], on_screen / corner.rhw, 1e-5);
    EXPECT_NEAR(draw.varyings[3 * i + 1], on_screen, 1e-5);
    EXPECT_EQ(std::bit_cast<int>(draw.varyings[3 * i + 2]), -7);
    EXPECT_LE(((corner.y + 0.5F) / 16 - 1) / corner.rhw, 0.50001);
    EXPECT_GE(corner.z, -1e-6);
  }
}

TEST_F(Programs, ReadEveryTypeOfAttribute) {
  ProgramDraw draw{
      .vertex = vertex("layout(location = 1) in vec4 given; layout(location = 0) out vec4 kept;",
                       "kept = given;"),
      .fragment = fragment("layout(location = 0) in vec4 kept;", "kept"),
      .vertex_count = 3};
  const auto read = [&](Buffer<std::uint8_t> data, AttributeType type, bool normalized) {
    draw.attributes = {triangle, {1, std::move(data), 0, 2, type, normalized}};
    const Buffer<float> varyings = built(draw, vulkan_space).varyings;
    return std::vector(varyings.begin(), varyings.begin() + 4);
  };
  using enum AttributeType;
  EXPECT_THAT(read(bytes<std::int8_t>({-128, 127}), int8, true), ElementsAre(-1, 1, 0, 1));
  EXPECT_THAT(read(bytes<std::int16_t>({-300, 7}), int16, false), ElementsAre(-300, 7, 0, 1));
  EXPECT_THAT(read(bytes<std::uint16_t>({65535, 13107}), uint16, true), ElementsAre(1, 0.2F, 0, 1));
  EXPECT_THAT(read(bytes<std::uint16_t>({0xC000, 0x3800}), float16, false),
              ElementsAre(-2, 0.5, 0, 1));
  EXPECT_THAT(read(bytes<std::uint32_t>({0xFFFFFFFF, 0}), uint32, true), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(read(bytes<double>({0.1, -3}), float64, false), ElementsAre(0.1F, -3, 0, 1));
}

TEST_F(Programs, NumberVerticesAndInstances) {
  ProgramDraw draw{
      .vertex = vertex("layout(location = 1) in float base; layout(location = 0) out float number;",
                       "number = base + float(10 * gl_InstanceIndex + gl_VertexIndex);"),
      .fragment = fragment("layout(location = 0) in float number;", "number"),
      .attributes = {float_attribute(0, 2, std::vector<float>(20)),
                     float_attribute(1, 1, {100, 200})},
      .indices = {{2, 0, 1}},
      .first_vertex = 4,
      .instances = 3};
  draw.attributes[1].divisor = 2;
  EXPECT_THAT(by_corner(built(draw, vulkan_space), 0),
              ElementsAre(106, 104, 105, 116, 114, 115, 226, 224, 225));
  draw.instances = 5;
  EXPECT_THAT(error_of([&] { built(draw, vulkan_space); }),
              AllOf(HasSubstr("location 1"), HasSubstr("an element 2")));
}

TEST_F(Programs, SetUniformsAndTexturesByName) {
  BoundProgram program = vertex(
      "struct Light { vec3 color; mat2 turn; }; layout(binding = 0) uniform Block { Light "
      "lights[2]; float weights[3]; };"
      "layout(push_constant) uniform Push { int shift; }; layout(binding = 1) uniform sampler2D "
      "heights;"
      "layout(location = 0) out vec4 kept;",
      "kept = vec4(lights[1].turn[1][0], weights[2], shift, textureLod(heights, vec2(0), 0).g);");
  ProgramDraw draw{.vertex = program,
                   .fragment = fragment("layout(location = 0) in vec4 kept;", "kept"),
                   .attributes = {triangle},
                   .vertex_count = 3};
  EXPECT_THAT(error_of([&] { built(draw, vulkan_space); }),
              HasSubstr("a.vert: `heights`: expected a texture"));
  draw.vertex.set("lights[1].turn", {1, 2, 3, 4}).set("weights[1]", {5, 6}).set("Push.shift", {-7});
  draw.vertex.set_texture("heights", Texture::create(Image({1, 1}, {0, 255, 0, 0})));
  const Buffer<float> varyings = built(draw, vulkan_space).varyings;
  EXPECT_THAT(std::vector(varyings.begin(), varyings.begin() + 4), ElementsAre(3, 6, -7, 1));
  EXPECT_THAT(program.uniforms().span(), Each(0));

  EXPECT_THAT(error_of([&] { program.set("wieghts", {1}); }), HasSubstr("lights[1].turn, weights"));
  EXPECT_THAT(error_of([&] {
                program.set("weights[2]", {1, 2});
              }),
              HasSubstr("expected 1 number, found 2"));
  EXPECT_THAT(error_of([&] { program.set("weights[3]", {1}); }), HasSubstr("an index below 3"));
  EXPECT_THAT(error_of([&] { program.set("shift", {0.5}); }), HasSubstr("a whole number"));
  const TextureRef integers = Texture::target({1, 1}, TexelFormat::rgba32i);
  EXPECT_THAT(error_of([&] { program.set_texture("heights", integers); }),
              HasSubstr("found rgba32i"));
  draw.vertex.set_texture("heights", Texture::color_target({1, 1}));
  EXPECT_THAT(error_of([&] { built(draw, vulkan_space); }), HasSubstr("expected pictures"));
}

TEST_F(Programs, SetARowOfAnArrayOfArrays) {
  ProgramDraw draw{.vertex = vertex("layout(binding = 0) uniform Block { float grid[2][2]; };"
                                    "layout(location = 0) out vec4 kept;",
                                    "kept = vec4(grid[0][0], grid[0][1], grid[1][0], grid[1][1]);"),
                   .fragment = fragment("layout(location = 0) in vec4 kept;", "kept"),
                   .attributes = {triangle},
                   .vertex_count = 3};
  draw.vertex.set("grid[1]", {3, 4}).set("grid[0][1]", {2});
  const Buffer<float> varyings = built(draw, vulkan_space).varyings;
  EXPECT_THAT(std::vector(varyings.begin(), varyings.begin() + 4), ElementsAre(0, 2, 3, 4));
}

TEST_F(Programs, MakeSquaresOfPoints) {
  const Draw draw = built(ProgramDraw{.primitive = Primitive::points,
                                      .state = {.cull = Cull::counter_clockwise},
                                      .vertex = vertex("", "gl_PointSize = 3.0;"),
                                      .fragment = fragment("", "gl_PointCoord, 0, 1"),
                                      .attributes = {float_attribute(0, 2, {0, 0, 1.01F, 0})},
                                      .vertex_count = 2},
                          vulkan_space);
  ASSERT_EQ(draw.vertices.size(), 4U);
  EXPECT_EQ(draw.state.cull, Cull::none);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(draw.vertices[i].x, 30 + 3 * draw.varyings[2 * i]);
    EXPECT_EQ(draw.vertices[i].y, 14 + 3 * draw.varyings[2 * i + 1]);
  }
  EXPECT_THAT(by_corner(draw, 0),
              ElementsAre(0, 0, 1, 0, 1, 1));  // Counter-clockwise, so the front.
}

TEST_F(Programs, MeasureLines) {
  ProgramDraw draw{.primitive = Primitive::lines,
                   .state = {.line_width = 3},
                   .vertex = vertex("", ""),
                   .fragment = fragment("", "gl_PointCoord, 0, 1"),
                   .attributes = {float_attribute(0, 2, {0, 0, 0.125, 0.1875, 0.125, -0.3125})},
                   .indices = {{0, 1, 1, 2}}};
  EXPECT_THAT(by_corner(built(draw, vulkan_space), 0), ElementsAre(0, 4, 0, 8));
  draw.joined_lines = true;
  EXPECT_THAT(by_corner(built(draw, vulkan_space), 0), ElementsAre(0, 4, 4, 12));
  draw.rectangular_lines = true;
  const Draw wide = built(draw, vulkan_space);
  EXPECT_THAT(by_corner(wide, 0), ElementsAre(0, 0, 5, 0, 5, 5, 5, 5, 13, 5, 13, 13));
  EXPECT_NEAR(
      std::hypot(wide.vertices[0].x - wide.vertices[3].x, wide.vertices[0].y - wide.vertices[3].y),
      3, 1e-5);
}

TEST_F(Programs, OutlineOnlyFlaggedEdges) {
  const Draw draw = built(ProgramDraw{.state = {.polygon_mode = PolygonMode::lines},
                                      .vertex = vertex("", ""),
                                      .attributes = {triangle},
                                      .vertex_count = 3,
                                      .edge_flags = {4}},
                          vulkan_space);
  ASSERT_EQ(primitive_count(draw), 1U);
  EXPECT_EQ(draw.vertices[(*draw.indices)[0]].y, 31.5);
}

TEST_F(Programs, TakeAVertexsOwnMembersWithoutVaryings) {
  const Vertex corner{.color = 0xFF00FF33, .u = 7, .v = 8};
  Draw draw{
      .vertices = {corner, corner, corner},
      .program = fragment("layout(location = 2) in vec2 uv; layout(location = 0) in vec3 tint;",
                          "tint, uv.x")};
  const Buffer<float> varyings = built(draw).varyings;
  EXPECT_THAT(std::vector(varyings.begin() + 10, varyings.end()), ElementsAre(0, 1, 0.2F, 7, 8));
  draw.varyings = {1, 2};
  EXPECT_THAT(error_of([&] { built(draw); }), HasSubstr("takes 5 for each of the 3 vertices"));
  draw = {.vertices = draw.vertices,
          .program = fragment("layout(location = 4) in float far;", "far")};
  EXPECT_THAT(error_of([&] { built(draw); }),
              HasSubstr("`far`: expected the draw to have varyings"));
}

TEST_F(Programs, AreRefusedWhereTheyDoNotFit) {
  ProgramDraw draw{.vertex = vertex("", ""),
                   .fragment = fragment("layout(location = 3) in float lost;", "lost"),
                   .attributes = {triangle},
                   .vertex_count = 3};
  const auto refusal = [&] { return error_of([&] { built(draw, vulkan_space); }); };
  EXPECT_THAT(refusal(), HasSubstr("a.frag: `lost`: expected a.vert to have an output"));
  draw.state.specular = true;
  EXPECT_THAT(refusal(), HasSubstr("a program takes their place"));
  draw = {.vertex = draw.fragment};
  EXPECT_THAT(refusal(), HasSubstr("expected a vertex program"));
  draw = {.vertex = vertex("", ""), .vertex_count = 3};
  EXPECT_THAT(refusal(), HasSubstr("expected an attribute at location 0"));
  draw.instances = 200'000'000;
  EXPECT_THAT(refusal(), HasSubstr("the limit `triangles`"));
  draw = {.vertex = vertex("", "while (gl_Position.w > 0.0) gl_Position.x += 1.0;"),
          .attributes = {triangle},
          .vertex_count = 3};
  EXPECT_THAT(refusal(), HasSubstr("is a loop endless?"));
}

TEST(MultisampledPasses, HaveOnlyTriangles) {
  FrameBuilder builder(size);
  builder.begin_pass({.color = Texture::target(size, TexelFormat::rgba8, 4)});
  for (const Primitive primitive : {Primitive::points, Primitive::lines}) {
    builder.draw({.primitive = primitive, .vertices = {{.x = 1, .y = 1}, {.x = 5, .y = 1}}});
  }
  const Frame frame = builder.finish();
  EXPECT_EQ(primitive_count(std::get<Draw>(frame.commands()[1])), 4U);
  const Draw& line = std::get<Draw>(frame.commands()[2]);
  EXPECT_EQ(line.primitive, Primitive::triangles);
  EXPECT_EQ(line.vertices[0].y, 0.5);
}

TEST(ClampedDepth, LeavesOutTheNearAndFarPlanes) {
  const ClipDraw draw{.vertices = {{-1, -1, -3}, {1, -1, 3}, {-1, 1, 0}}};
  EXPECT_GT(built(draw, ClipSpace{}).vertices.size(), 3U);
  EXPECT_EQ(built(draw, ClipSpace{.clamp_depth = true}).vertices[0].z, -1);
}

TEST_F(Programs, NoteHowFarAGpuMayBeUnlessTheFrameIsOnlyDrawn) {
  const ProgramDraw draw{
      .vertex = vertex("layout(location = 0) out vec3 v;",
                       "v = vec3(position.x / 2, sin(position.x), sqrt(position.x - 2));"
                       "gl_Position.x = v.y;"),
      .fragment = fragment("layout(location = 0) in vec3 v;", "v, 1"),
      .attributes = {triangle},
      .vertex_count = 3};
  const Draw marked = built(draw, vulkan_space);
  ASSERT_EQ(marked.varying_errors.size(), 9);
  EXPECT_EQ(marked.varying_errors[0], 0);
  EXPECT_NEAR(marked.varying_errors[1], 0x1p-11, 1e-6);
  EXPECT_TRUE(std::isinf(marked.varying_errors[2]));
  EXPECT_GT(marked.marks[0].position_error, 0x1p-11 * size.width / 2);

  const Frame drawn = FrameBuilder(size).for_drawing_only().draw(draw, vulkan_space).finish();
  EXPECT_TRUE(std::get<Draw>(drawn.commands()[0]).varying_errors.empty());
}

}  // namespace touchstone::programs_test
