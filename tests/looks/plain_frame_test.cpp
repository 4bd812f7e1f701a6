// What a look makes of a frame: its passes, names and targets, and what it refuses.
#include <gmock/gmock.h>

#include <fstream>
#include <string>

#include "in_a_look.hpp"
#include "support/files.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::plain_frame_test {

using testing::ElementsAre;
using testing::HasSubstr;
using PlainFrames = InALook;

constexpr Size size{24, 16};
constexpr Rgba8 red{200, 0, 0, 255};
constexpr Rgba8 blue{0, 0, 200, 255};

std::vector<std::string> pass_names(const Frame& frame) {
  std::vector<std::string> names;
  for (const FramePass& each : frame.passes().subspan(1)) names.push_back(each.pass.name);
  return names;
}

const std::vector<LookSettings>& other_targets() {
  static const std::vector<LookSettings> all{
      {.samples = 4},
      {.frame_share = 0.5F},
      {.sixteen_bit = true},
      {.samples = 8, .frame_share = 0.5F, .filtering = Filtering::crisp, .linear_light = true}};
  return all;
}

TEST_F(PlainFrames, AFrameWithoutALookComesBackAsItIs) {
  const Frame frame = frame_of(size, {whole(size)});
  for (const Frame& given : {frame, with_look(frame, {.brightness = 2})}) {
    EXPECT_EQ(plain_frame(given).commands().data(), frame.commands().data());
  }
}

TEST_F(PlainFrames, PassesAreNamedForTheirJobsAndDrawsKeepTheirNames) {
  Draw hull = whole(size);
  hull.name = "hull";
  const Frame plain = plain_frame(
      with_look(frame_of(size, {hull, OverlayMark{}, hull}), look_settings(Look::enhanced)));
  EXPECT_TRUE(is_plain(plain));
  EXPECT_THAT(pass_names(plain), ElementsAre("scene", "resolve", "bloom: highlights",
                                             "bloom: across", "bloom: down", "finish", "overlay"));
  EXPECT_EQ(std::get<Draw>(plain.passes()[1].commands[0]).name, "hull");
  EXPECT_EQ(std::get<Draw>(plain.commands().back()).name, "hull");
}

TEST_F(PlainFrames, ADrawThatNeedsNothingOfTheLookKeepsTheFixedStages) {
  const Frame plain = plain_frame(
      with_look(frame_of(size, {whole(size, red, {solid(blue)})}), {.pixel_lighting = true}));
  EXPECT_THAT(pass_names(plain), ElementsAre("scene"));
  EXPECT_EQ(plain.passes()[1].pass.color, plain.main_pass().color);
  EXPECT_FALSE(std::get<Draw>(plain.commands().back()).program);
}

TEST_F(PlainFrames, TheNextFrameHasTheSameTargetsAndPrograms) {
  Looks looks;
  const auto made = [&] {
    return looks.apply(load_input("scenes/looks/reflections.scene.json").frame).frame;
  };
  const Frame first = made();
  const Frame second = made();
  ASSERT_EQ(first.commands().size(), second.commands().size());
  for (std::size_t i = 0; i < first.commands().size(); ++i) {
    const auto* pass = std::get_if<RenderPass>(&first.commands()[i]);
    if (pass != nullptr && pass->color != first.main_pass().color) {
      EXPECT_EQ(pass->color, std::get<RenderPass>(second.commands()[i]).color) << pass->name;
    }
    const auto* each = std::get_if<Draw>(&first.commands()[i]);
    if (each != nullptr && each->program) {
      EXPECT_EQ(each->program.program(), std::get<Draw>(second.commands()[i]).program.program());
    }
  }
}

TEST_F(PlainFrames, ALookMayBePutOnItsOwnResult) {
  Looks looks;
  const LookSettings bloom{.bloom = true};
  const Frame once = looks.apply(with_look(frame_of(size, {quad(4, 4, 9, 9)}), bloom)).frame;
  EXPECT_TRUE(same_pixels(device->render(plain_frame(with_look(once, bloom))).image,
                          device->render(looks.apply(with_look(once, bloom)).frame).image));
}

// A shader that changes no pixel: alpha-tested, fogged and two-stage draws all go through it.
TEST_F(PlainFrames, TheSceneShaderDoesWhatTheFixedStagesDo) {
  const TextureRef texture = solid({200, 120, 60, 150});
  for (int combine = 0; combine < 5; ++combine) {
    const State state{
        .texture = texture,
        .alpha_test = AlphaTest{.reference = 20},
        .specular = true,
        .fog = blue,
        .stage2 =
            Stage2{.texture = texture, .combine = static_cast<Combine>(combine), .opacity = 0.7F}};
    const Draw shaded = changed(whole(size, {90, 250, 170, 220}, state),
                                [](Vertex& vertex) { vertex.specular = 0xB0302010; });
    EXPECT_TRUE(same_pixels(draw(size, {shaded}), draw(size, {shaded}, {{.dither = true}}), 1));
  }
}

TEST_F(PlainFrames, PointsAndLinesAreDrawnInEveryLook) {
  const Draw point{.primitive = Primitive::points,
                   .state = {.point_size = 8},
                   .vertices = {{.x = 5.5F, .y = 7.5F, .color = to_argb(red)}}};
  const Draw line{.primitive = Primitive::lines,
                  .state = {.line_width = 8},
                  .vertices = {{.x = 17.5F, .y = -1, .color = to_argb(blue)},
                               {.x = 17.5F, .y = 17, .color = to_argb(blue)}}};
  for (const LookSettings& look : other_targets()) {
    const Image image = draw(size, {point, line}, {look});
    EXPECT_NEAR(image.at(5, 7).r, 200, 8);
    EXPECT_NEAR(image.at(17, 7).b, 200, 8);
    EXPECT_EQ(image.at(11, 7), opaque_black);
  }
}

// The picture is red. Another pass copies it, and the right half then shows that, through a depth
// target made ahead. Last comes a copy of a blue picture.
TEST_F(PlainFrames, AFramesOwnPassesAndCopiesWorkInEveryLook) {
  FrameBuilder builder(size);
  const RenderPass main = builder.main_pass();
  const TextureRef so_far = Texture::color_target(size);
  builder.draw(whole(size, red)).begin_pass({.color = so_far}).copy({main.color});
  builder.begin_pass({.depth = main.depth}).clear({.depth = 0.5F, .rect = Rect{0, 0, 12, 16}});
  builder.begin_pass(main).clear({.color = gray(100)});
  builder.draw(
      whole(size, opaque_white, {.texture = so_far, .depth_test = Compare::greater}, 0.25));
  builder.copy({Texture::create(Image({24, 6}, blue))});
  const Frame frame = builder.finish();
  for (const LookSettings& look : other_targets()) {
    const Rendering drawn = device->render(with_look(frame, look));
    for (const auto& [x, y, color] : {std::tuple(4, 12, gray(100)), {20, 12, red}, {9, 1, blue}}) {
      EXPECT_TRUE(same_pixels(Image({1, 1}, color), Image({1, 1}, drawn.image.at(x, y)),
                              look.sixteen_bit ? 16 : 3))
          << x << ',' << y << " with samples " << look.samples;
    }
    EXPECT_NEAR(drawn.depth.at(4, 12), 0.5, 1e-4);
    EXPECT_EQ(drawn.depth.at(20, 12), 0);
  }
}

// The scene copies the source while it is red, and the overlay its left half once it is blue.
TEST_F(PlainFrames, AnyTargetThatSuitsThePictureIsCopiedToItInEveryLook) {
  for (const TextureRef& source :
       {Texture::target(size, TexelFormat::rgba8, 2), Texture::target(size, TexelFormat::srgba8)}) {
    FrameBuilder builder(size);
    const RenderPass main = builder.main_pass();
    builder.begin_pass({.color = source}).copy({Texture::create(Image(size, red))});
    builder.begin_pass(main).copy({source});
    builder.begin_pass({.color = source}).copy({Texture::create(Image(size, blue))});
    builder.begin_pass(main).begin_overlay().copy({source, Rect{0, 0, 12, 16}});
    const Frame frame = builder.finish();
    for (const LookSettings& look : other_targets()) {
      const Image image = device->render(with_look(frame, look)).image;
      EXPECT_NEAR(image.at(4, 8).b, 200, 8);
      EXPECT_NEAR(image.at(20, 8).r, 200, 8);
    }
  }
}

// The scene's program shows the first depth on the right, and the overlay's the second on the left.
TEST_F(PlainFrames, AProgramReadsThePicturesDepthInEveryLook) {
  if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  const TemporaryFolder folder;
  std::ofstream(folder / "depth.frag") << R"(#version 450
      layout(binding = 0) uniform sampler2D depth;
      layout(location = 0) out vec4 color;
      void main() { color = vec4(texelFetch(depth, ivec2(0), 0).rrr, 1.0); })";
  const std::string shown = R"(
      "program": {"file": "depth.frag", "textures": {"depth": "@depth"}},
      "vertices": [[-1, -1, 0, 1, "#ffffff"], [99, -1, 0, 1, "#ffffff"],
                   [-1, 99, 0, 1, "#ffffff"]])";
  const std::string text = R"({"frame": 1, "size": [24, 16], "draws": [
      {"clear": {"depth": 0.2}}, {"pass": {"color": "@color"}}, {)" +
                           shown + R"(},
      {"pass": "main"}, {"clear": {"depth": 0.6}}, {"pass": {"color": "@color"}},
      {"overlay": true}, {"scissor": [0, 0, 12, 16], )" +
                           shown + "}]}";
  std::ofstream(folder / "depth.frame.json") << text;
  const Frame frame = load_input(folder / "depth.frame.json").frame;
  for (const LookSettings& look : other_targets()) {
    const Image image = device->render(with_look(frame, look)).image;
    EXPECT_NEAR(image.at(20, 8).g, 51, 4);
    EXPECT_NEAR(image.at(4, 8).g, 153, 4);
  }
}

TEST_F(PlainFrames, OnlyThePictureGetsTheLook) {
  const TextureRef screen = Texture::color_target(size);
  FrameBuilder builder(size);
  builder.begin_pass({.color = screen})
      .draw({.vertices = {{.x = 1}, {.x = 22, .y = 4}, {.y = 15}}});
  const Frame frame = builder.begin_pass(builder.main_pass()).copy({screen}).finish();
  EXPECT_TRUE(same_pixels(device->render(frame).image,
                          device->render(with_look(frame, {.samples = 4})).image));
}

TEST_F(PlainFrames, ACaptureOfAnyLookRendersToTheSameBytes) {
  const TemporaryFolder folder;
  for (const Look look : {Look::enhanced, Look::classic}) {
    const Input input = load_input("scenes/assets/ship.glb", {.size = Size{48, 32}, .look = look});
    capture(input, folder / "ship.frame.json");
    const Rendering direct = render(*device, input);
    const Rendering saved = render(*device, load_input(folder / "ship.frame.json"));
    EXPECT_TRUE(same_pixels(direct.image, saved.image));
    EXPECT_TRUE(direct.depth == saved.depth);
  }
}

TEST_F(PlainFrames, WhatALookCannotDoIsAnError) {
  const auto refusal = [&](FrameBuilder& builder, const LookSettings& look) {
    return error_of([&] { plain_frame(with_look(builder.finish(), look)); });
  };
  FrameBuilder builder(size);
  builder.begin_pass({.color = Texture::color_target(size), .depth = builder.main_pass().depth});
  EXPECT_THAT(refusal(builder.draw(whole(size)), {.frame_share = 0.5F}),
              HasSubstr("draw 0: pass.depth"));
  EXPECT_THAT(refusal(builder.copy({Texture::depth_target(size)}), {.sixteen_bit = true}),
              HasSubstr("draw 0: copy.source"));
  FrameBuilder huge({max_side, max_side});
  EXPECT_THAT(refusal(huge, {.samples = 8}), HasSubstr("`texel_bytes`"));
  builder.clear({}).draw(whole(size, red, {.logic_op = LogicOp::invert}));
  EXPECT_THAT(refusal(builder, {.linear_light = true}),
              HasSubstr("draw 1: logic_op: expected none under linear_light"));
}

TEST_F(PlainFrames, DataThatDoesNotFitIsRefusedByName) {
  const auto refusal = [&](const FrameEnhancements& look, const std::vector<Command>& draws = {}) {
    return error_of([&] { pixel(draws, look); });
  };
  EXPECT_THAT(refusal({.settings = {.samples = 3}}), HasSubstr("samples: expected 1, 2, 4 or 8"));
  EXPECT_THAT(refusal({.settings = {.frame_share = 0}}), HasSubstr("frame_share"));
  EXPECT_THAT(refusal({.lights = std::vector<PixelLight>(65)}), HasSubstr("at most 64, found 65"));
  EXPECT_THAT(refusal({.casters = {{.positions = {{0, 0, 0}}, .indices = {0, 0, 1}}}}),
              HasSubstr("casters[0]: expected indices below 1, found 1"));
  EXPECT_THAT(refusal({.casters = {{.positions = {{0, 0, 0}}, .cutout = Cutout{}}}}),
              HasSubstr("casters[0].cutout: expected a uv for each of 1 positions, found 0"));
  EXPECT_THAT(refusal({.reflection = {frame_of({1, 1}, {})}}), HasSubstr("6 faces"));
  EXPECT_THAT(refusal({.reflection = std::vector(6, frame_of({1, 1}, {}))}), HasSubstr("256x256"));
  const Frame copying = FrameBuilder({256, 256}).copy({solid(red)}).finish();
  EXPECT_THAT(refusal({.reflection = std::vector(6, copying)}),
              HasSubstr("without passes, copies"));
  EXPECT_THAT(refusal({}, {enhanced(whole({4, 4}), {.surface = {SurfacePoint{}}})}),
              HasSubstr("draw 0: expected a surface point for each of 4 vertices, found 1"));
}

}  // namespace touchstone::plain_frame_test
