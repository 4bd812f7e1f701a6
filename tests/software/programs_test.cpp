// Fragment programs, other formats and samples, against worked values.
#include <gmock/gmock.h>

#include "software/drawing.hpp"
#include "touchstone/diff.hpp"
#include "touchstone/history.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::programs_test {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

const State solid{.depth_test = Compare::greater_equal, .depth_write = true};

class Programs : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "needs the shader compiler";
  }

  static Draw with_program(Draw draw, const std::string& text) {
    draw.program = BoundProgram(
        program_from_glsl({"test.frag", "layout(location = 0) out vec4 result;\n" + text},
                          ShaderStage::fragment, ""));
    return draw;
  }

  // Draws into a new target, and gives its channels.
  std::vector<float> channels(const TextureRef& target, const std::vector<Command>& commands) {
    FrameBuilder builder({1, 1});
    builder.begin_pass({.color = target});
    for (const Command& command : commands) builder.add(command);
    counts_ = device_->go_on(builder.finish());
    return channels_of(device_->read(target).texels);
  }

  std::unique_ptr<Device> device_ = make_software_device({.threads = 2});
  DrawCounts counts_;
};

TEST_F(Programs, InputsAreInterpolatedWithAndWithoutPerspective) {
  Draw draw = with_program({.state = {.color_mask = {.a = true}},
                            .vertices = {{0, 0, 0.25F, 2}, {4, 0, 0.75F, 6}, {0, 4, 0.25F, 2}}},
                           R"(layout(location = 0) in float a;
                              layout(location = 1) noperspective in float b;
                              void main() { result = vec4(a, b, gl_FragCoord.zw); })");
  draw.varyings = {0, 0, 1, 1, 0, 0};
  const std::vector<float> found = channels(Texture::target({3, 1}, TexelFormat::rgba32f), {draw});
  // Halfway along the top edge, the weights are as 2 to 6.
  EXPECT_THAT(std::span(found).last(4),
              ElementsAre(FloatNear(0.75F, 1e-6F), 0.5F, 0.5F, FloatNear(4, 1e-6F)));
}

TEST_F(Programs, DepthsTieWithThoseOfTheFixedStages) {
  constexpr Size size{140, 70};
  RandomDraws random(3, size);
  for (const Shape shape : {Shape::small, Shape::sliver, Shape::large, Shape::far}) {
    const Draw fixed{.state = solid, .vertices = random.triangles({shape, 20})};
    const Draw programmed = with_program(fixed, "void main() { result = vec4(1); }");
    EXPECT_EQ(rendered(frame_of(size, {fixed})).depth,
              rendered(frame_of(size, {programmed})).depth);
  }
}

TEST_F(Programs, AnEdgeCoversItsShareOfTheSamplesAndCountsThem) {
  // It ends at the center of the second pixel.
  const Draw half = with_program(quad(-1, -1, 1, 2, 0xFFFFFFFF, {.counted = true}),
                                 "void main() { result = vec4(8); }");
  for (const int samples : {2, 4, 8}) {
    const auto found = channels(Texture::target({3, 1}, TexelFormat::rgba16f, samples), {half});
    EXPECT_THAT((std::array{found[0], found[4], found[8]}), ElementsAre(8, 4, 0));
    EXPECT_EQ(counts_.passed, samples * 3 / 2);
  }
}

TEST_F(Programs, SrgbIsBlendedInLinearLight) {
  const TextureRef target = Texture::target({1, 1}, TexelFormat::srgba8);
  channels(target, {with_program(sheet({1, 1}, 0, {.blend = blend::alpha}),
                                 "void main() { result = vec4(1, 1, 1, 0.5); }")});
  EXPECT_EQ(device_->read(target).color.at(0, 0), (Rgba8{188, 188, 188, 255}));
}

TEST_F(Programs, AnEndlessLoopIsAnErrorThatLeavesTheDeviceUsable) {
  constexpr Size size{1920, 1080};
  const Draw endless = with_program(sheet(size, 0, solid), R"(void main() {
    float x = gl_FragCoord.x;
    while (x > 0) x += 1;
    result = vec4(x);
  })");
  const Frame frame = frame_of(size, {endless});
  EXPECT_THAT([&] { device_->render(frame); },
              testing::ThrowsMessage<Error>(HasSubstr("test.frag")));
  EXPECT_THROW(device_->go_on(frame), Error);
  const Draw green =
      with_program(sheet({9, 9}, 0, solid), "void main() { result = vec4(0, 1, 0, 1); }");
  EXPECT_EQ(device_->render(frame_of({9, 9}, {green})).image, Image({9, 9}, {0, 255, 0, 255}));
}

// An empty clear between draws has each shaded before the next is looked at.
TEST_F(Programs, LeavingOutHiddenFragmentsChangesNoPixel) {
  constexpr Size size{150, 70};
  RandomDraws random(4, size);
  const Draw shaded = with_program({}, R"(layout(location = 0) in vec4 color;
                                          void main() { result = color + fwidth(color); })");
  std::vector<Command> together;
  std::vector<Command> apart;
  for (int i = 0; i < 120; ++i) {
    Draw draw = shaded;
    draw.state = solid;
    if (i % 20 == 5) draw.state.color_mask.g = false;
    if (i % 20 == 10) draw.state.color_mask = {false, false, false, false};
    if (i % 20 == 15) draw.state.blend = blend::alpha;
    if (i % 9 == 0) draw.state.depth_test = Compare::always;
    draw.vertices =
        random.triangles({i % 4 == 0 ? Shape::tiny : Shape::large, i % 40 == 0 ? 3000 : 1});
    together.emplace_back(draw);
    apart.insert(apart.end(), {draw, Clear{.rect = Rect{0, 0, size.width, size.height}}});
  }
  EXPECT_TRUE(same_pixels(drawn(size, apart), drawn(size, together)));
}

TEST_F(Programs, AHistoryShowsInputsReadsAndOutputs) {
  Draw draw = with_program(quad(-0.5F, -0.5F, 3.5F, 1.5F), R"(
    layout(location = 2) in vec2 uv;
    layout(binding = 0) uniform sampler2D image;
    void main() { result = texture(image, uv); if (uv.x > 0.5) discard; })");
  draw.program.set_texture("image", Texture::create(Image({2, 2}, {255, 0, 51, 255})));
  const Frame frame = frame_of({4, 2}, {draw});
  EXPECT_EQ(pixel_history(frame, 3, 0).steps.at(0).outcome, Outcome::discarded);

  const PixelStep step = pixel_history(frame, 1, 1).steps.at(0);
  EXPECT_EQ(step.outcome, Outcome::written);
  EXPECT_EQ(step.color, (Rgba8{255, 0, 51, 255}));
  const ProgramRun& run = step.program.value();
  EXPECT_EQ(run.inputs.at(0).name, "uv");
  EXPECT_THAT(run.inputs[0].values, ElementsAre(0.375, 0.75));
  const ProgramRead& read = run.reads.at(0);
  EXPECT_EQ(read.texture, "image");
  EXPECT_THAT(read.arguments.at(0).values, ElementsAre(0.375, 0.75));
  EXPECT_THAT(read.arguments.at(1).values, ElementsAre(0.25, 0));
  EXPECT_THAT(read.result, ElementsAre(1, 0, testing::DoubleNear(0.2, 1e-6), 1));
  EXPECT_EQ(run.outputs.at(0).values, read.result);
}

// A depth target of 16 bits is enough to make them a program.
TEST(FixedStages, InFloatsAreCloseToTheirOwnArithmetic) {
  constexpr Size size{40, 30};
  RandomDraws random(5, size);
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    const State any = random.state();
    const auto smooth = [&] { return Texture::create(random.noise({2, 2}), Mips::none); };
    State state{.texture = random.chance(0.8) ? smooth() : nullptr,
                .address = any.address,
                .color_mask = {.a = true},
                .specular = any.specular,
                .fog = any.fog,
                .border = any.border};
    if (round % 6 < 5) {
      state.stage2 = {.texture = smooth(),
                      .combine = static_cast<Combine>(round % 6),
                      .tiling = 1.5F,
                      .opacity = 0.7F};
    }
    const Draw draw{.state = state, .vertices = random.triangles({Shape::large, 2})};
    const RenderPass pass{.color = Texture::color_target(size),
                          .depth = Texture::target(size, TexelFormat::depth16)};
    const Image in_floats = rendered(FrameBuilder::onto(pass).draw(draw).finish()).image;
    ASSERT_TRUE(diff(drawn(size, {draw}), in_floats, {.threshold = 2}).passed());
  }
}

}  // namespace touchstone::programs_test
