// Post effects, replacements and functions, as devices run them.
#include <gmock/gmock.h>

#include <string>

#include "in_a_look.hpp"
#include "touchstone/input.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::user_shaders_test {

using testing::ElementsAre;
using testing::StartsWith;

PostEffect effect(const std::string& color, int order = 0,
                  EffectStage stage = EffectStage::before_overlay) {
  const std::string text = R"(#version 450
      layout(location = 0) in vec2 uv;
      layout(location = 0) out vec4 result;
      layout(set = 2, binding = 0) uniform sampler2D frame;
      layout(set = 2, binding = 1) uniform sampler2D scene;
      layout(set = 3, binding = 0) uniform Block { vec4 facts; vec4 parameters; };
      void main() { vec4 c = texture(frame, uv); result = )";
  return {{"effect.frag", text + color + "; }"}, stage, order};
}

ShaderSource surface(const std::string& body) {
  return {"surface.glsl",
          "void surface(inout Surface s, vec4 parameters, float time) {" + body + "}"};
}

LightingFunction lighting(const std::string& value) {
  return {{"lighting.glsl", "float lighting(float c, vec4 parameters) { return " + value + "; }"}};
}

ShaderReplacement edited(BuiltInShader shader, const std::string& from, const std::string& to) {
  ShaderSource source{"mine.glsl", built_in_source(shader).text};
  source.text.replace(source.text.find(from), from.size(), to);
  return {shader, source};
}

Draw named(const std::string& name, Draw draw) {
  draw.name = name;
  return draw;
}

// A quad that faces the camera, with the vertex color `baked`.
Draw lit(Rgba8 texel, int baked = 0, const std::string& name = "") {
  const Draw draw = whole({4, 4}, gray(baked), {.texture = solid(texel)});
  const std::vector<SurfacePoint> points(draw.vertices.size(), {{0, 0, 5}, {0, 0, -1}});
  return named(name, enhanced(draw, {.surface = points}));
}

class UserShader : public InALook {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  }

  FrameEnhancements with(UserShaders shaders) {
    FrameEnhancements given = look;
    given.shaders = std::make_shared<UserShaders>(std::move(shaders));
    return given;
  }
  testing::AssertionResult shows(Rgba8 expected, const std::vector<Command>& commands,
                                 UserShaders shaders) {
    return same_pixels(Image({4, 4}, expected), draw({4, 4}, commands, with(std::move(shaders))),
                       1);
  }
  // A unit white key light, at a cosine of 0.4 to lit().
  void switch_on_the_light() {
    look = {{.pixel_lighting = true}, {{.vector = {0.9165151F, 0, -0.4F}}}};
  }

  FrameEnhancements look;
  const Draw backdrop = whole({4, 4}, {50, 100, 200, 255});
};

TEST_F(UserShader, EffectsRunByOrderAndThenAsListed) {
  EXPECT_TRUE(shows({82, 62, 22, 255}, {backdrop}, {{effect("1 - c"), effect("c * 0.4")}}));
  EXPECT_TRUE(shows({235, 215, 175, 255}, {backdrop}, {{effect("1 - c"), effect("c * 0.4", -1)}}));
  PostEffect off = effect("c * 0.4");
  off.enabled = false;
  EXPECT_TRUE(shows({205, 155, 55, 255}, {backdrop},
                    {{effect("1 - c"), off, effect("1 - c"), effect("1 - c")}}));
}

TEST_F(UserShader, AnEffectKnowsItsPlaceSizeTimeAndParameters) {
  const Image image = draw({4, 2}, {}, with({{effect("vec4(uv, 0, 1)")}}));
  EXPECT_EQ(image.at(0, 0), (Rgba8{32, 64, 0, 255}));
  EXPECT_EQ(image.at(3, 1), (Rgba8{223, 191, 0, 255}));
  PostEffect given = effect("(facts + parameters) / 255");
  given.parameters = {10, 20, 30, 0};
  EXPECT_EQ(draw({4, 2}, {}, with({.effects = {given}, .seconds = 7})).at(0, 0),
            (Rgba8{14, 22, 37, 255}));
}

TEST_F(UserShader, AnEffectSamplesBilinearlyAndClamps) {
  const Image image = draw({2, 1}, {Clear{.color = gray(200), .rect = Rect{1, 0, 1, 1}}},
                           with({{effect("texture(frame, uv + vec2(0.25, 3))")}}));
  EXPECT_TRUE(is_near(image.at(0, 0), 100 / 255.0));
  EXPECT_EQ(image.at(1, 0), gray(200));
}

TEST_F(UserShader, AnEffectWritesAlphaOnlyInAFrameThatHasAny) {
  EXPECT_TRUE(shows({0, 0, 0, 102}, {Clear{.color = Rgba8{}}}, {{effect("vec4(0, 0, 0, 0.4)")}}));
  EXPECT_TRUE(shows(opaque_black, {}, {{effect("vec4(0, 0, 0, 0.4)")}}));
}

TEST_F(UserShader, TheOverlayLiesBetweenTheStagesAndNeverInTheScene) {
  const std::vector<Command> commands{whole({4, 4}, gray(100)), OverlayMark{},
                                      whole({4, 4}, gray(20), {.blend = blend::add})};
  constexpr EffectStage late = EffectStage::after_overlay;
  EXPECT_TRUE(shows(gray(70), commands, {{effect("c / 2")}}));
  EXPECT_TRUE(shows(gray(35), commands, {{effect("c / 2", -5, late), effect("c / 2")}}));
  EXPECT_TRUE(shows(gray(20), commands, {{effect("c - texture(scene, uv)", 0, late)}}));
  EXPECT_TRUE(
      shows(gray(30), commands, {{effect("c / 2"), effect("texture(scene, uv) - c", 0, late)}}));
}

TEST_F(UserShader, EffectsRunInEveryLook) {
  for (const Look each : {Look::enhanced, Look::classic}) {
    look.settings = look_settings(each);
    EXPECT_TRUE(shows(opaque_white, {}, {{effect("1 - c")}}));
  }
}

TEST_F(UserShader, TheLastEnabledLightingFunctionShapesTheCosine) {
  switch_on_the_light();
  const LightingFunction bands = lighting("ceil(3 * c) / 3");
  LightingFunction other = lighting("parameters.y");
  other.parameters = {0, 0.25, 0, 0};
  EXPECT_TRUE(shows(gray(80), {lit(gray(200))}, {}));
  EXPECT_TRUE(shows(gray(133), {lit(gray(200))}, {.lighting = {bands}}));
  EXPECT_TRUE(shows(gray(50), {lit(gray(200))}, {.lighting = {bands, other}}));
  other.enabled = false;
  EXPECT_TRUE(shows(gray(133), {lit(gray(200), 0, "f")},
                    {.surfaces = {{surface(""), {"f"}}}, .lighting = {bands, other}}));
}

TEST_F(UserShader, GlowIsAddedAfterLighting) {
  look.settings.pixel_lighting = true;
  EXPECT_TRUE(shows({50, 101, 255, 255}, {lit({100, 100, 200, 255}, 128, "glow")},
                    {.surfaces = {{surface("s.glow = vec3(0, 0.2, 0.8);"), {"GLOW"}}}}));
}

TEST_F(UserShader, ASurfaceFunctionMayTurnTheNormalOrMakeAMaterial) {
  switch_on_the_light();
  const auto function = [](const std::string& body) {
    return UserShaders{.surfaces = {{surface(body), {"f"}}}};
  };
  EXPECT_TRUE(shows(gray(183), {lit(gray(200), 0, "f")}, function("s.normal = vec3(9, 0, 0);")));
  EXPECT_TRUE(shows(gray(80), {lit(gray(200), 0, "f")}, function("s.normal = vec3(0);")));
  // Metal has no diffuse light; GGX at roughness 1 leaves F0 * V(0.4) / 4, with F0 = 0.578.
  EXPECT_TRUE(shows(gray(21), {lit(gray(200), 0, "f")}, function("s.metallic = 7;")));
}

TEST_F(UserShader, ADrawTakesItsOwnFunctionThenItsTexturesThenTheOneForEverywhere) {
  switch_on_the_light();
  const Draw part = lit(opaque_black, 0, "own/part");
  const Draw textured = lit(opaque_black, 0, "owner");
  const ShaderSource glow = surface("s.glow = vec3(parameters.x + time) / 255;");
  const UserShaders shaders{
      .surfaces = {{.source = glow, .objects = {"own"}, .parameters = {10}},
                   {.source = glow,
                    .textures = {part.state.texture, textured.state.texture},
                    .parameters = {20}},
                   {.source = glow, .everywhere = true, .parameters = {30}},
                   {.source = glow, .objects = {"own"}, .everywhere = true, .enabled = false}},
      .seconds = 100};
  EXPECT_TRUE(shows(gray(110), {textured, part}, shaders));
  EXPECT_TRUE(shows(gray(120), {part, textured}, shaders));
  EXPECT_TRUE(shows(gray(130), {lit(opaque_black)}, shaders));
  EXPECT_TRUE(shows(opaque_black, {whole({4, 4}, opaque_black)}, shaders));
  EXPECT_TRUE(shows(opaque_black, {OverlayMark{}, lit(opaque_black)}, shaders));
}

TEST_F(UserShader, ReadsCoordinatesAsTheyWereGiven) {
  const Draw far = named("f", changed(whole({4, 4}, opaque_black), [](Vertex& v) { v.u = 100; }));
  EXPECT_TRUE(
      shows(gray(100), {far}, {.surfaces = {{surface("s.glow = vec3(s.uv.x / 255);"), {"f"}}}}));
  const ShaderReplacement shown =
      edited(BuiltInShader::scene, "result = c;", "result = vec4(v_uvs.x / 255);");
  EXPECT_TRUE(shows(gray(100), {far}, {.replacements = {shown}}));
}

TEST_F(UserShader, ASeeThroughSurfaceBlendsByItsOwnAlpha) {
  const State tested{.depth_test = Compare::greater_equal, .depth_write = true};
  const Draw behind = whole({4, 4}, {40, 80, 120, 255}, tested, 0.25);
  const Draw glass = named("glass", whole({4, 4}, {200, 100, 40, 9}, tested, 0.5));
  UserShaders shaders{
      .surfaces = {
          {.source = surface("s.alpha = 0.25;"), .objects = {"glass"}, .see_through = true}}};
  EXPECT_TRUE(shows({80, 85, 100, 255}, {behind, glass, behind}, shaders));
  shaders.surfaces[0].depth_write = false;
  EXPECT_TRUE(shows({40, 80, 120, 255}, {behind, glass, behind}, shaders));

  switch_on_the_light();
  shaders.surfaces[0].everywhere = true;
  EXPECT_TRUE(shows(gray(80), {behind, lit(gray(200))}, shaders));
}

TEST_F(UserShader, AReplacementLastsWhileFramesHaveIt) {
  const ShaderReplacement swapped = edited(BuiltInShader::scene, "result = c;", "result = c.bgra;");
  const ShaderReplacement broken{BuiltInShader::scene, {"outvoted.glsl", "?"}};
  EXPECT_TRUE(shows({200, 100, 50, 255}, {backdrop}, {.replacements = {broken, swapped}}));
  EXPECT_TRUE(
      shows({200, 100, 60, 255}, {named("f", backdrop)},
            {.surfaces = {{surface("s.glow.r = 10.0 / 255;"), {"f"}}}, .replacements = {swapped}}));
  EXPECT_TRUE(shows({50, 100, 200, 255}, {backdrop}, {}));
}

TEST_F(UserShader, EffectsUseTheReplacedScreenShadersVertexStage) {
  const ShaderReplacement flat =
      edited(BuiltInShader::screen, "uv - 1.0, 0.0, 1.0);", "uv - 1.0, 0.0, 1.0); uv = vec2(0.2);");
  EXPECT_TRUE(
      shows({51, 51, 0, 255}, {}, {.effects = {effect("vec4(uv, 0, 1)")}, .replacements = {flat}}));
}

TEST_F(UserShader, AReplacedShadowShaderDrawsTheCasters) {
  look = {{.pixel_lighting = true, .shadows = ShadowQuality::low}, {PixelLight{}}};
  look.view.near = 1;
  look.casters = {{.positions = {{-9, -9, 2}, {20, -9, 2}, {-9, 20, 2}},
                   .indices = {0, 1, 2},
                   .center = {0, 0, 2},
                   .radius = 30}};
  EXPECT_TRUE(shows(opaque_black, {lit(gray(200))}, {}));
  EXPECT_TRUE(shows(gray(200), {lit(gray(200))},
                    {.replacements = {edited(BuiltInShader::shadow, "in_map.z", "1.0")}}));
}

TEST_F(UserShader, AFailureThrowsUnlessItMayBeSkipped) {
  UserShaders shaders{.effects = {effect("oops"), effect("1 - c")},
                      .surfaces = {{surface("oops;"), {"f"}}},
                      .replacements = {{BuiltInShader::scene, {"mine.glsl", "void main() {}"}}}};
  FrameBuilder builder({4, 4});
  const Frame frame = builder.draw(named("f", backdrop)).finish();
  EXPECT_THAT(error_of([&] { device->render(with_shaders(frame, shaders)); }),
              StartsWith("mine.glsl: the vertex stage: "));
  shaders.skip_failures = true;
  const Rendering rendering = device->render(with_shaders(frame, shaders));
  EXPECT_EQ(rendering.image.at(1, 1), (Rgba8{205, 155, 55, 255}));
  EXPECT_THAT(rendering.warnings,
              ElementsAre(StartsWith("mine.glsl: "), StartsWith("surface.glsl:1: "),
                          StartsWith("effect.frag:7: ")));
}

TEST_F(UserShader, OneSwitchTurnsThemAllOff) {
  const Frame frame = with_shaders(frame_of({4, 4}, {backdrop}), {{{effect("oops")}}});
  EXPECT_EQ(Looks({.user_shaders = false}).apply(frame).frame.commands().data(),
            frame.commands().data());
}

TEST_F(UserShader, AProgramLastsJustWhileFramesHaveItsSource) {
  Looks looks({.cache = ""});
  const auto program_of = [&](const std::string& body, float seconds) {
    const UserShaders shaders{.surfaces = {{surface(body), {"f"}}}, .seconds = seconds};
    const Frame frame = with_shaders(frame_of({4, 4}, {named("f", backdrop)}), shaders);
    return std::weak_ptr(
        std::get<Draw>(looks.apply(frame).frame.commands().back()).program.program());
  };
  const auto first = program_of("s.glow.r = time;", 0);
  ASSERT_FALSE(first.expired());
  EXPECT_EQ(program_of("s.glow.r = time;", 1).lock(), first.lock());
  program_of("s.glow.g = time;", 1);
  EXPECT_TRUE(first.expired());
}

TEST_F(UserShader, AnEndlessLoopIsAnErrorThatNamesItsFile) {
  const UserShaders shaders{.surfaces = {{surface("while (time < 1) s.glow += 1;"), {"f"}}}};
  EXPECT_THAT(error_of([&] { pixel({named("f", backdrop)}, with(shaders)); }),
              testing::HasSubstr("surface.glsl"));
}

// Its varyings are its own, its texture is an array, and it has no constants.
TEST_F(UserShader, AReplacementNeedsOnlyTheBuiltInsInputsAndBindings) {
  const ShaderSource source{"mine.glsl", R"(
      #ifdef VERTEX
      layout(set = 1, binding = 0) uniform Target { vec2 size; float to_clip; };
      layout(location = 0) in vec4 corner;
      layout(location = 4) in ivec2 layers;
      layout(location = 9) flat out int layer;
      void main() {
        gl_Position = vec4((corner.xy + 0.5 - floor(0.5 * size)) * to_clip, corner.z, 1);
        layer = layers.x;
      }
      #else
      layout(set = 2, binding = 0) uniform sampler2DArray picture;
      layout(location = 9) flat in int layer;
      layout(location = 0) out vec4 result;
      void main() { result = layer < 0 ? vec4(0.2) : textureLod(picture, vec3(0), 1); }
      #endif)"};
  const UserShaders shaders{.replacements = {{BuiltInShader::scene, source}}};
  const TextureRef chain = Texture::from_levels({Image({2, 2}, gray(10)), Image({1, 1}, gray(90))});
  EXPECT_TRUE(shows(gray(90), {whole({4, 4}, opaque_white, {chain})}, shaders));
  EXPECT_TRUE(shows(gray(51), {backdrop}, shaders));
}

TEST_F(UserShader, TheBuiltInShadersReplaceThemselvesWithoutChangingThePicture) {
  UserShaders shaders;
  for (const BuiltInShader each :
       {BuiltInShader::scene, BuiltInShader::screen, BuiltInShader::shadow}) {
    shaders.replacements.push_back({each, built_in_source(each)});
  }
  for (const char* scene : {"shadows-faint", "frame-share", "reflections"}) {
    const Frame frame = load_input(std::string("scenes/looks/") + scene + ".scene.json").frame;
    const Difference found = diff(device->render(frame).image,
                                  device->render(with_shaders(frame, shaders)).image, {4, 10});
    EXPECT_TRUE(found.passed()) << scene << ": " << describe(found);
  }
}

}  // namespace touchstone::user_shaders_test
